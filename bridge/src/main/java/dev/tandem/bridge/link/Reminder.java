package dev.tandem.bridge.link;

import java.time.Duration;
import java.util.function.Supplier;

/** Paces the log lines of a wait: the first after 5 s, and then twice a minute. For one thread. */
public final class Reminder {
  private static final System.Logger LOG = System.getLogger(Reminder.class.getName());
  private static final long FIRST_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long LATER_NANOS = Duration.ofSeconds(30).toNanos();

  private long began = System.nanoTime();
  private long dueAt = began + FIRST_NANOS;

  /** Milliseconds since the wait began. */
  public long waited() {
    return (System.nanoTime() - began) / 1_000_000;
  }

  /** True once for each line. */
  public boolean isDue() {
    long now = System.nanoTime();
    if (now - dueAt < 0) {
      return false;
    }
    dueAt = now + LATER_NANOS;
    return true;
  }

  /** Says what the wait is for, if a line is due. */
  public void remind(Supplier<String> what) {
    if (isDue()) {
      LOG.log(
          System.Logger.Level.INFO,
          "Waiting for " + what.get() + " (" + waited() / 1000 + " s so far).");
    }
  }

  /** Begins another wait. */
  public void reset() {
    began = System.nanoTime();
    dueAt = began + FIRST_NANOS;
  }
}
