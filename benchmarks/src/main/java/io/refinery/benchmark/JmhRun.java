package io.refinery.benchmark;

import io.refinery.testing.Running;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * Generates JMH's code for the benchmarks in memory and runs it, which keeps that code out of the
 * build.
 */
public final class JmhRun {
  private static final String FOLDER = "benchmarks/src/main/java/io/refinery/benchmark/";

  private JmhRun() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String generated = Files.createDirectories(Path.of("benchmarks/target/jmh")).toString();
    String processor = "org.openjdk.jmh.generators.BenchmarkProcessor";
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-processor",
                processor,
                "-d",
                generated,
                FOLDER + "HotPaths.java",
                FOLDER + "NestedEvents.java");
    if (status == 0) {
      String classpath = generated + File.pathSeparator + System.getProperty("java.class.path");
      ProcessBuilder jmh =
          new ProcessBuilder(Running.java(), "-cp", classpath, "org.openjdk.jmh.Main");
      jmh.command().addAll(List.of(arguments));
      status = jmh.inheritIO().start().waitFor();
    }
    System.exit(status);
  }
}
