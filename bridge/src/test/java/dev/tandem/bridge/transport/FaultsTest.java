package dev.tandem.bridge.transport;

import static dev.tandem.bridge.Parties.completeJob;
import static dev.tandem.bridge.Parties.connect;
import static dev.tandem.bridge.Parties.follower;
import static dev.tandem.bridge.Parties.inBackground;
import static dev.tandem.bridge.Parties.leader;
import static dev.tandem.bridge.Parties.loopback;
import static dev.tandem.bridge.Parties.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.StringValue;
import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.FaultyProxy;
import dev.tandem.bridge.FaultyProxy.Fault;
import dev.tandem.bridge.LogLines;
import dev.tandem.bridge.Ports;
import dev.tandem.bridge.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FaultsTest {
  private final int port = Ports.free();
  private final FaultyProxy proxy = new FaultyProxy(port);
  private final LogLines log = new LogLines();

  @AfterEach
  void close() {
    proxy.close();
    log.close();
  }

  @Test
  void everyValueArrivesOnceAndInOrderThroughAHundredCuts() {
    proxy.inject(Fault.CUT, 100, 600_000, 1);
    List<Bridge> bridges =
        connect(leader().localAddress(loopback(port)), follower().peerAddress(proxy.address()));
    Future<Long> other = inBackground(() -> trade(bridges.get(0), 0));
    assertThat(result(inBackground(() -> trade(bridges.get(1), 1)))).isEqualTo(result(other));
    assertThat(proxy.faults()).isEqualTo(100);
  }

  @Test
  void aStalledConnectionIsGivenUpAndRedialled() {
    Duration timeout = Duration.ofSeconds(6);
    proxy.delay(Duration.ofMillis(5)).inject(Fault.STALL, 1, 3_000, 3);
    completeJob(
        connect(
            follower().localAddress(loopback(port)).peerTimeout(timeout),
            leader().peerAddress(proxy.address()).peerTimeout(timeout)),
        50);
    assertThat(proxy.faults()).isEqualTo(1);
    assertThat(log.lines()).anyMatch(line -> line.contains("nothing arrived for 2 s"));
  }

  @Test
  void terminateSurvivesACutWhileItsFramesAreInFlight() throws InterruptedException {
    List<Bridge> bridges =
        connect(leader().localAddress(loopback(port)), follower().peerAddress(proxy.address()));
    proxy.delay(Duration.ofMillis(150));
    Future<Long> first = inBackground(bridges.get(0)::terminate);
    Future<Long> second = inBackground(bridges.get(1)::terminate);
    Thread.sleep(50);
    proxy.injectNow(Fault.CUT);
    proxy.delay(Duration.ZERO);
    assertThat(result(first)).isEqualTo(result(second));
    assertThat(log.lines()).anyMatch(line -> line.startsWith("Reconnected"));
  }

  @Test
  void theProxyRecordsEachDirectionApart() {
    proxy.record();
    List<Bridge> bridges =
        connect(leader().localAddress(loopback(port)), follower().peerAddress(proxy.address()));
    bridges.forEach(Bridge::start);
    bridges.get(0).send("x", StringValue.of("from the leader"));
    bridges.get(1).send("x", StringValue.of("from the follower"));
    bridges.forEach(Bridge::commit);
    completeJob(bridges, 0);
    assertThat(new String(proxy.bytesFromTarget(), ISO_8859_1))
        .contains("from the leader")
        .doesNotContain("from the follower");
    assertThat(new String(proxy.bytesToTarget(), ISO_8859_1)).contains("from the follower");
  }

  /** Trades seeded tensors and streams, some of several chunks: about 40 MB in all. */
  private static long trade(Bridge bridge, int party) throws IOException {
    try (bridge) {
      Random own = new Random(party);
      Random peers = new Random(1 - party);
      for (int i = 0; i < 200; i++) {
        bridge.start();
        bridge.send("tensor", tensor(own));
        try (OutputStream out = bridge.sendStream("stream")) {
          out.write(bytes(own));
        }
        assertThat(bridge.receive("tensor")).isEqualTo(tensor(peers));
        assertThat(bridge.receiveStream("stream").readAllBytes()).isEqualTo(bytes(peers));
        bridge.commit();
      }
      return bridge.terminate();
    }
  }

  private static Tensor tensor(Random random) {
    return Tensor.of(random.ints(random.nextInt(25_000)).toArray());
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(10) == 0 ? 600_000 : 50_000)];
    random.nextBytes(bytes);
    return bytes;
  }
}
