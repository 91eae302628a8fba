package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.tensorflow.EagerSession;
import org.tensorflow.op.Ops;

/** A model's parts are plain TensorFlow, and can be tested as such. `tandem nn` runs the whole. */
class GatedTowersTest {
  @Test
  void thePenaltyIsAThousandthOfTheMeanSquare() {
    try (EagerSession session = EagerSession.create()) {
      Ops tf = Ops.create(session);
      var values = tf.constant(new float[][] {{1, -3}, {5, 7}});
      assertEquals(0.021, GatedTowers.penalty(tf, values).asTensor().getFloat(), 1e-7);
    }
  }
}
