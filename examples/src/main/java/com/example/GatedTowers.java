package com.example;

import static dev.tandem.trainer.Model.Gradient.WITH_GRADIENT;

import dev.tandem.trainer.Model;
import dev.tandem.trainer.ModelDefinition;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

/**
 * A model in which tensors go both ways. The leader sends a gate that it computes from its columns,
 * and the follower lets through that much of each of its own hidden units. Both parties run this
 * class, on tables with at least one column of numbers.
 */
@NullMarked
public final class GatedTowers implements ModelDefinition {
  private static final int UNITS = 16;
  private static final Shape HIDDEN = Shape.of(-1, UNITS);

  @Override
  public void define(Model model) {
    Ops tf = model.tf();
    Operand<TFloat32> own = tf.nn.relu(model.dense("tower", columns(model), UNITS));
    if (model.party() == Model.Party.FOLLOWER) {
      Operand<TFloat32> gate = model.receive("gate", HIDDEN, WITH_GRADIENT);
      model.send("gated", tf.math.mul(own, gate), WITH_GRADIENT);
      model.minimize(penalty(tf, own));
    } else {
      model.send("gate", tf.math.sigmoid(model.dense("gate", own, UNITS)), WITH_GRADIENT);
      Operand<TFloat32> gated = model.receive("gated", HIDDEN, WITH_GRADIENT);
      Operand<TFloat32> both = tf.concat(List.of(own, gated), tf.constant(1));
      model.fit(model.dense("logits", model.dropout("dropout", both, 0.1), model.outputs()));
    }
  }

  @Override
  public void afterExport(String path) {
    System.out.println("Ready to serve: " + path);
  }

  /** A follower has no labels, but it can penalise its own values. */
  static Operand<TFloat32> penalty(Ops tf, Operand<TFloat32> values) {
    return tf.math.mul(tf.math.mean(tf.math.square(values), tf.array(0, 1)), tf.constant(1e-3f));
  }

  private static Operand<TFloat32> columns(Model model) {
    if (model.categoryColumns().isEmpty()) {
      return model.numbers();
    }
    Ops tf = model.tf();
    return tf.concat(List.of(model.numbers(), model.embedCategories("words", 4)), tf.constant(1));
  }
}
