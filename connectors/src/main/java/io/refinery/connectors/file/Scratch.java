package io.refinery.connectors.file;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Room on disk that is given back when it is closed, or however the process ends. */
public final class Scratch {
  public static final String FOLDER_VARIABLE = "REFINERY_SPILL_DIR";

  private Scratch() {}

  public static Path folder() {
    String named = System.getenv(FOLDER_VARIABLE);
    return Path.of(named == null || named.isEmpty() ? System.getProperty("java.io.tmpdir") : named);
  }

  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile(folder(), "refinery-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
  }
}
