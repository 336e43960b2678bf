package io.refinery.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs this checkout's {@code refinery} in a folder, with a heap of at most this size. */
record Launcher(Path folder, String heap, Map<String, String> variables) {
  void run(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(Path.of("refinery").toAbsolutePath().toString());
    command.command().addAll(List.of(arguments));
    command.environment().putAll(variables);
    command.environment().put("REFINERY_JAVA_OPTS", "-Xmx" + heap);
    command.environment().put("REFINERY_SPILL_DIR", folder.toString());
    int status = command.directory(folder.toFile()).inheritIO().start().waitFor();
    if (status != 0) {
      throw new IllegalStateException("refinery ended with status " + status);
    }
  }
}
