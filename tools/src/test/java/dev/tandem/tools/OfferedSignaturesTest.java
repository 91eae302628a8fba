package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** What users compile against stays for good, so the list only grows. */
class OfferedSignaturesTest {
  private static final Path LIST = Path.of("src/test/resources/offered-signatures.txt");

  @Test
  void noSignatureDisappearsOrChanges() throws IOException {
    Set<String> gone = new TreeSet<>(Files.readAllLines(LIST));
    gone.removeAll(signatures());
    assertThat(gone).as("Users' code may need these. Bring them back").isEmpty();
  }

  @Test
  void nothingIsOfferedByAccident() throws IOException {
    Set<String> added = signatures();
    added.removeAll(Files.readAllLines(LIST));
    assertThat(added)
        .withFailMessage(
            "Hide these, or offer them for good by adding them to %s:%n%s%n",
            LIST, String.join("\n", added))
        .isEmpty();
  }

  private static Set<String> signatures() {
    Set<String> lines = new TreeSet<>();
    for (JavaClass offered : Product.offeredTypes()) {
      Class<?> type = offered.reflect();
      String name = type.getName() + ": ";
      lines.add(name + Modifier.toString(type.getModifiers()));
      if (type.getSuperclass() != null && type.getSuperclass() != Object.class) {
        lines.add(name + "extends " + type.getSuperclass().getName());
      }
      List.of(type.getGenericInterfaces())
          .forEach(parent -> lines.add(name + "implements " + parent.getTypeName()));
      for (JavaMember member : Product.offeredMembers(offered)) {
        lines.add(name + describe(member.reflect()).replace(type.getName() + ".", ""));
      }
    }
    return lines;
  }

  private static String describe(Member member) {
    return member instanceof Executable call
        ? call.toGenericString()
        : ((Field) member).toGenericString();
  }
}
