package dev.tandem.bridge;

import dev.tandem.bridge.link.WireTensor;

/**
 * An immutable array of numbers with a shape, in row-major order. Values are copied in bulk, once
 * on the way in and once on the way out. The factories make a vector when given no shape.
 *
 * <p>Tensors are equal if their types, shapes and every bit are, and print no values. Reading the
 * values as another type throws {@link IllegalStateException}.
 *
 * <p>Only the factories make tensors that a Bridge accepts. Tandem may add methods here.
 */
public interface Tensor {
  /** The type of a tensor's values. */
  enum Type {
    FLOAT,
    DOUBLE,
    INT,
    LONG
  }

  static Tensor of(float[] values, int... shape) {
    return WireTensor.filled(
        Type.FLOAT, values.length, shape, bytes -> bytes.asFloatBuffer().put(values));
  }

  static Tensor of(double[] values, int... shape) {
    return WireTensor.filled(
        Type.DOUBLE, values.length, shape, bytes -> bytes.asDoubleBuffer().put(values));
  }

  static Tensor of(int[] values, int... shape) {
    return WireTensor.filled(
        Type.INT, values.length, shape, bytes -> bytes.asIntBuffer().put(values));
  }

  static Tensor of(long[] values, int... shape) {
    return WireTensor.filled(
        Type.LONG, values.length, shape, bytes -> bytes.asLongBuffer().put(values));
  }

  /** The same values in another shape. No lengths at all make a scalar. */
  Tensor reshape(int... newShape);

  Type type();

  int[] shape();

  /** The number of values. */
  int size();

  float[] toFloats();

  double[] toDoubles();

  int[] toInts();

  long[] toLongs();
}
