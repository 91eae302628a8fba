package dev.tandem.join.psi;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeException;
import dev.tandem.bridge.link.Peer;
import dev.tandem.data.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One party's half of the intersection; the other half is the same. Each sends its digests as
 * blinded points, and returns the peer's points blinded again. Blinding commutes, so a digest that
 * both hold ends as the same point.
 *
 * <p>Three partitions are under way at a time, so that the threads have work while points travel.
 */
public final class Intersection {
  public static final int DIGEST_BYTES = 32;

  /** What both parties have agreed on. */
  public record Plan(Partitions partitions, int rank, long rows, long peerRows) {}

  /** Hears the results, on the calling thread. */
  public interface Listener {
    /** Called once for each of this party's digests, in their order. */
    void decided(boolean common);

    void blinded(long points, long total);
  }

  /** A partition on its way: {@code real} digests, then padding. */
  private record Own(int real, Blinder.Batch points) {}

  /** A partition that waits for its points to return. The i-th sent was digest order[i]. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
  private record Sent(int real, int[] order, byte[][] peerTwice) {}

  private final Bridge bridge;
  private final Plan plan;
  private final Supplier<byte @Nullable []> digests;
  private final Listener listener;
  private final int capacity;
  private final int peerCapacity;
  private final SecureRandom random = new SecureRandom();
  private byte @Nullable [] upcoming;
  private long blinded;

  /** {@code digests} yields this worker's, distinct and ascending, and then null. */
  public Intersection(
      Bridge bridge, Plan plan, Supplier<byte @Nullable []> digests, Listener listener) {
    this.bridge = bridge;
    this.plan = plan;
    this.digests = digests;
    this.listener = listener;
    capacity = plan.partitions().capacity(plan.rows());
    peerCapacity = plan.partitions().capacity(plan.peerRows());
    upcoming = digests.get();
  }

  /** The error for a peer that has sent something impossible. */
  public static BridgeException violation(String what) {
    return Peer.broke("it sent " + what);
  }

  /** Runs within an open iteration. After a failure the caller must abort the Bridge. */
  public void run(X25519 function, int threads) {
    try (Blinder blinder = new Blinder(function, threads)) {
      exchange(blinder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // The streams stay open on a failure, since closing one would tell the peer that it is whole.
  private void exchange(Blinder blinder) throws IOException {
    OutputStream onceOut = bridge.sendStream("once");
    OutputStream twiceOut = bridge.sendStream("twice");
    InputStream onceIn = bridge.receiveStream("once");
    InputStream twiceIn = bridge.receiveStream("twice");
    int first = plan.rank() * plan.partitions().perWorker();
    int end = first + plan.partitions().perWorker();
    Own next = begin(blinder, first);
    Sent previous = null;
    for (int partition = first; partition < end; partition++) {
      int real = next.real();
      byte[][] once = next.points().await(this::advance);
      if (partition + 1 < end) {
        next = begin(blinder, partition + 1);
      }
      int[] order = ascending(once);
      write(onceOut, IntStream.of(order).mapToObj(i -> once[i]).toArray(byte[][]::new));
      Blinder.Batch blinding = blinder.blind(requireAscending(read(onceIn, peerCapacity)));
      if (previous != null) {
        decide(previous, read(twiceIn, capacity));
      }
      byte[][] peerTwice = blinding.await(this::advance);
      write(twiceOut, peerTwice);
      previous = new Sent(real, order, peerTwice);
    }
    onceOut.close();
    twiceOut.close();
    if (previous != null) {
      decide(previous, read(twiceIn, capacity));
    }
    if (onceIn.read() >= 0 || twiceIn.read() >= 0) {
      throw violation("more points than its row count allows");
    }
  }

  /** Padding is random digests, which go the same way as real ones and take as long. */
  private Own begin(Blinder blinder, int partition) {
    byte[] noise = new byte[capacity * DIGEST_BYTES];
    random.nextBytes(noise);
    byte[][] inputs = new byte[capacity][];
    Arrays.setAll(inputs, i -> Arrays.copyOfRange(noise, i * DIGEST_BYTES, (i + 1) * DIGEST_BYTES));
    int real = 0;
    while (upcoming != null
        && Partitions.rangeOf(upcoming, plan.partitions().count()) == partition) {
      if (real == capacity) {
        throw new InputException(
            "The ids' SHA-256 digests crowd into one range, as if the ids were chosen by them.\n"
                + "Join a table that was not sampled or sharded by that hash.");
      }
      inputs[real++] = upcoming;
      upcoming = digests.get();
    }
    return new Own(real, blinder.hashAndBlind(inputs));
  }

  private void decide(Sent sent, byte[][] twice) {
    Arrays.sort(sent.peerTwice(), Arrays::compareUnsigned);
    boolean[] common = new boolean[capacity];
    for (int i = 0; i < capacity; i++) {
      common[sent.order()[i]] =
          Arrays.binarySearch(sent.peerTwice(), twice[i], Arrays::compareUnsigned) >= 0;
    }
    for (int i = 0; i < sent.real(); i++) {
      listener.decided(common[i]);
    }
  }

  private void advance(int points) {
    bridge.checkAlive();
    blinded += points;
    listener.blinded(blinded, (long) plan.partitions().perWorker() * (capacity + peerCapacity));
  }

  private static int[] ascending(byte[][] points) {
    return IntStream.range(0, points.length)
        .boxed()
        .sorted(Comparator.comparing(i -> points[i], Arrays::compareUnsigned))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private static byte[][] requireAscending(byte[][] points) {
    for (int i = 1; i < points.length; i++) {
      if (Arrays.compareUnsigned(points[i - 1], points[i]) >= 0) {
        throw violation("points that are repeated or out of order");
      }
    }
    return points;
  }

  private static void write(OutputStream out, byte[][] points) throws IOException {
    for (byte[] point : points) {
      out.write(point);
    }
    out.flush();
  }

  private static byte[][] read(InputStream in, int count) throws IOException {
    byte[][] points = new byte[count][X25519.BYTES];
    for (byte[] point : points) {
      if (in.readNBytes(point, 0, point.length) < point.length) {
        throw violation("fewer points than its row count calls for");
      }
      if (X25519.isZero(point) || point[point.length - 1] < 0) {
        throw violation("a point that no blinding gives");
      }
    }
    return points;
  }
}
