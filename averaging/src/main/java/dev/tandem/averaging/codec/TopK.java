package dev.tandem.averaging.codec;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * The values of the largest magnitude, each as the number of places skipped, a varint, and a float.
 *
 * @param clip the largest magnitude that is sent, or 0 for any
 */
record TopK(double fraction, float clip) implements Codec {
  TopK {
    if (!(fraction > 0 && fraction <= 1)) {
      throw new IllegalArgumentException(
          "--codec-fraction must be above 0 and at most 1, not " + fraction + ".");
    }
    if (clip < 0 || !Update.isUsable(clip)) {
      throw new IllegalArgumentException("--codec-clip must be from 0 to 1e9, not " + clip + ".");
    }
  }

  @Override
  public byte[] encode(float[] values) {
    float[] magnitudes = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      magnitudes[i] = Math.abs(values[i]);
    }
    Arrays.sort(magnitudes);
    int first = values.length - count(values.length);
    float threshold = magnitudes[first];
    int ties = 0;
    while (threshold > 0 && first + ties < values.length && magnitudes[first + ties] == threshold) {
      ties++;
    }
    byte[] bytes = new byte[Math.toIntExact(maxBytes(values.length))];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      for (int i = 0, next = 0; i < values.length; i++) {
        float magnitude = Math.abs(values[i]);
        if (magnitude > threshold || (magnitude == threshold && ties-- > 0)) {
          out.writeUInt32NoTag(i - next);
          out.writeFloatNoTag(Math.copySign(Math.min(magnitude, limit()), values[i]));
          next = i + 1;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(bytes, out.getTotalBytesWritten());
  }

  // A gap takes a further byte only for 128 places or more, and the gaps add up to less than size.
  @Override
  public long maxBytes(int size) {
    return (1L + Float.BYTES) * count(size) + size / 128;
  }

  @Override
  public Update decode(byte[] bytes, int size) {
    forEach(
        bytes,
        size,
        (index, value) -> {
          BadUpdate.requireUsable(value);
          if (Math.abs(value) > limit()) {
            throw BadUpdate.misshapen("it has a value beyond --codec-clip");
          }
        });
    return (sum, weight) -> forEach(bytes, size, (index, value) -> sum[index] += weight * value);
  }

  private interface EntryReader {
    void read(int index, float value);
  }

  private void forEach(byte[] bytes, int size, EntryReader reader) {
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    try {
      for (int next = 0, left = count(size); !in.isAtEnd(); left--) {
        long gap = in.readUInt64();
        if (left == 0) {
          throw BadUpdate.misshapen("it has more than " + count(size) + " values");
        }
        if (gap < 0 || gap >= size - next) {
          throw BadUpdate.misshapen("it has a value past the last of " + size + " parameters");
        }
        next += (int) gap;
        reader.read(next++, in.readFloat());
      }
    } catch (IOException e) {
      throw BadUpdate.misshapen("it ends in the middle of a value");
    }
  }

  private int count(int size) {
    return (int) Math.min(size, Math.max(1, Math.round(fraction * size)));
  }

  private float limit() {
    return clip == 0 ? Update.LARGEST : clip;
  }

  @Override
  public String describe() {
    return "top-"
        + BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
        + "%";
  }
}
