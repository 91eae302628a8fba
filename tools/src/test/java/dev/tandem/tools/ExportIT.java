package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tandem.tools.Processes.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has Python's TensorFlow run exported models. {@code TENSORFLOW_PYTHON} names that Python. */
@Tag("full")
class ExportIT {
  private static final List<Logger> HADOOP_LOGS =
      List.of(Logger.getLogger("org.apache.hadoop"), Logger.getLogger("BlockStateChange"));
  private static final Path SCRIPT =
      Path.of("../trainer/src/test/python/check_export.py").toAbsolutePath();
  private static final int ROWS = 300;

  // Python takes none of these as a parameter's name, but for größe, act and a_b.
  private static final String LEADER =
      "example_id,label,hours-per-week,Net income,class,act,größe,constant";
  private static final String FOLLOWER = "example_id,a-b,a.b,a_b,self,m²,2nd home,जिला,जुला";

  private static final List<String> TOWNS =
      List.of(
          "Köln",
          "Ko\u0308ln",
          "New York",
          "東京",
          "\"a, b\"",
          " padded ",
          "?",
          "",
          "red",
          "Red",
          "TRUE",
          "true");
  private static final List<String> CODES =
      List.of("1", "1.0", "2", "007", "2.5", "x", "y", "z", "w", "v", "u");
  private static final List<Integer> SLOTS = List.of(0, 7, 511, 512, 1023);

  @TempDir Path folder;

  @Test
  void pythonGetsTheSamePredictionsFromRawColumnsAlsoAfterATripThroughHdfs() throws IOException {
    String python = System.getenv().getOrDefault("TENSORFLOW_PYTHON", "");
    assumeFalse(python.isEmpty(), "TENSORFLOW_PYTHON names no Python with TensorFlow");
    HADOOP_LOGS.forEach(log -> log.setLevel(Level.OFF));
    try (Processes processes = new Processes(folder);
        MiniDFSCluster hdfs =
            new MiniDFSCluster.Builder(new Configuration(), folder.resolve("dfs").toFile())
                .build()) {
      writeTables("binary", 2, false);
      trainAndScore(processes, "binary", "binary", List.of(), List.of("--dropout=0.2"));

      writeTables("many", 5, true);
      trainAndScore(
          processes,
          "many",
          hdfs.getURI() + "/models",
          List.of("--sparse-estimator"),
          List.of("--model=wide-deep", "--loss-type=softmax"));
      for (String role : List.of("leader", "follower")) {
        hdfs.getFileSystem()
            .copyToLocalFile(
                false,
                new org.apache.hadoop.fs.Path("/models/" + role),
                new org.apache.hadoop.fs.Path(folder.resolve("many/" + role).toUri()),
                true);
      }

      Running check = processes.startProgram(Path.of(python), Map.of(), SCRIPT, "binary", "many");
      assertThat(check.assertExit(0).stdout())
          .contains("binary: 300 rows agree", "many: 300 rows agree");
      System.out.print(check.stdout());
    }
    try (Stream<Path> files = Files.walk(folder.resolve("binary/leader"))) {
      assertThat(files.filter(file -> file.endsWith("inputs.json")).findAny().orElseThrow())
          .content()
          .contains("\"name\": \"hours-per-week\"", "\"name\": \"class_\"", "act_received");
    }
  }

  private static void trainAndScore(
      Processes processes, String job, String models, List<String> both, List<String> model) {
    runPair(
        processes,
        List.of("--data-path=" + job + "/ROLE-train.csv", "--export-path=" + models + "/ROLE"),
        both,
        List.of(model, "--epoch-num=3", "--batch-size=32", "--learning-rate=0.01"));
    runPair(
        processes,
        List.of("--data-path=" + job + "/ROLE.csv", "--load-model-path=" + models + "/ROLE"),
        List.of(both, "--mode=predict"),
        List.of("--output-path=" + job + "/scores"));
  }

  private static void runPair(
      Processes processes, List<String> paths, List<?> both, List<?> leaderOnly) {
    String address = Processes.freeAddress();
    List<Running> parties = new ArrayList<>();
    for (String role : List.of("leader", "follower")) {
      parties.add(
          processes.start(
              "nn",
              role,
              paths.stream().map(flag -> flag.replace("ROLE", role)).toList(),
              both,
              role.equals("leader")
                  ? List.of("--local-addr", address, leaderOnly)
                  : List.of("--peer-addr", address)));
    }
    parties.forEach(party -> party.assertExit(0));
  }

  /** The scored tables have categories, fids and slots that the training tables lack. */
  private void writeTables(String job, int classes, boolean fids) throws IOException {
    Path tables = Files.createDirectory(folder.resolve(job));
    Random random = new Random(classes);
    for (boolean scored : List.of(false, true)) {
      List<String> leader = new ArrayList<>(List.of(LEADER + (fids ? ",fids" : "")));
      List<String> follower = new ArrayList<>(List.of(FOLLOWER + (fids ? ",fids" : "")));
      for (int row = 0; row < ROWS; row++) {
        int label = row % classes;
        boolean unseen = scored && row % 7 == 0;
        List<String> own = new ArrayList<>(List.of("r" + row, "" + label));
        own.add(number(random, 40 + label, 1));
        own.add(number(random, 3e6, 1e6));
        own.add(unseen ? "Ålesund" : pick(random, TOWNS));
        own.add(number(random, 0, 1e-3));
        // Missing only in scoring.
        own.add(unseen ? "" : pick(random, List.of("groß", "klein")));
        own.add(unseen ? "5" : "4");
        List<String> other = new ArrayList<>(List.of("r" + row));
        for (int column = 0; column < 5; column++) {
          other.add(number(random, column * label, 2));
        }
        other.add(unseen ? "3" : pick(random, CODES));
        other.add(pick(random, TOWNS));
        other.add(unseen ? "N/A" : pick(random, TOWNS));
        if (fids) {
          own.add(fids(random, row % 4, unseen));
          other.add(fids(random, row % 9, unseen));
        }
        leader.add(String.join(",", own));
        follower.add(String.join(",", other));
      }
      String ending = scored ? ".csv" : "-train.csv";
      Files.write(tables.resolve("leader" + ending), leader);
      Files.write(tables.resolve("follower" + ending), follower);
    }
  }

  private static String number(Random random, double mean, double spread) {
    return random.nextInt(8) == 0
        ? pick(random, List.of("", "NA"))
        : Double.toString(mean + spread * random.nextGaussian());
  }

  private static String fids(Random random, int count, boolean unseen) {
    List<Long> fids = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      fids.add(fid(pick(random, SLOTS), random.nextInt(6)));
    }
    if (unseen && count > 0) {
      fids.addAll(List.of(fid(7, 99), fid(512, 99), fid(3, 1), fid(900, 1), Long.MAX_VALUE));
    }
    return fids.stream()
        .map(fid -> random.nextBoolean() ? Long.toUnsignedString(fid) : Long.toString(fid))
        .collect(Collectors.joining(" "));
  }

  private static long fid(long slot, long hash) {
    return (slot << 54) | hash;
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
