package io.refinery.sinks.file;

import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file, which only this process's user can read. */
final class PrivateTempFile implements AutoCloseable {
  private final Path path;

  PrivateTempFile(String extension) {
    try {
      path = Files.createTempFile("refinery-sink-", "." + extension);
    } catch (IOException e) {
      throw new DataFailure("the worker cannot make a temporary file", e);
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new DataFailure(path + " could not be removed", e);
    }
  }
}
