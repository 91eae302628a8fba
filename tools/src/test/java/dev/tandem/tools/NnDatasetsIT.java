package dev.tandem.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reference figures are those of Keras 3 on the pooled table, with the same settings. */
@Tag("full")
class NnDatasetsIT {
  private static final String DATASETS = System.getProperty("tandem.datasets", "");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"adult, 5, 0.911", "credit, 5, 0.769", "movielens, 2, 0.795"})
  void twoProcessesDoAsWellAsKerasOnThePooledTable(String name, int epochs, double keras)
      throws IOException {
    assumeFalse(DATASETS.isEmpty(), "tandem.datasets is not set");
    Path data = Path.of(DATASETS, name).toAbsolutePath();
    List<String> both = new ArrayList<>();
    both.add("--data-path=" + data.resolve("ROLE-train.csv"));
    both.add("--validation-data-path=" + data.resolve("ROLE-test.csv"));
    if (name.equals("movielens")) {
      // Its users, films and genres are written as numbers.
      String genres = IntStream.range(0, 10).mapToObj(i -> "genre_" + i).collect(joining(","));
      Files.writeString(folder.resolve("leader.yaml"), "cat-fields: uid,mid");
      Files.writeString(folder.resolve("follower.yaml"), "cat-fields: " + genres);
      both.add("--config=ROLE.yaml");
    }
    try (Processes processes = new Processes(folder)) {
      NnPair.run(
          0, processes, both, "--shuffle", "--epoch-num=" + epochs, "--metrics-path=metrics.json");
    }

    assertThat(NnPair.metric(folder.resolve("metrics.json"), "validation", "auc"))
        .isCloseTo(keras, within(0.01));
  }
}
