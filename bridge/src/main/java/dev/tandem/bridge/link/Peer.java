package dev.tandem.bridge.link;

import com.google.protobuf.ByteString;
import dev.tandem.bridge.BridgeException;
import dev.tandem.bridge.BridgeException.Kind;
import java.util.BitSet;

/** Treats what the peer sends as input. */
public final class Peer {
  private Peer() {}

  public static BridgeException broke(String what) {
    return new BridgeException(
        Kind.PROTOCOL,
        "The peer broke the protocol: "
            + what.replaceFirst("\\.$", "")
            + ". Check that both parties run the same version of Tandem, and the same job.");
  }

  public static BridgeException mismatch(String message) {
    return new BridgeException(Kind.MISMATCH, message);
  }

  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw broke(otherwise);
    }
  }

  public static ByteString bitmap(BitSet bits) {
    return ByteString.copyFrom(bits.toByteArray());
  }

  /** Reads a bitmap of at most {@code length} bits. */
  public static BitSet bits(ByteString bitmap, int length) {
    require(bitmap.size() <= length / 8 + 1, "a bitmap is too long");
    BitSet bits = BitSet.valueOf(bitmap.toByteArray());
    require(bits.length() <= length, "a bitmap is too long");
    return bits;
  }
}
