package dev.tandem.averaging.codec;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/**
 * Values as whole multiples of their block's step. A block is a float, the step, and then its
 * levels packed from the lowest bit up. One bit is a sign; more give zero a level of its own.
 */
record Quantized(int bits) implements Codec {
  private static final int BLOCK = 512;
  private static final int MOST_BITS = 16;

  Quantized {
    if (bits < 1 || bits > MOST_BITS) {
      throw new IllegalArgumentException(
          "--codec-bits must be from 1 to " + MOST_BITS + ", not " + bits + ".");
    }
  }

  @Override
  public byte[] encode(float[] values) {
    ByteBuffer out =
        ByteBuffer.allocate(Math.toIntExact(maxBytes(values.length))).order(LITTLE_ENDIAN);
    int[] levels = new int[BLOCK];
    for (int from = 0; from < values.length; from += BLOCK) {
      int count = Math.min(BLOCK, values.length - from);
      out.putFloat(round(values, from, count, levels));
      pack(levels, count, out);
    }
    return out.array();
  }

  /**
   * Fills in the levels, and returns the step that fits them best by least squares. What is dropped
   * is then always less than the block itself, so a carried residual cannot grow without bound.
   */
  private float round(float[] values, int from, int count, int[] levels) {
    double largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, Math.abs(values[from + i]));
    }
    double perUnit = largest == 0 ? 0 : top() / largest;
    double products = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
      double value = values[from + i];
      levels[i] = bits == 1 ? (value < 0 ? -1 : 1) : (int) Math.rint(value * perUnit);
      products += value * levels[i];
      squares += (double) levels[i] * levels[i];
    }
    return squares == 0 ? 0 : (float) (products / squares);
  }

  private void pack(int[] levels, int count, ByteBuffer out) {
    int pending = 0;
    int held = 0;
    for (int i = 0; i < count; i++) {
      pending |= (bits == 1 ? (levels[i] + 1) / 2 : levels[i] + top()) << held;
      for (held += bits; held >= Byte.SIZE; held -= Byte.SIZE) {
        out.put((byte) pending);
        pending >>>= Byte.SIZE;
      }
    }
    if (held > 0) {
      out.put((byte) pending);
    }
  }

  private void unpack(ByteBuffer in, int count, int[] levels) {
    int pending = 0;
    int held = 0;
    for (int i = 0; i < count; i++) {
      for (; held < bits; held += Byte.SIZE) {
        pending |= Byte.toUnsignedInt(in.get()) << held;
      }
      int code = pending & ((1 << bits) - 1);
      levels[i] = bits == 1 ? 2 * code - 1 : code - top();
      pending >>>= bits;
      held -= bits;
    }
  }

  @Override
  public long maxBytes(int size) {
    long blocks = (size + BLOCK - 1L) / BLOCK;
    return Float.BYTES * blocks + ((long) size * bits + Byte.SIZE - 1) / Byte.SIZE;
  }

  @Override
  public Update decode(byte[] bytes, int size) {
    BadUpdate.requireLength(bytes, maxBytes(size));
    forEachBlock(
        bytes,
        size,
        (from, count, step, levels) -> {
          BadUpdate.requireUsable(step);
          for (int i = 0; i < count; i++) {
            if (levels[i] > top()) {
              throw BadUpdate.misshapen("it has a level that " + bits + " bits do not allow");
            }
            BadUpdate.requireUsable(step * levels[i]);
          }
        });
    return (sum, weight) ->
        forEachBlock(
            bytes,
            size,
            (from, count, step, levels) -> {
              double unit = weight * step;
              for (int i = 0; i < count; i++) {
                sum[from + i] += unit * levels[i];
              }
            });
  }

  private interface BlockReader {
    void read(int from, int count, float step, int[] levels);
  }

  private void forEachBlock(byte[] bytes, int size, BlockReader reader) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    int[] levels = new int[BLOCK];
    for (int from = 0; from < size; from += BLOCK) {
      int count = Math.min(BLOCK, size - from);
      float step = in.getFloat();
      unpack(in, count, levels);
      reader.read(from, count, step, levels);
    }
  }

  private int top() {
    return Math.max(1, (1 << (bits - 1)) - 1);
  }

  @Override
  public String describe() {
    return bits + "-bit";
  }
}
