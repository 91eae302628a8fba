package dev.tandem.data;

/** A full disk or an I/O fault: retrying may help. */
public class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StorageException(String message) {
    super(message);
  }

  public StorageException(String message, Throwable cause) {
    super(message, cause);
  }

  public static StorageException ofReading(String path, Throwable cause) {
    return new StorageException("Cannot read " + path + ": " + cause.getMessage() + ".", cause);
  }
}
