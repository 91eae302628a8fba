package dev.tandem.trainer.input;

import dev.tandem.data.Permutation;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Goes through a block's rows in batches, from any offset, in an order that both parties share. */
public final class RowOrder {
  private final int rows;
  private final @Nullable Permutation shuffle;
  private final IntPredicate wanted;
  private int offset;

  /** Without a {@code shuffle}, rows come as they are in the file. */
  public RowOrder(int rows, @Nullable Permutation shuffle, IntPredicate wanted, int offset) {
    this.rows = rows;
    this.shuffle = shuffle;
    this.wanted = wanted;
    this.offset = offset;
    skipUnwanted();
  }

  /** How many places of the order are behind. */
  public int offset() {
    return offset;
  }

  public boolean isDone() {
    return offset == rows;
  }

  /** A full batch, or the last one, which may be shorter. */
  public int[] next(int batchSize) {
    int[] batch = new int[Math.min(batchSize, rows - offset)];
    int count = 0;
    while (count < batch.length && !isDone()) {
      int row = rowAt(offset++);
      if (wanted.test(row)) {
        batch[count++] = row;
      }
    }
    skipUnwanted();
    return count == batch.length ? batch : Arrays.copyOf(batch, count);
  }

  private void skipUnwanted() {
    while (!isDone() && !wanted.test(rowAt(offset))) {
      offset++;
    }
  }

  private int rowAt(int place) {
    return shuffle == null ? place : (int) shuffle.at(place);
  }
}
