package com.example;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.Tensor;
import org.jspecify.annotations.NullMarked;

/**
 * Fits {@code label = a × the leader's column + b × the follower's} over a Bridge. Each party
 * returns its own weight. It shows the calls and hides little: the terms give away the follower's
 * column, and the errors the labels.
 */
@NullMarked
public final class SplitRegression {
  private static final int STEPS = 200;
  private static final double RATE = 0.1;

  private SplitRegression() {}

  public static double lead(BridgeSettings settings, double[] column, double[] labels) {
    try (Bridge bridge = Bridge.connect(settings)) {
      double weight = 0;
      for (int step = 0; step < STEPS; step++) {
        bridge.start();
        double[] errors = receive(bridge, "terms", column.length);
        for (int row = 0; row < column.length; row++) {
          errors[row] += weight * column[row] - labels[row];
        }
        bridge.send("errors", Tensor.of(errors));
        bridge.commit();
        weight -= RATE * gradient(column, errors);
      }
      bridge.terminate();
      return weight;
    }
  }

  public static double follow(BridgeSettings settings, double[] column) {
    try (Bridge bridge = Bridge.connect(settings)) {
      double weight = 0;
      double[] terms = new double[column.length];
      for (int step = 0; step < STEPS; step++) {
        bridge.start();
        for (int row = 0; row < column.length; row++) {
          terms[row] = weight * column[row];
        }
        bridge.send("terms", Tensor.of(terms));
        double[] errors = receive(bridge, "errors", column.length);
        bridge.commit();
        weight -= RATE * gradient(column, errors);
      }
      bridge.terminate();
      return weight;
    }
  }

  /** All that the peer sends is input. Throwing closes the Bridge, which aborts the peer. */
  private static double[] receive(Bridge bridge, String name, int rows) {
    Tensor tensor = bridge.receive(name);
    if (tensor.type() != Tensor.Type.DOUBLE || tensor.size() != rows) {
      throw new IllegalStateException("The peer sent " + tensor + " for " + rows + " rows.");
    }
    return tensor.toDoubles();
  }

  private static double gradient(double[] column, double[] errors) {
    double sum = 0;
    for (int row = 0; row < column.length; row++) {
      sum += column[row] * errors[row];
    }
    return sum / column.length;
  }
}
