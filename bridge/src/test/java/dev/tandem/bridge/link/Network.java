package dev.tandem.bridge.link;

import com.google.protobuf.ByteString;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.proto.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.ResourceBundle;

/** Protocols joined by queues, under a fake clock. A seed decides what happens next. */
final class Network {
  static final Capacity SMALL = new Capacity(8 << 10, 1 << 20, 1 << 20);

  final Random random;
  final List<Node> nodes = new ArrayList<>();
  final List<End> ends = new ArrayList<>();
  long now;

  Network(long seed) {
    random = new Random(seed);
  }

  Node add(BridgeSettings.Builder settings) {
    Node node = new Node(settings.build());
    nodes.add(node);
    return node;
  }

  /** Does one thing that can be done without time passing, if there is any. */
  boolean step() {
    int count = nodes.size() + ends.size();
    int first = random.nextInt(count);
    for (int i = 0; i < count; i++) {
      int index = (first + i) % count;
      if (index < nodes.size() ? nodes.get(index).act() : ends.get(index - nodes.size()).take()) {
        return true;
      }
    }
    return false;
  }

  void tick() {
    now += Link.TICK_MILLIS;
    ends.removeIf(end -> end.closed);
    for (Node node : nodes) {
      node.protocol.tick();
      node.dial();
    }
  }

  /** Lets time pass on a network with no delay. */
  void run(long millis) {
    for (long end = now + millis; now < end; ) {
      tick();
      while (step()) {}
    }
  }

  void kill(Node node) {
    nodes.remove(node);
    ends.stream().filter(end -> end.node == node).forEach(End::cut);
  }

  final class Node implements System.Logger {
    final Protocol protocol;
    final List<String> log = new ArrayList<>();
    Node dials;
    private End dialled;

    Node(BridgeSettings settings) {
      byte[] id = new byte[Handshake.ID_BYTES];
      random.nextBytes(id);
      protocol =
          new Protocol(LinkSettings.of(settings), ByteString.copyFrom(id), SMALL, () -> now, this);
    }

    private boolean act() {
      Action action = protocol.poll();
      if (action != null) {
        action.run();
      }
      return action != null;
    }

    private void dial() {
      if (nodes.contains(dials)
          && protocol.wantsConnection()
          && (dialled == null || dialled.closed)) {
        dialled = new End(this);
        End accepted = new End(dials);
        dialled.far = accepted;
        accepted.far = dialled;
        ends.add(dialled);
        ends.add(accepted);
        dials.protocol.pairing.opened(accepted, false);
        protocol.pairing.opened(dialled, true);
      }
    }

    @Override
    public String getName() {
      return "node";
    }

    @Override
    public boolean isLoggable(Level level) {
      return true;
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
      log.add(message);
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String message, Object... arguments) {
      log.add(message);
    }
  }

  final class End implements Wire {
    private final Node node;
    private final Deque<Frame> arriving = new ArrayDeque<>();
    private End far;
    private boolean ending;
    private boolean stalled;
    private boolean closed;

    End(Node node) {
      this.node = node;
    }

    private boolean take() {
      if (closed || (arriving.isEmpty() && !ending)) {
        return false;
      }
      if (arriving.isEmpty()) {
        closed = true;
        node.protocol.closed(this, "broken");
      } else {
        node.protocol.received(this, arriving.remove());
      }
      return true;
    }

    @Override
    public void write(Frame frame) {
      if (!stalled && !far.ending) {
        far.arriving.add(frame);
      }
    }

    @Override
    public boolean isFull() {
      return far.arriving.size() >= 4;
    }

    @Override
    public void finish() {
      ending = true;
      far.ending |= !stalled;
    }

    /** Loses some of what is in flight each way. */
    @Override
    public void cut() {
      finish();
      loseTail();
      far.loseTail();
    }

    /** Like a cut that neither end is told of. */
    void stall() {
      stalled = true;
      far.stalled = true;
      loseTail();
      far.loseTail();
    }

    private void loseTail() {
      // Nothing may follow the gap.
      for (int keep = random.nextInt(arriving.size() + 1); arriving.size() > keep; ) {
        arriving.removeLast();
      }
    }

    @Override
    public String remote() {
      return "elsewhere";
    }
  }
}
