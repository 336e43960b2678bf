package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.expression.FunctionCatalogue;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plugin.Declarations;
import io.refinery.engine.step.Catalogue;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The jars that add steps, functions and meanings. They are trusted as Refinery's own code is. */
public final class Plugins {
  public static final String VARIABLE = "REFINERY_PLUGINS";

  private Plugins() {}

  /** The folder that the variable names, or else {@code plugins} where Refinery is installed. */
  public static Path folder() {
    String named = System.getenv().getOrDefault(VARIABLE, "");
    return (named.isBlank()
            ? Path.of(System.getProperty("refinery.home", ""), "plugins")
            : Path.of(named))
        .toAbsolutePath();
  }

  /** Comes first in a process. A jar that cannot be used is a {@link DataRefusal}. */
  public static void load() {
    Path folder = folder();
    if (!Files.isDirectory(folder)) {
      return;
    }
    List<URL> jars = new ArrayList<>();
    Path reading = folder;
    try (Stream<Path> files = Files.list(folder)) {
      for (Path jar : files.filter(Plugins::isJar).sorted().toList()) {
        reading = jar;
        new JarFile(jar.toFile()).close();
        jars.add(jar.toUri().toURL());
      }
    } catch (IOException e) {
      throw new DataRefusal(reading + " cannot be read for plugins: " + DataFailure.explain(e));
    }
    if (!jars.isEmpty()) {
      include(folder, jars);
    }
  }

  private static boolean isJar(Path file) {
    return String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.jar");
  }

  /** All declarations are read now, so that a faulty one stops the start and not some flow. */
  private static void include(Path folder, List<URL> jars) {
    Declarations.include(
        new URLClassLoader(jars.toArray(URL[]::new), Plugins.class.getClassLoader()));
    try {
      Catalogue.entries().forEach(Catalogue.Entry::parameters);
      var unusedFunctions = FunctionCatalogue.entries();
      var unusedMeanings = Meanings.declarations();
    } catch (LinkageError | RuntimeException fault) {
      Throwable cause = fault.getCause() == null ? fault : fault.getCause();
      throw new DataRefusal(
          "the plugins in %s cannot be used: %s; mend or remove the jar"
              .formatted(
                  folder, cause instanceof IllegalStateException ? cause.getMessage() : cause));
    }
  }
}
