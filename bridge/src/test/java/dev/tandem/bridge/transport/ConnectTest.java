package dev.tandem.bridge.transport;

import static dev.tandem.bridge.Parties.completeJob;
import static dev.tandem.bridge.Parties.connect;
import static dev.tandem.bridge.Parties.connecting;
import static dev.tandem.bridge.Parties.failure;
import static dev.tandem.bridge.Parties.follower;
import static dev.tandem.bridge.Parties.leader;
import static dev.tandem.bridge.Parties.loopback;
import static dev.tandem.bridge.Parties.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeException;
import dev.tandem.bridge.BridgeException.Kind;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ConnectTest {
  private final String here = loopback(Ports.free());
  private final String there = loopback(Ports.free());

  @Test
  void theDiallerMayStartFirstAndBeTheLeader() throws InterruptedException {
    Future<Bridge> dialler = connecting(leader().peerAddress(there));
    Thread.sleep(300);
    Bridge listener = Bridge.connect(follower().localAddress(there).build());
    completeJob(List.of(result(dialler), listener), 3);
  }

  @Test
  void bothMayListenAndDialAndUseTheirPortsAgainAtOnce() {
    for (int run = 0; run < 5; run++) {
      completeJob(
          connect(
              leader().localAddress(here).peerAddress(there),
              follower().localAddress(there).peerAddress(here)),
          20);
    }
  }

  @Test
  void oneOpenPortIsEnoughWhenBothHaveBothFlags() {
    completeJob(
        connect(
            leader().localAddress(here).peerAddress(loopback(Ports.free())),
            follower().localAddress(there).peerAddress(here)),
        3);
  }

  @Test
  void givesUpWhenNoPeerTurnsUp() {
    BridgeSettings settings =
        leader().peerAddress(there).connectTimeout(Duration.ofMillis(500)).build();
    BridgeException failure = failure(Kind.UNREACHABLE, () -> Bridge.connect(settings));
    assertThat(failure).hasMessageContainingAll("follower", there, "--connect-timeout");
    assertThat(failure.isRetryable()).isTrue();
  }

  @Test
  void turnsAwayAnotherJobAndWaitsOn() {
    Future<Bridge> listener = connecting(leader().localAddress(here).applicationId("ours"));
    Future<Bridge> otherId = connecting(follower().peerAddress(here).applicationId("theirs"));
    assertThat(failure(Kind.REFUSED, () -> result(otherId)))
        .hasMessageContaining("--application-id")
        .hasMessageNotContaining("ours");
    Future<Bridge> otherRank =
        connecting(follower().peerAddress(here).applicationId("ours").rank(1));
    assertThat(failure(Kind.REFUSED, () -> result(otherRank))).hasMessageContaining("rank");
    Bridge peer = Bridge.connect(follower().peerAddress(here).applicationId("ours").build());
    completeJob(List.of(result(listener), peer), 1);
  }

  @Test
  void twoLeadersBothFail() {
    assertBothFail(leader(), leader(), "Both parties are leaders");
  }

  @Test
  void twoFollowersBothFail() {
    assertBothFail(follower(), follower(), "Both parties are followers");
  }

  @Test
  void differentCommandsBothFail() {
    assertBothFail(leader().command("tree"), follower().command("join"), "\"tree\"", "\"join\"");
  }

  @Test
  void aSharedSettingThatDiffersIsNamedAtBoth() {
    assertBothFail(
        follower().share("--max-depth", "3"),
        leader().share("--max-depth", "5"),
        "--max-depth",
        "\"3\"",
        "\"5\"");
  }

  @Test
  void namesAPortThatIsInUse() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      BridgeSettings settings = leader().localAddress(loopback(taken.getLocalPort())).build();
      assertThat(failure(Kind.CANNOT_LISTEN, () -> Bridge.connect(settings)))
          .hasMessageContaining("--local-addr");
    }
  }

  @Test
  void anInterruptEndsTheWaitAndFreesThePort() {
    Thread.currentThread().interrupt();
    failure(Kind.ABORTED, () -> Bridge.connect(leader().localAddress(here).build()));
    assertThat(Thread.interrupted()).isTrue();
    completeJob(connect(leader().localAddress(here), follower().peerAddress(here)), 1);
  }

  @Test
  void needsAnAddress() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bridge.connect(leader().build()))
        .withMessageContainingAll("--local-addr", "--peer-addr");
  }

  private void assertBothFail(
      BridgeSettings.Builder listener, BridgeSettings.Builder dialler, String... words) {
    for (Future<Bridge> party :
        List.of(connecting(listener.localAddress(here)), connecting(dialler.peerAddress(here)))) {
      BridgeException failure = failure(Kind.MISMATCH, () -> result(party));
      assertThat(failure).hasMessageContainingAll(words);
      assertThat(failure.isRetryable()).isFalse();
    }
  }
}
