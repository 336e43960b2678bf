package io.refinery.testing;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Skips a test that needs what this machine lacks. Under {@code CI=true} it fails instead. */
public final class Needs {
  /** In each module. The script {@code verify} ends by showing its lines. */
  private static final Path SKIPPED = Path.of("target", "skipped.txt");

  private Needs() {}

  public static void that(boolean isThere, String what) {
    if (isThere) {
      return;
    }
    if ("true".equals(System.getenv("CI"))) {
      throw new IllegalStateException("this test needs " + what);
    }
    try {
      Files.writeString(SKIPPED, what + "\t" + testClass() + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    abort("this test needs " + what);
  }

  public static void program(String name, String debianPackage) {
    that(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
        name + " (" + debianPackage + ")");
  }

  private static String testClass() {
    return Stream.of(Thread.currentThread().getStackTrace())
        .map(StackTraceElement::getClassName)
        .filter(name -> name.startsWith("io.refinery."))
        .reduce((inner, outer) -> outer)
        .orElseThrow()
        .replaceFirst(".*\\.", "");
  }
}
