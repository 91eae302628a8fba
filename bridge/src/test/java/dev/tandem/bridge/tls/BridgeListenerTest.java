package dev.tandem.bridge.tls;

import static dev.tandem.bridge.Parties.completeJob;
import static dev.tandem.bridge.Parties.connecting;
import static dev.tandem.bridge.Parties.failure;
import static dev.tandem.bridge.Parties.follower;
import static dev.tandem.bridge.Parties.inBackground;
import static dev.tandem.bridge.Parties.leader;
import static dev.tandem.bridge.Parties.loopback;
import static dev.tandem.bridge.Parties.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeException.Kind;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.FaultyProxy;
import dev.tandem.bridge.FaultyProxy.Fault;
import dev.tandem.bridge.LogLines;
import dev.tandem.bridge.Ports;
import dev.tandem.bridge.transport.BridgeListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BridgeListenerTest {
  private final int port = Ports.free();
  private final LogLines log = new LogLines();
  private final BlockingQueue<Map.Entry<String, Bridge>> callers = new LinkedBlockingQueue<>();
  @TempDir Path folder;

  @AfterEach
  void close() {
    log.close();
  }

  @Test
  @SuppressWarnings("try")
  void eachCallerHasItsOwnBridgeThroughCutsAndStrangers() throws InterruptedException {
    try (BridgeListener listener = listen(leader());
        FaultyProxy proxy = new FaultyProxy(port)) {
      proxy.inject(Fault.CUT, 5, 1_000, 1);
      List<Bridge> steady = call("a", named("a"));
      List<Bridge> shaky = call("b", named("b").peerAddress(proxy.address()));
      failure(Kind.REFUSED, () -> result(connecting(named("a").applicationId("other"))));
      failure(Kind.MISMATCH, () -> result(connecting(named("a").command("tree"))));
      failure(Kind.REFUSED, () -> result(connecting(named("line\nbreak"))));
      log.await("This party runs \"\" and the peer runs \"tree\"");
      completeJob(shaky, 200);
      completeJob(steady, 3);
      assertThat(proxy.faults()).isEqualTo(5);
      assertThat(callers).isEmpty();
    }
  }

  @Test
  @SuppressWarnings("try")
  void aRestartedCallerReplacesItsOldBridge() {
    try (BridgeListener listener = listen(leader())) {
      List<Bridge> old = call("a", named("a"));
      List<Bridge> restarted = call("a", named("a"));
      try (Bridge near = old.get(0);
          Bridge far = old.get(1)) {
        failure(Kind.ABORTED, near::checkAlive);
        assertThat(failure(Kind.REFUSED, far::terminate)).hasMessageContaining("own --name");
      }
      completeJob(restarted, 3);
    }
  }

  @Test
  void closingStopsEveryCaller() {
    BridgeListener listener = listen(leader());
    List<Bridge> ends = call("a", named("a"));
    listener.close();
    try (Bridge near = ends.get(0);
        Bridge far = ends.get(1)) {
      failure(Kind.ABORTED, near::checkAlive);
      assertThat(failure(Kind.PEER_FAILED, far::terminate).isRetryable()).isTrue();
    }
  }

  @Test
  @SuppressWarnings("try")
  void aPinnedCertificateNamesItsCallerWhateverItClaims() throws Exception {
    Issued server = Issued.root(folder, "server", 90);
    Issued a = Issued.root(folder, "a", 90);
    Issued b = Issued.root(folder, "b", 90);
    Path trust =
        Files.writeString(
            folder.resolve("clients.crt"),
            Files.readString(a.certificate()) + Files.readString(b.certificate()));
    try (BridgeListener listener =
        listen(leader().tls(server.certificate(), server.key(), trust))) {
      List<Bridge> first = call("a", as(a, server));
      failure(Kind.MISMATCH, () -> result(connecting(as(b, server).share("--name", "a"))));
      Issued stranger = Issued.root(folder, "c", 90);
      failure(Kind.REFUSED, () -> result(connecting(as(stranger, server))));
      completeJob(call("b", as(b, server)), 1);
      completeJob(first, 1);
    }
  }

  @Test
  @SuppressWarnings("try")
  void aWildcardAdmitsTheNamesThatACaCertifiedBelowIt() throws Exception {
    Issued server = Issued.root(folder, "server", 90);
    Issued ca = Issued.root(folder, "root-ca", 90);
    BridgeSettings.Builder settings =
        leader().tls(server.certificate(), server.key(), ca.certificate());
    try (BridgeListener listener = listen(settings.tlsPeerName("*.clinics.test"))) {
      Issued outsider = ca.issue("north.shops", "EC", 90);
      failure(Kind.REFUSED, () -> result(connecting(as(outsider, server))));
      completeJob(call("north.clinics.test", as(ca.issue("north.clinics", "EC", 90), server)), 1);
    }
  }

  @Test
  void twoPinnedCertificatesMayNotShareAName() throws Exception {
    Issued server = Issued.root(folder, "server", 90);
    String one = Files.readString(Issued.root(folder, "a", 90).certificate());
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    String other = Files.readString(Issued.root(elsewhere, "a", 90).certificate());
    Path trust = Files.writeString(folder.resolve("clients.crt"), one + one);
    listen(leader().tls(server.certificate(), server.key(), trust)).close();
    Files.writeString(trust, one + other);
    assertThatThrownBy(() -> listen(leader().tls(server.certificate(), server.key(), trust)))
        .hasMessageContainingAll("two certificates named \"a\"", "remove its old one");
  }

  private BridgeListener listen(BridgeSettings.Builder settings) {
    return BridgeListener.open(
        settings.localAddress(loopback(port)).build(),
        (name, bridge) -> callers.add(Map.entry(name, bridge)));
  }

  private BridgeSettings.Builder named(String name) {
    return follower().peerAddress(loopback(port)).share("--name", name);
  }

  private BridgeSettings.Builder as(Issued caller, Issued server) throws Exception {
    return follower()
        .peerAddress(loopback(port))
        .tls(caller.certificate(), caller.key(), server.certificate());
  }

  /** Returns the listener's end, then the caller's. */
  private List<Bridge> call(String expectedName, BridgeSettings.Builder settings) {
    Bridge far = result(connecting(settings));
    Map.Entry<String, Bridge> near = result(inBackground(callers::take));
    assertThat(near.getKey()).isEqualTo(expectedName);
    assertThat(far.peerSettings()).containsEntry("--name", expectedName);
    return List.of(near.getValue(), far);
  }
}
