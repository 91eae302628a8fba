package dev.tandem.join;

import dev.tandem.data.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Sends each of a table's rows to the common blocks or to the rest, as the verdicts come in. */
final class Sieve {
  private final SortedTable table;
  private final Parts common;
  private final @Nullable Parts rest;
  private final MessageDigest commonIds = Sha256.start();
  private long unmatched;

  Sieve(SortedTable table, Parts common, @Nullable Parts rest) {
    this.table = table;
    this.common = common;
    this.rest = rest;
  }

  /** Takes the verdict on the next row that is not left out. */
  void decide(boolean isCommon) {
    Row row = nextJoined();
    if (row == null) {
      throw new IllegalStateException("There are more verdicts than rows.");
    }
    if (isCommon) {
      common.add(row);
      commonIds.update(row.digest());
    } else {
      unmatched++;
      setAside(row);
    }
  }

  /** Publishes the last blocks, and returns a digest of the common ids and their count. */
  byte[] finish() {
    if (nextJoined() != null) {
      throw new IllegalStateException("There are more rows than verdicts.");
    }
    common.finishBlock();
    if (rest != null) {
      rest.finishBlock();
    }
    return commonIds.digest(ByteBuffer.allocate(Long.BYTES).putLong(common.rows()).array());
  }

  long unmatched() {
    return unmatched;
  }

  private @Nullable Row nextJoined() {
    Row row = table.nextRow();
    for (; row != null && row.isLeftOut(); row = table.nextRow()) {
      setAside(row);
    }
    return row;
  }

  private void setAside(Row row) {
    if (rest != null) {
      rest.add(row);
    }
  }
}
