package dev.tandem.bridge;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Loopback ports that stay free until a test listens on them, and between two runs of a process.
 *
 * <p>A port from {@code new ServerSocket(0)} may go to any other socket as soon as it is closed.
 * These lie below the range that the system hands out. Test JVMs that run side by side keep apart
 * by locking, for as long as they live, each port's byte of one file.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_768;
  private static final List<FileLock> held = new ArrayList<>();
  private static FileChannel claims;
  private static int next = FIRST;

  private Ports() {}

  public static synchronized int free() {
    try {
      if (claims == null) {
        String name = "tandem-test-ports-" + System.getProperty("user.name");
        claims =
            FileChannel.open(Path.of(System.getProperty("java.io.tmpdir"), name), CREATE, WRITE);
      }
      while (next < END) {
        int port = next++;
        FileLock claim = claims.tryLock(port, 1, false);
        if (claim != null && isUnused(port)) {
          held.add(claim);
          return port;
        }
      }
      throw new IllegalStateException("No port is left below " + END);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isUnused(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (BindException taken) {
      return false;
    }
  }
}
