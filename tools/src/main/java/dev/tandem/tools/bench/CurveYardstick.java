package dev.tandem.tools.bench;

import dev.tandem.tools.process.Children;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.KeyAgreement;
import org.conscrypt.Conscrypt;
import org.conscrypt.OpenSSLX25519PrivateKey;
import org.conscrypt.OpenSSLX25519PublicKey;

/**
 * The baseline for the join: one X25519 multiplication by Conscrypt, with none of Tandem's code, on
 * one thread of a default JVM of its own.
 */
final class CurveYardstick {
  private static final int WARM_UP_CALLS = 20_000;
  private static final int TIMED_CALLS = 50_000;

  private CurveYardstick() {}

  /** Returns the CPU seconds that one multiplication takes on this machine, now. */
  static double measure() {
    return Children.measure(CurveYardstick.class);
  }

  public static void main(String[] args) throws GeneralSecurityException {
    byte[] scalar = new byte[32];
    new SecureRandom().nextBytes(scalar);
    KeyAgreement agreement = KeyAgreement.getInstance("XDH", Conscrypt.newProvider());
    agreement.init(new OpenSSLX25519PrivateKey(scalar));
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    multiplyRepeatedly(agreement, WARM_UP_CALLS);
    long start = clock.getCurrentThreadCpuTime();
    multiplyRepeatedly(agreement, TIMED_CALLS);
    System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9 / TIMED_CALLS);
  }

  private static void multiplyRepeatedly(KeyAgreement agreement, int calls)
      throws GeneralSecurityException {
    byte[] point = new byte[32];
    point[0] = 9;
    for (int i = 0; i < calls; i++) {
      agreement.doPhase(new OpenSSLX25519PublicKey(point), true);
      point = agreement.generateSecret();
    }
  }
}
