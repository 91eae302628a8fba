package dev.tandem.tools;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The compiled classes of all modules, without tests. Of the generated ones, only the small
 * interfaces.
 */
final class Product {
  static final Set<String> OFFERED_PACKAGES = Set.of("dev.tandem.bridge", "dev.tandem.trainer");

  private static final Pattern LEFT_OUT =
      Pattern.compile(
          ".*(test-classes/|-tests\\.jar|/dev/tandem/proto/(?!.*(package-info|OrBuilder)\\.class)).*");

  static final JavaClasses CLASSES = read();

  private Product() {}

  static List<JavaClass> offeredTypes() {
    return CLASSES.stream()
        .filter(type -> OFFERED_PACKAGES.contains(type.getPackageName()) && isVisible(type))
        .toList();
  }

  static List<JavaMember> offeredMembers(JavaClass type) {
    return type.getMembers().stream().filter(member -> isVisible(member.getModifiers())).toList();
  }

  private static boolean isVisible(JavaClass type) {
    return isVisible(type.getModifiers())
        && type.getEnclosingClass().map(Product::isVisible).orElse(true);
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return !modifiers.contains(JavaModifier.SYNTHETIC)
        && (modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED));
  }

  private static JavaClasses read() {
    // The rules need only the names of libraries' classes, and reading those takes long.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    try {
      // Importing by package would open every library's jar.
      return new ClassFileImporter()
          .withImportOption(location -> !location.matches(LEFT_OUT))
          .importUrls(Collections.list(Product.class.getClassLoader().getResources("dev/tandem")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
