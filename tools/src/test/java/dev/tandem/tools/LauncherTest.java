package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.tools.Processes.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs both real scripts in a small checkout, with stand-ins for Maven and Java. */
class LauncherTest {
  private static final String MAVEN =
      """
      echo build >>builds.txt
      if [ -e tools/src/main/broken ]; then echo '[ERROR] no good'; exit 1; fi
      sleep 0.3
      mkdir -p tools/target/tandem-1
      cp -R tools/src/main/dist tools/target/tandem-1/tandem-1
      """;
  private static final String JAVA =
      """
      printf '%s\\n' "$@"
      case $* in *linger) echo lingering >&2; exec sleep 600 ;; esac
      """;

  @TempDir Path folder;
  private Path root;
  private Processes processes;

  @BeforeEach
  void makeCheckout() throws IOException {
    processes = new Processes(folder);
    root = Files.createDirectories(folder.resolve("a checkout/.mvn")).getParent();
    for (String file :
        List.of(
            "tandem",
            "pom.xml",
            "tools/pom.xml",
            "tools/src/main/dist/bin/tandem",
            "tools/src/main/dist/lib/find-java.sh")) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.copy(Path.of("..", file), root.resolve(file));
    }
    Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/tandem"));
    script("a jdk/bin/mvn", MAVEN);
    script("a jdk/bin/java", JAVA);
    script("a jdk/bin/javac", "");
    setJavaVersion("17.0.1");
  }

  @AfterEach
  void close() {
    processes.close();
  }

  private void script(String name, String body) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private void setJavaVersion(String version) throws IOException {
    Files.writeString(folder.resolve("a jdk/release"), "JAVA_VERSION=\"" + version + "\"\n");
  }

  private Running launch(String options, String... args) {
    Map<String, String> environment =
        Map.of(
            "JAVA_HOME",
            folder.resolve("a jdk").toString(),
            "PATH",
            folder.resolve("a jdk/bin") + ":" + System.getenv("PATH"),
            "TANDEM_OPTS",
            options);
    return processes.startProgram(folder.resolve("link"), environment, List.of(args));
  }

  private int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds.txt")).size();
  }

  private static Path libraries(Running jvm) {
    String classPath = jvm.stdout().lines().filter(l -> l.endsWith("/*")).findFirst().orElseThrow();
    return Path.of(classPath).getParent();
  }

  @Test
  void twoLaunchersAtOnceBuildOnceAndPassTheirArgumentsOn() throws IOException {
    Running first = launch("", "a b", "*");
    Running second = launch("", "");
    assertThat(first.assertExit(0).stdout()).endsWith("Main\na b\n*\n").doesNotContain("Building");
    assertThat(second.assertExit(0).stdout()).endsWith("Main\n\n");
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void aChangedSourceIsRebuiltAndTheOldBuildStaysWhileItIsInUse() throws IOException {
    Running old = launch("", "linger").awaitLog("lingering");
    Path source = Files.writeString(root.resolve("tools/src/main/New.java"), "");
    assertThat(libraries(launch("").assertExit(0))).isNotEqualTo(libraries(old));
    assertThat(libraries(old)).exists();

    old.kill();
    Files.delete(source);
    launch("").assertExit(0);
    assertThat(builds()).isEqualTo(3);
    assertThat(libraries(old)).doesNotExist();
  }

  @Test
  void aFailedBuildShowsMavensErrorsAndDoesNotRunTheOldOne() throws IOException {
    launch("").assertExit(0);
    Files.writeString(root.resolve("tools/src/main/broken"), "");
    Running failed = launch("").assertExit(2);
    assertThat(failed.stderr()).contains("no good", "The build failed");
    assertThat(failed.stdout()).isEmpty();
  }

  @Test
  void usersOptionsComeLastAndMayPickTheCollector() {
    assertThat(launch("-XX:MaxRAMPercentage=5").assertExit(0).stdout().lines())
        .containsSubsequence("-XX:+UseParallelGC", "-XX:MaxRAMPercentage=5", "-cp");
    assertThat(launch("-Xmx1g -XX:+UseG1GC").assertExit(0).stdout().lines())
        .contains("-Xmx1g", "-XX:+UseG1GC")
        .doesNotContain("-XX:+UseParallelGC");
  }

  @Test
  void refusesAJavaThatIsTooOldOrAbsent() throws IOException {
    setJavaVersion("1.8.0_392");
    assertThat(launch("").assertExit(2).stderr()).contains("is Java 8", "needs 17");
    Files.delete(folder.resolve("a jdk/bin/java"));
    assertThat(launch("").assertExit(2).stderr()).contains("JAVA_HOME", "no bin/java");
  }
}
