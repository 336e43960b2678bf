package io.refinery.connectors.file;

import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The files that are still being written, which are removed if the process is told to stop. */
public final class TemporaryFiles {
  // Unlike File.deleteOnExit this forgets a file that is done, so a server can write any number.
  private static final Set<Path> OPEN = new HashSet<>();
  private static boolean stopping;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(TemporaryFiles::discardAll, "discard-drafts"));
  }

  private TemporaryFiles() {}

  public static boolean isDraft(Path path) {
    return String.valueOf(path.getFileName()).matches("\\.refinery-\\w+\\.part");
  }

  /** A draft in the scratch folder, which other users cannot read. */
  public static synchronized Path createPrivate() throws IOException {
    Path draft = Files.createTempFile(Scratch.folder(), "refinery-", ".part");
    OPEN.add(draft);
    return draft;
  }

  public static synchronized Path createBeside(Path destination) throws IOException {
    if (stopping) {
      throw new IOException("the run was stopped");
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path draft = Files.createFile(destination.resolveSibling(".refinery-" + unique + ".part"));
    OPEN.add(draft);
    return draft;
  }

  /** A copy that only this user can read, for a library that opens files by name. */
  public static Path copyToScratch(InputFile file) {
    Path copy = null;
    try {
      copy = createPrivate();
      try (OutputStream out = Files.newOutputStream(copy)) {
        file.stream(0).transferTo(out);
      }
      return copy;
    } catch (IOException e) {
      if (copy != null) {
        discard(copy);
      }
      throw new DataFailure(file.name() + " could not be kept in " + Scratch.folder(), e);
    }
  }

  public static synchronized void discard(Path draft) {
    if (draft.toFile().delete() || !Files.exists(draft)) {
      OPEN.remove(draft);
    }
  }

  private static synchronized void discardAll() {
    stopping = true;
    List.copyOf(OPEN).forEach(TemporaryFiles::discard);
  }
}
