package dev.tandem.bridge;

/** A Bridge could not be made, or has failed for good. The message is written for users. */
public final class BridgeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What went wrong. */
  public enum Kind {
    /** No peer turned up within the connect timeout. Retryable. */
    UNREACHABLE,
    /** The peer was silent for the peer timeout, or was restarted. Retryable. */
    PEER_LOST,
    /** The peer aborted. Retryable unless its {@link Failure} says otherwise. */
    PEER_FAILED,
    /** This party aborted, closed the Bridge or was interrupted. Retryable as at the peer. */
    ABORTED,
    /** The listener turned this party away, or TLS failed. */
    REFUSED,
    /** The parties disagree on roles, command, settings or data. */
    MISMATCH,
    /** The peer sent what it should not have, or left out what it should have sent. */
    PROTOCOL,
    /** Each party waits for the other. */
    DEADLOCK,
    /** A value does not fit in the receiver's heap. */
    LIMIT,
    /** The local address is in use or is not this machine's, or callers could not be told apart. */
    CANNOT_LISTEN
  }

  private final Kind kind;
  private final boolean retryable;

  public BridgeException(Kind kind, String message) {
    this(
        kind,
        message,
        switch (kind) {
          case UNREACHABLE, PEER_LOST, PEER_FAILED, ABORTED -> true;
          case REFUSED, MISMATCH, PROTOCOL, DEADLOCK, LIMIT, CANNOT_LISTEN -> false;
        });
  }

  public BridgeException(Kind kind, String message, boolean retryable) {
    super(message);
    this.kind = kind;
    this.retryable = retryable;
  }

  public Kind kind() {
    return kind;
  }

  /** Whether running the same job again may help. */
  public boolean isRetryable() {
    return retryable;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
