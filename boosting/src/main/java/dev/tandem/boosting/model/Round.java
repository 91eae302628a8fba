package dev.tandem.boosting.model;

import dev.tandem.data.metrics.Metrics;
import dev.tandem.proto.StoredTrees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How well the first {@code trees} trees do. Without validation rows, that map is empty. */
public record Round(int trees, Map<String, Double> train, Map<String, Double> validation) {
  public static Round of(StoredTrees.Round stored) {
    return new Round(
        stored.getTrees(), metrics(stored.getTrainList()), metrics(stored.getValidationList()));
  }

  /** The metrics by the name of their table, without those that it lacks. */
  public Map<String, Map<String, Double>> byTable() {
    Map<String, Map<String, Double>> tables = new LinkedHashMap<>();
    tables.put("train", train);
    tables.put("validation", validation);
    tables.values().removeIf(Map::isEmpty);
    return tables;
  }

  public StoredTrees.Round toProto() {
    return StoredTrees.Round.newBuilder()
        .setTrees(trees)
        .addAllTrain(stored(train))
        .addAllValidation(stored(validation))
        .build();
  }

  /** Leaves out anything that is not a plain name with a finite value. */
  public static Map<String, Double> metrics(List<StoredTrees.Metric> stored) {
    Map<String, Double> metrics = new LinkedHashMap<>();
    for (StoredTrees.Metric metric : stored) {
      if (Metrics.isName(metric.getName()) && Double.isFinite(metric.getValue())) {
        metrics.put(metric.getName(), metric.getValue());
      }
    }
    return metrics;
  }

  public static List<StoredTrees.Metric> stored(Map<String, Double> metrics) {
    return metrics.entrySet().stream()
        .map(
            e -> StoredTrees.Metric.newBuilder().setName(e.getKey()).setValue(e.getValue()).build())
        .toList();
  }
}
