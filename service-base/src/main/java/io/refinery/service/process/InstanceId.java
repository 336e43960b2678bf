package io.refinery.service.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** An instance's name in consumer groups, which lasts as long as its data folder. */
public final class InstanceId {
  private InstanceId() {}

  public static String keptIn(Path folder) {
    try {
      Path file = Files.createDirectories(folder).resolve("instance-id");
      if (Files.notExists(file) || Files.size(file) == 0) {
        Files.writeString(file, UUID.randomUUID().toString());
      }
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new UncheckedIOException("the data folder " + folder + " cannot be written", e);
    }
  }
}
