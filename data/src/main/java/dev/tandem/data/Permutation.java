package dev.tandem.data;

/**
 * A seeded order of the numbers below a size, which takes no memory and can be entered anywhere. It
 * is a Feistel network that walks on until it lands in range. Not for secrets.
 */
public final class Permutation {
  private static final int ROUNDS = 6;
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  private final long size;
  private final long seed;
  private final int halfBits;

  public Permutation(long size, long seed) {
    this.size = size;
    this.seed = seed;
    this.halfBits = (Long.SIZE - Long.numberOfLeadingZeros(size) + 1) / 2;
  }

  /** One seed from several numbers, which changes with each of them and with their order. */
  public static long seed(long... parts) {
    long seed = 0;
    for (long part : parts) {
      seed = mix(seed + GOLDEN + mix(part));
    }
    return seed;
  }

  public long at(long position) {
    long mask = (1L << halfBits) - 1;
    long value = position;
    do {
      long left = value >>> halfBits;
      long right = value & mask;
      for (int round = 1; round <= ROUNDS; round++) {
        long next = left ^ (mix(seed + round * GOLDEN + right) & mask);
        left = right;
        right = next;
      }
      value = (left << halfBits) | right;
    } while (value >= size);
    return value;
  }

  /** The finaliser of SplitMix64. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
