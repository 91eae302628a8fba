package dev.tandem.tools.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The command was called wrongly. The message names the flag, and on a second line the way out. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  /** Returns the value of a flag that must be given. */
  @CanIgnoreReturnValue
  public static <T> T required(String flag, @Nullable T value, String wayOut) {
    if (value == null) {
      throw new UsageException(flag + " is missing.\n" + wayOut);
    }
    return value;
  }

  /** Passes a flag that is not given. */
  public static void requireRange(String flag, @Nullable Number value, long least, long most) {
    if (value != null && (value.longValue() < least || value.longValue() > most)) {
      throw new UsageException(
          String.format(
              Locale.ROOT, "%s must be from %,d to %,d, not %s.", flag, least, most, value));
    }
  }

  /** Passes a flag that is not given. */
  public static void requireShare(String flag, @Nullable Double value) {
    if (value != null && !(value > 0 && value < 1)) {
      throw new UsageException(flag + " must be above 0 and below 1, not " + value + ".");
    }
  }

  /** Builds settings whose own check, if it refuses them, names the flag at fault. */
  public static <T> T checked(Supplier<T> building) {
    try {
      return building.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }
}
