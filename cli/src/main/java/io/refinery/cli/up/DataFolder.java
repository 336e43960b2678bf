package io.refinery.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.refinery.cli.terminal.CommandFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/** The folder that {@code --data} names, held by one {@code up} at a time. */
final class DataFolder implements AutoCloseable {
  private static final String LOCK = "up.lock";

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Takes the folder, and ends any server that a killed {@code up} left in it. */
  static DataFolder claim(Path path, int port) {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw CommandFailure.refused(path + " is a file; --data takes a folder");
    }
    try {
      Files.createDirectories(path.resolve("logs"));
      Files.createDirectories(path.resolve("pids"));
      Path root = path.toRealPath();
      DataFolder folder = new DataFolder(root, FileChannel.open(root.resolve(LOCK), CREATE, WRITE));
      if (!Polling.until(Duration.ofSeconds(2), folder::tryLock)) {
        folder.close();
        throw CommandFailure.failed(
            "%s is in use by another `refinery up` (%s); stop it, or choose another folder with --data"
                .formatted(path, Files.readString(root.resolve(LOCK))));
      }
      String holder = "process %d, on port %d".formatted(ProcessHandle.current().pid(), port);
      folder.lock.truncate(0).write(UTF_8.encode(holder));
      folder.endOrphans();
      return folder;
    } catch (IOException | UncheckedIOException e) {
      throw CommandFailure.failed(
          "cannot write in %s (%s); choose another folder with --data"
              .formatted(path, e.getMessage()));
    }
  }

  Path root() {
    return root;
  }

  Path log(String name) {
    return root.resolve("logs").resolve(name + ".log");
  }

  Path pidFile(String name) {
    return root.resolve("pids").resolve(name + ".pid");
  }

  /** A Java option that tells this folder's servers from a process that reuses one's id. */
  String mark() {
    return "-Drefinery.up=" + UUID.nameUUIDFromBytes(root.toString().getBytes(UTF_8));
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean tryLock() {
    try {
      return lock.tryLock() != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An orphan halts by itself, but one that was still starting would take its port first. */
  private void endOrphans() throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve("pids"), "*.pid")) {
      for (Path file : files) {
        String pid = Files.readString(file).strip();
        if (pid.matches("\\d{1,18}")) {
          ProcessHandle.of(Long.parseLong(pid)).filter(this::isMarked).ifPresent(this::end);
        }
        Files.delete(file);
      }
    }
  }

  private void end(ProcessHandle orphan) {
    orphan.destroyForcibly();
    // Not isAlive: an orphan that nothing reaps stays listed, though without its command line.
    Polling.until(Duration.ofSeconds(10), () -> !isMarked(orphan));
  }

  private boolean isMarked(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(mark());
  }
}
