package io.refinery.runner;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.refinery.contracts.DataFailure;
import io.refinery.engine.dataset.Pages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps a large dataset off the heap, in mapped files that the system pages in as they are used.
 * The files lose their names at once, so nothing is left behind however the process ends.
 */
public record DiskPages(Path folder) implements Pages {
  private static final int LARGEST_ON_HEAP = 1 << 20;

  @Override
  public ByteBuffer allocate(int bytes) {
    if (bytes <= LARGEST_ON_HEAP) {
      return ByteBuffer.allocate(bytes);
    }
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile(Files.createDirectories(folder), "refinery-index", null),
            READ,
            WRITE,
            DELETE_ON_CLOSE)) {
      // A full disk is an exception here, but a crash if it is first met through the mapping.
      ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
      while (file.position() < bytes) {
        file.write(zeros.clear());
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    } catch (IOException e) {
      throw new DataFailure("a dataset's index cannot be kept in " + folder, e);
    }
  }
}
