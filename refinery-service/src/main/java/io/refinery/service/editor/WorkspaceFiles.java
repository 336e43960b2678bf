package io.refinery.service.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Scratch;
import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import io.refinery.contracts.Limits;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The files that a flow reads and writes when it names no connection. */
public final class WorkspaceFiles {
  private static final String UPLOADS = "uploads/";
  private static final int LONGEST_NAME = 100;

  private final FileStore store;

  public WorkspaceFiles(Path workspace) {
    store = new FolderStore(workspace);
  }

  /** Keeps an upload under a name that no file has yet, and gives its path. */
  public String add(String name, InputStream content) throws IOException {
    String plain = name.replaceAll("[^\\p{L}\\p{N} ._()-]", "_").replaceFirst("^[. ]+", "").strip();
    if (plain.isEmpty() || plain.getBytes(UTF_8).length > 2 * LONGEST_NAME) {
      throw DeclinedException.refused(
          name, "give the file a name of up to " + LONGEST_NAME + " letters");
    }
    Path whole = Files.createTempFile(Scratch.folder(), "refinery-", ".tmp");
    try (OutputStream out = Files.newOutputStream(whole)) {
      content.transferTo(out);
      if (Files.size(whole) > Limits.UPLOAD_BYTES) {
        throw DeclinedException.refused(name, Limits.UPLOAD_TOO_LARGE);
      }
      int dot = plain.contains(".") ? plain.indexOf('.') : plain.length();
      String path = UPLOADS + plain;
      for (int repeat = 2; !store.createIfAbsent(path, whole); repeat++) {
        path = UPLOADS + plain.substring(0, dot) + "-" + repeat + plain.substring(dot);
      }
      return path;
    } finally {
      Files.deleteIfExists(whole);
    }
  }

  /** What is directly in a folder, whose path is empty or ends in a slash. */
  public List<String> list(String folder) {
    return declining(
        folder,
        () ->
            store.list(folder, Limits.BROWSED_ENTRIES).stream()
                .map(FileStore.Entry::name)
                .toList());
  }

  public InputFile read(String path) {
    return declining(path, () -> store.read(path));
  }

  public void delete(String path) {
    declining(
        path,
        () -> {
          store.delete(path);
          return path;
        });
  }

  private static <T> T declining(String path, Supplier<T> call) {
    try {
      return call.get();
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused(path, String.valueOf(refusal.getMessage()));
    }
  }
}
