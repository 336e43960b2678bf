package io.refinery.connectors.file;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Room on disk that is given back when it is closed, or however the process ends. */
public final class Scratch {
  private Scratch() {}

  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("refinery-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
  }
}
