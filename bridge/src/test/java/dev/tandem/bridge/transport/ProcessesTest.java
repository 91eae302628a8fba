package dev.tandem.bridge.transport;

import static dev.tandem.bridge.Parties.follower;
import static dev.tandem.bridge.Parties.leader;
import static dev.tandem.bridge.Parties.loopback;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.Ports;
import dev.tandem.bridge.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parties in JVMs of their own, each with a 256 MB heap. */
@Tag("full")
class ProcessesTest {
  private static final int BLOCK = 1 << 17;
  private static final int BLOCKS = (1 << 30) / BLOCK;

  @TempDir Path folder;
  private final String address = loopback(Ports.free());
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void stopProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  void aGibibyteCrossesToASlowReader() throws Exception {
    Process reader = launch("read");
    Process writer = launch("write");
    assertThat(reader.waitFor(3, TimeUnit.MINUTES) && writer.waitFor(1, TimeUnit.MINUTES)).isTrue();
    assertThat(reader.exitValue()).as(Files.readString(folder.resolve("read"))).isZero();
    assertThat(writer.exitValue()).as(Files.readString(folder.resolve("write"))).isZero();
  }

  private Process launch(String part) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Party.class.getName(),
                part,
                address)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(part).toFile())
            .start();
    processes.add(process);
    return process;
  }

  static final class Party {
    public static void main(String[] arguments) throws Exception {
      String part = arguments[0];
      var settings =
          part.equals("read")
              ? leader().localAddress(arguments[1])
              : follower().peerAddress(arguments[1]);
      try (Bridge bridge = Bridge.connect(settings.build())) {
        bridge.start();
        if (part.equals("read")) {
          read(bridge);
        } else {
          write(bridge);
        }
        bridge.terminate();
      }
    }

    private static void write(Bridge bridge) throws IOException {
      CRC32 checksum = new CRC32();
      byte[] bytes = new byte[2 * BLOCK];
      Random random = new Random(1);
      random.nextBytes(bytes);
      try (OutputStream out = bridge.sendStream("bytes")) {
        for (int i = 0; i < BLOCKS; i++) {
          int offset = random.nextInt(BLOCK);
          out.write(bytes, offset, BLOCK);
          checksum.update(bytes, offset, BLOCK);
        }
      }
      bridge.send("checksum", Tensor.of(new long[] {checksum.getValue()}));
    }

    private static void read(Bridge bridge) throws IOException, InterruptedException {
      CRC32 checksum = new CRC32();
      byte[] bytes = new byte[BLOCK];
      try (InputStream in = bridge.receiveStream("bytes")) {
        for (int i = 0; i < BLOCKS; i++) {
          if (i % (BLOCKS / 2) == 1) {
            // Long enough for an unchecked sender to overflow either heap.
            Thread.sleep(1_500);
          }
          assertThat(in.readNBytes(bytes, 0, BLOCK)).isEqualTo(BLOCK);
          checksum.update(bytes);
        }
        assertThat(in.read()).isEqualTo(-1);
      }
      assertThat(bridge.receive("checksum").toLongs()).containsExactly(checksum.getValue());
    }
  }
}
