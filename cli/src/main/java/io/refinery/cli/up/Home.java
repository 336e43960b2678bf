package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import java.io.IOException;
import java.nio.file.Path;

/** The folder that holds Refinery's own files, which the launcher names. */
public final class Home {
  private Home() {}

  public static Path file(String path) {
    Path file = Path.of(System.getProperty("refinery.home", ""), path);
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw CommandFailure.failed(
          file + " is missing; start Refinery with ./refinery, which builds it");
    }
  }
}
