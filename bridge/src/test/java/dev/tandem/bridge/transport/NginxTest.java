package dev.tandem.bridge.transport;

import static dev.tandem.bridge.Parties.completeJob;
import static dev.tandem.bridge.Parties.connect;
import static dev.tandem.bridge.Parties.connecting;
import static dev.tandem.bridge.Parties.failure;
import static dev.tandem.bridge.Parties.follower;
import static dev.tandem.bridge.Parties.inBackground;
import static dev.tandem.bridge.Parties.leader;
import static dev.tandem.bridge.Parties.loopback;
import static dev.tandem.bridge.Parties.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeException.Kind;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.LogLines;
import dev.tandem.bridge.Ports;
import dev.tandem.bridge.Tensor;
import dev.tandem.bridge.tls.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the configurations in the manual, with only their ports and folder changed. */
class NginxTest {
  private static final Path NGINX = Path.of("/usr/sbin/nginx");
  private static final Path STREAM_MODULE = Path.of("/usr/lib/nginx/modules/ngx_stream_module.so");

  @TempDir Path folder;
  private final String front = loopback(Ports.free());
  private final String back = loopback(Ports.free());
  private final LogLines log = new LogLines();
  private final Tensor large = Tensor.of(new Random(1).ints(1 << 20).toArray());
  private SelfSigned bank;
  private SelfSigned shop;
  private Process nginx;

  @BeforeEach
  void makeKeys() throws IOException {
    assumeTrue(Files.isExecutable(NGINX) && Files.exists(STREAM_MODULE), "nginx is not installed");
    bank = SelfSigned.write(folder, "bank", List.of());
    shop = SelfSigned.write(folder, "shop", List.of());
  }

  @AfterEach
  void stop() throws InterruptedException {
    log.close();
    if (nginx != null) {
      nginx.destroy();
      assertThat(nginx.waitFor(30, TimeUnit.SECONDS)).isTrue();
    }
  }

  @Test
  void aJobRunsThroughATcpProxy() throws Exception {
    start(fromManual("stream"));
    List<Bridge> bridges = connect(bankTrusting(shop), dialling(shop));
    tradeLargeValues(bridges);
    completeJob(bridges, 20);
    assertThat(reconnections()).isZero();
  }

  @Test
  void aJobRunsThroughAnIngressThatComesUpFirstAndRefusesStrangers() throws Exception {
    start(fromManual("http"));
    SelfSigned stranger = SelfSigned.write(folder.resolve("other"), "shop", List.of());
    assertThat(failure(Kind.REFUSED, () -> Bridge.connect(dialling(stranger).build())))
        .hasMessageContaining("ingress");
    Future<Bridge> early = connecting(dialling(shop));
    Thread.sleep(300);
    List<Bridge> bridges = List.of(Bridge.connect(bankTrusting(bank).build()), result(early));
    tradeLargeValues(bridges);
    completeJob(bridges, 20);
    assertThat(reconnections()).isZero();
  }

  @Test
  void aJobSurvivesAnIngressThatCutsIdleStreams() throws Exception {
    start(fromManual("http").replace("grpc_read_timeout 10m", "grpc_read_timeout 400ms"));
    List<Bridge> bridges = connect(bankTrusting(bank), dialling(shop));
    for (int i = 0; i < 2; i++) {
      Thread.sleep(1_100);
      tradeLargeValues(bridges);
    }
    assertThat(reconnections()).isPositive();
    completeJob(bridges, 20);
  }

  @Test
  void aJobSurvivesAnIngressThatCutsBusyStreams() throws Exception {
    start("worker_shutdown_timeout 50ms;\n" + fromManual("http"));
    List<Bridge> bridges = connect(bankTrusting(bank), dialling(shop));
    for (int reload = 0; reload < 3; reload++) {
      long before = reconnections();
      assertThat(command("-s", "reload").waitFor()).isZero();
      while (reconnections() == before) {
        tradeLargeValues(bridges);
      }
    }
    completeJob(bridges, 20);
  }

  private void tradeLargeValues(List<Bridge> bridges) {
    Future<Tensor> other = inBackground(() -> trade(bridges.get(0)));
    assertThat(trade(bridges.get(1))).isEqualTo(large).isEqualTo(result(other));
  }

  private Tensor trade(Bridge bridge) {
    bridge.start();
    bridge.send("large", large);
    Tensor received = bridge.receive("large");
    bridge.commit();
    return received;
  }

  private long reconnections() {
    return log.lines().stream()
        .filter(line -> line.startsWith("Reconnected to the leader"))
        .count();
  }

  private BridgeSettings.Builder bankTrusting(SelfSigned peer) {
    return leader().localAddress(back).tls(bank.certificate(), bank.key(), peer.certificate());
  }

  private BridgeSettings.Builder dialling(SelfSigned own) {
    return follower().peerAddress(front).tls(own.certificate(), own.key(), bank.certificate());
  }

  private String fromManual(String block) throws IOException {
    Matcher matcher =
        Pattern.compile("(?s)```nginx\n(" + block + " \\{.*?)```")
            .matcher(Files.readString(Path.of("../docs/network.md")));
    assertThat(matcher.find()).isTrue();
    assertThat(matcher.group(1)).contains("listen 443", "127.0.0.1:50051");
    return matcher
        .group(1)
        .replace("listen 443", "listen " + front)
        .replace("127.0.0.1:50051", back)
        .replace("/etc/tandem", folder.toString());
  }

  private void start(String configuration) throws Exception {
    // Keeps nginx out of the system's folders.
    StringBuilder local = new StringBuilder("http {\naccess_log off;\n");
    for (String kind : List.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")) {
      local.append(kind).append("_temp_path ").append(kind).append(";\n");
    }
    Files.writeString(
        folder.resolve("nginx.conf"),
        "load_module %s;\ndaemon off;\npid nginx.pid;\nerror_log stderr;\nevents {}\n%s"
            .formatted(STREAM_MODULE, configuration.replace("http {", local)));
    nginx = command();
    while (!Files.exists(folder.resolve("nginx.pid"))) {
      assertThat(nginx.isAlive()).as(Files.readString(folder.resolve("nginx.log"))).isTrue();
      Thread.sleep(10);
    }
  }

  private Process command(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            NGINX.toString(), "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr");
    builder.command().addAll(List.of(arguments));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("nginx.log").toFile()))
        .start();
  }
}
