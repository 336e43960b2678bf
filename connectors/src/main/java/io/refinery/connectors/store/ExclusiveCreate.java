package io.refinery.connectors.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives a finished draft a name, unless that is taken. A move would replace a file that came just
 * before it, and a hard link cannot. Shares such as SMB have no links, so there writers take turns
 * under a file lock, which ends with its process.
 */
final class ExclusiveCreate {
  /** Named as a draft is, so that no listing shows it. */
  private static final String LOCK = ".refinery-lock.part";

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(10);

  /** Does what {@link Files#createLink} does. */
  interface Linker {
    void link(Path link, Path existing) throws IOException;
  }

  private final Path root;
  private final Linker linker;

  ExclusiveCreate(Path root, Linker linker) {
    this.root = root;
    this.linker = linker;
  }

  /** Throws a {@link FileAlreadyExistsException} if the name is taken. */
  void publish(Path draft, Path destination) throws IOException {
    try {
      linker.link(destination, draft);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException | UnsupportedOperationException noLinks) {
      moveInTurn(root.resolve(LOCK), draft, destination);
    }
  }

  /** A file lock is the whole process's, so its threads take turns first. */
  private static synchronized void moveInTurn(Path lock, Path draft, Path destination)
      throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try (FileChannel turn = FileChannel.open(lock, CREATE, WRITE, NOFOLLOW_LINKS)) {
      while (turn.tryLock() == null) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("another process keeps " + lock + " locked");
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
      Files.move(draft, destination);
    }
  }
}
