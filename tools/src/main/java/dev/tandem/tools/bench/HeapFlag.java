package dev.tandem.tools.bench;

import dev.tandem.tools.cli.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The heap of the processes that a benchmark starts. */
final class HeapFlag {
  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      description = "Each party's heap, such as 256m or 4g (default: that of any other run).")
  @Nullable String heap;

  List<String> jvmOptions() {
    if (heap != null && !heap.matches("[1-9][0-9]{0,5}[mMgG]")) {
      throw new UsageException("--heap: \"" + heap + "\" is not a size such as 256m or 4g.");
    }
    return heap == null ? List.of() : List.of("-Xmx" + heap);
  }
}
