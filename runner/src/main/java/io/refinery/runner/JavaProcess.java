package io.refinery.runner;

import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What it takes to start another JVM with the classes of this one. */
public final class JavaProcess {
  private JavaProcess() {}

  public static String launcher() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Quarkus starts from a jar that loads the others by itself. */
  public static String classPath() {
    String own = System.getProperty("java.class.path");
    if (!own.endsWith("quarkus-run.jar")) {
      return own;
    }
    return Stream.of("app", "lib/main", "lib/boot")
        .map(jars -> Path.of(own).resolveSibling(jars) + File.separator + "*")
        .collect(Collectors.joining(File.pathSeparator));
  }
}
