package dev.tandem.tools.bench;

import dev.tandem.tools.process.Children;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.math.BigInteger;
import java.security.SecureRandom;

/**
 * The baseline for encrypted trees: textbook Paillier-2048 encryption of one number, with {@link
 * BigInteger#modPow}. It runs in a default JVM of its own, so Tandem's options cannot sway it.
 */
final class Yardstick {
  private static final int KEY_BITS = 2048;
  private static final int WARM_UP_CALLS = 100;
  private static final int TIMED_CALLS = 200;

  private final SecureRandom random = new SecureRandom();
  private final BigInteger n;
  private final BigInteger nSquared;

  Yardstick(BigInteger n) {
    this.n = n;
    nSquared = n.multiply(n);
  }

  /** Returns the CPU seconds that one encryption takes on this machine, now. */
  static double measure() {
    return Children.measure(Yardstick.class);
  }

  public static void main(String[] args) {
    Yardstick yardstick = new Yardstick(modulus());
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    BigInteger last = yardstick.encryptRepeatedly(BigInteger.ONE, WARM_UP_CALLS);
    long start = clock.getCurrentThreadCpuTime();
    last = yardstick.encryptRepeatedly(last, TIMED_CALLS);
    long nanos = clock.getCurrentThreadCpuTime() - start;
    System.out.println("last ciphertext: " + last.bitLength() + " bits");
    System.out.println(nanos / 1e9 / TIMED_CALLS);
  }

  /** Returns g^m · r^n mod n² for g = n + 1, whose power needs no exponentiation. */
  BigInteger encrypt(long message) {
    BigInteger r = new BigInteger(n.bitLength() + 64, random).mod(n);
    BigInteger gToM = BigInteger.valueOf(message).multiply(n).add(BigInteger.ONE);
    return gToM.multiply(r.modPow(n, nSquared)).mod(nSquared);
  }

  /** Each message comes from the last ciphertext, so that no call can be optimised away. */
  private BigInteger encryptRepeatedly(BigInteger seed, int calls) {
    BigInteger ciphertext = seed;
    for (int i = 0; i < calls; i++) {
      ciphertext = encrypt(ciphertext.longValue() >>> 1);
    }
    return ciphertext;
  }

  private static BigInteger modulus() {
    SecureRandom random = new SecureRandom();
    BigInteger n;
    do {
      n =
          BigInteger.probablePrime(KEY_BITS / 2, random)
              .multiply(BigInteger.probablePrime(KEY_BITS / 2, random));
    } while (n.bitLength() != KEY_BITS);
    return n;
  }
}
