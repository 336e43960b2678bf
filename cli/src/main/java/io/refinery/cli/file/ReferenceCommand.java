package io.refinery.cli.file;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.reference.ReferencePages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code refinery reference}. */
@Command(
    name = "reference",
    description = "Writes the reference of flows, steps, functions and meanings into a folder.")
public final class ReferenceCommand implements Runnable {
  @Parameters(paramLabel = "FOLDER")
  private Path folder = Path.of("");

  @Override
  public void run() {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, String> page : ReferencePages.build().entrySet()) {
        Files.writeString(folder.resolve(page.getKey()), page.getValue());
      }
    } catch (IOException e) {
      throw CommandFailure.failed(folder + " cannot be written: " + DataFailure.explain(e));
    }
  }
}
