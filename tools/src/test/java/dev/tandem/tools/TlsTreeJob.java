package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.bridge.Ports;
import dev.tandem.bridge.Role;
import dev.tandem.bridge.tls.SelfSigned;
import dev.tandem.tools.Processes.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** The two commands of one small training job over TLS, in which the leader listens. */
final class TlsTreeJob implements AutoCloseable {
  static final int TREES = 60;
  static final String ID = "loans";

  final int port = Ports.free();
  final String address = "127.0.0.1:" + port;
  private final Path folder;
  private final Processes processes;

  /** Each party's keys and table go in {@code folder}, and all it writes under {@code out}. */
  TlsTreeJob(Path folder) throws IOException {
    this.folder = folder;
    processes = new Processes(folder);
    for (Role role : Role.values()) {
      SelfSigned.write(folder, name(role), List.of());
      Files.createDirectories(checkpoints(role));
    }
    List<String> leader = new ArrayList<>(List.of("example_id,age,label"));
    List<String> follower = new ArrayList<>(List.of("example_id,spend,shop"));
    Random random = new Random(1);
    for (int row = 0; row < 150; row++) {
      int age = random.nextInt(60);
      int spend = random.nextInt(60);
      int shop = random.nextInt(4);
      boolean label = age + spend + 10 * (shop % 2) + random.nextInt(60) > 95;
      leader.add(row + "," + age + "," + (label ? 1 : 0));
      follower.add(row + "," + spend + ",shop" + shop);
    }
    Files.write(folder.resolve("leader.csv"), leader);
    Files.write(folder.resolve("follower.csv"), follower);
  }

  static Role peerOf(Role role) {
    return role == Role.LEADER ? Role.FOLLOWER : Role.LEADER;
  }

  static String name(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }

  Path outputs(Role role) {
    return folder.resolve("out").resolve(name(role));
  }

  Path checkpoints(Role role) {
    return outputs(role).resolve("checkpoints");
  }

  /** Every file that the party has written and kept, hidden ones too. */
  List<String> files(Role role) throws IOException {
    try (Stream<Path> files = Files.walk(outputs(role))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> outputs(role).relativize(file).toString())
          .toList();
    }
  }

  Running train(Role role, Object... flags) {
    return trainWithoutCheckpoints(role, "--checkpoint-path", checkpoints(role), List.of(flags));
  }

  Running trainWithoutCheckpoints(Role role, Object... flags) {
    List<?> settings =
        role == Role.FOLLOWER
            ? List.of()
            : List.of(
                List.of("--max-iters", TREES, "--learning-rate", 0.05, "--max-bins", 8),
                List.of("--subsample", 0.8, "--validation-fraction", 0.2));
    return start(
        role, settings, "--export-path", outputs(role).resolve("model.json"), List.of(flags));
  }

  /** Scores the tables with the exported model. */
  List<String> predictions() throws IOException {
    Running follower = score(Role.FOLLOWER);
    score(Role.LEADER, "--output-path", "scores").assertExit(0);
    follower.assertExit(0);
    List<String> lines = Files.readAllLines(folder.resolve("scores/leader.csv.output"));
    assertThat(lines.stream().map(line -> line.split(",", -1)[1]).distinct())
        .hasSizeGreaterThan(20);
    return lines;
  }

  private Running score(Role role, Object... flags) {
    Path model = outputs(role).resolve("model.json");
    return start(role, "--mode", "predict", "--load-model-path", model, List.of(flags));
  }

  private Running start(Role role, Object... flags) {
    String own = name(role);
    return processes.start(
        List.of("tree", own, role == Role.LEADER ? "--local-addr" : "--peer-addr", address),
        List.of("--tls-cert", own + ".crt", "--tls-key", own + ".key"),
        List.of("--tls-trust", name(peerOf(role)) + ".crt", "--application-id", ID),
        List.of("--data-path", own + ".csv"),
        List.of(flags));
  }

  @Override
  public void close() {
    processes.close();
  }
}
