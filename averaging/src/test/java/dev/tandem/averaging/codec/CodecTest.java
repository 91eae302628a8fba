package dev.tandem.averaging.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tandem.proto.averaging.Miss;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CodecTest {
  private static final List<Codec> ALL =
      List.of(
          new Dense(),
          new Quantized(1),
          new Quantized(2),
          new Quantized(5),
          new Quantized(16),
          new TopK(0.1, 0),
          new TopK(0.001, 0),
          new TopK(1, 0.5f));

  private final Random random = new Random(1);

  @Test
  void uploadsShrinkAsPromised() {
    float[] values = normal(100_000);
    double dense = new Dense().encode(values).length;
    assertThat(dense / new Quantized(8).encode(values).length).isGreaterThan(3.9);
    assertThat(dense / new Quantized(4).encode(values).length).isGreaterThan(7.8);
    assertThat(dense / new TopK(0.1, 0).encode(values).length).isGreaterThan(7.9);
  }

  @Test
  void everyCodecDropsLessThanItWasGivenAtAnySize() {
    for (Codec codec : ALL) {
      for (int size : new int[] {1, 7, 512, 513, 3_000}) {
        float[] values = normal(size);
        byte[] bytes = codec.encode(values);
        assertThat((long) bytes.length).isLessThanOrEqualTo(codec.maxBytes(size));
        assertThat(distance(values, decoded(codec, bytes, size)))
            .as(codec.describe())
            .isLessThan(distance(values, new double[size]));
        assertThat(decoded(codec, codec.encode(new float[size]), size)).containsOnly(0.0);
      }
    }
  }

  @Test
  void eachFurtherBitAboutHalvesTheError() {
    float[] values = normal(2_000);
    for (int bits = 4; bits <= 16; bits++) {
      Codec codec = new Quantized(bits);
      double error = distance(values, decoded(codec, codec.encode(values), values.length));
      assertThat(error / Math.sqrt(values.length) * (1 << bits)).isBetween(1.2, 3.0);
    }
  }

  @Test
  void topKSendsTheLargestClippedAndBreaksTiesByPlace() {
    Codec codec = new TopK(0.5, 4);
    byte[] bytes = codec.encode(new float[] {1, -9, 2, -2, 0, 3});
    assertThat(decoded(codec, bytes, 6)).containsExactly(0, -4, 2, 0, 0, 3);
    refused(new TopK(0.5, 3), bytes, 6, Miss.MISS_MISSHAPEN);
    refused(new TopK(0.3, 4), bytes, 6, Miss.MISS_MISSHAPEN);
    refused(codec, bytes, 5, Miss.MISS_MISSHAPEN);
  }

  @Test
  void whatIsDroppedArrivesInLaterRounds() {
    float[] step = normal(600);
    for (Codec codec : List.of(new Quantized(2), new Quantized(4), new TopK(0.1, 0))) {
      Residual residual = new Residual(step.length);
      double[] received = new double[step.length];
      for (int round = 0; round < 400; round++) {
        byte[] bytes = residual.propose(codec, new float[step.length], step);
        codec.decode(bytes, step.length).addTo(received, 1 / 400.0);
        residual.accept(round + 1);
      }
      for (int i = 0; i < step.length; i++) {
        assertThat(received[i]).isCloseTo(step[i], within(0.03));
      }
    }
  }

  @Test
  void theResidualAdvancesOnlyWithAnUpdateThatCounts() {
    Codec codec = new TopK(0.1, 0);
    float[] start = new float[100];
    float[] end = normal(100);
    Residual residual = new Residual(100);
    byte[] first = residual.propose(codec, start, end);
    assertThat(residual.propose(codec, start, end)).isEqualTo(first);
    residual.accept(1);
    assertThat(residual.propose(codec, start, end)).isNotEqualTo(first);
    residual.rollBackTo(0);
    assertThat(residual.propose(codec, start, end)).isEqualTo(first);
  }

  @Test
  void oneLostUpdateIsUndoneAndMoreClearTheResidual() {
    Codec codec = new TopK(0.1, 0);
    float[] start = new float[100];
    float[] end = normal(100);
    Residual residual = new Residual(100);
    byte[][] sent = new byte[3][];
    for (int round = 1; round <= 3; round++) {
      sent[round - 1] = residual.propose(codec, start, end);
      residual.accept(round);
    }
    residual.rollBackTo(2);
    assertThat(residual.propose(codec, start, end)).isEqualTo(sent[2]);
    residual.accept(3);
    residual.rollBackTo(1);
    assertThat(residual.propose(codec, start, end)).isEqualTo(sent[0]);
  }

  @Test
  void aModestStepCannotCarryAnAbsurdValue() {
    Codec codec = new Quantized(16);
    refused(codec, codec.encode(new float[] {1e12f}), 1, Miss.MISS_NOT_FINITE);
  }

  @Test
  void damagedBytesAreRefusedOrHarmless() {
    for (Codec codec : ALL) {
      byte[] good = codec.encode(normal(700));
      refused(codec, Arrays.copyOf(good, good.length - 1), 700, Miss.MISS_MISSHAPEN);
      for (int trial = 0; trial < 300; trial++) {
        byte[] bytes = good.clone();
        bytes[random.nextInt(Math.min(bytes.length, 20))] = (byte) random.nextInt();
        try {
          assertThat(Arrays.stream(decoded(codec, bytes, 700)).allMatch(Double::isFinite)).isTrue();
        } catch (BadUpdate refusal) {
          assertThat(refusal.miss()).isIn(Miss.MISS_MISSHAPEN, Miss.MISS_NOT_FINITE);
        }
      }
    }
    byte[] nan = new Dense().encode(new float[] {Float.NaN});
    refused(new Dense(), nan, 1, Miss.MISS_NOT_FINITE);
    refused(new Quantized(8), Arrays.copyOf(nan, 5), 1, Miss.MISS_NOT_FINITE);
    refused(new TopK(1, 0), new byte[] {0, 0, 0, nan[2], nan[3]}, 1, Miss.MISS_NOT_FINITE);
  }

  @Test
  void bitsCycleFromLowToHigh() {
    CodecPlan plan = CodecPlan.quantized(3, 5);
    assertThat(IntStream.rangeClosed(1, 5).map(round -> plan.of(round).getBits()))
        .containsExactly(3, 4, 5, 3, 4);
    assertThatThrownBy(() -> CodecPlan.quantized(5, 3)).hasMessageContaining("Write 3:5");
    assertThatThrownBy(() -> CodecPlan.quantized(0, 3)).hasMessageContaining("--codec-bits");
  }

  private static void refused(Codec codec, byte[] bytes, int size, Miss miss) {
    assertThatThrownBy(() -> codec.decode(bytes, size))
        .isInstanceOfSatisfying(BadUpdate.class, bad -> assertThat(bad.miss()).isEqualTo(miss));
  }

  private static double[] decoded(Codec codec, byte[] bytes, int size) {
    double[] sum = new double[size];
    codec.decode(bytes, size).addTo(sum, 1);
    return sum;
  }

  private static double distance(float[] values, double[] others) {
    return Math.sqrt(
        IntStream.range(0, values.length)
            .mapToDouble(i -> Math.pow(values[i] - others[i], 2))
            .sum());
  }

  private float[] normal(int size) {
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }
}
