package io.refinery.connectors.folder;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.connection.FolderConnection;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** A folder on this machine or on a connection, which need not exist yet. */
public final class Folder {
  private final FileStore store;
  private final String prefix;
  private final String shown;
  private final String address;

  private Folder(FileStore store, String prefix, String shown, String address) {
    this.store = store;
    this.prefix = withSlash(prefix);
    this.shown = withSlash(shown);
    this.address = withSlash(address);
  }

  /** Its links may lead anywhere, as those of any path that a user gives. */
  public static Folder local(Path path) {
    Path real = FolderStore.real(path);
    Path root = requireNonNull(real.getRoot());
    return new Folder(
        new FolderStore(root), slashed(root.relativize(real)), slashed(path), slashed(real));
  }

  /** An empty name is the connection's own folder. */
  public static Folder on(FileConnection connection, String name) {
    if (connection instanceof FolderConnection folder) {
      return new Folder(connection.store(), name, name, addressOf(folder.root().resolve(name)));
    }
    String inside = connection.store().address(withSlash(name) + "_");
    String url = inside.substring(0, inside.length() - 1);
    return new Folder(connection.store(), name, url, url);
  }

  /** The same text for a path however it is spelt. */
  public static String addressOf(Path path) {
    return slashed(FolderStore.real(path));
  }

  /** The same text for this folder however it is reached, ending in a slash. */
  public String address() {
    return address;
  }

  /** What is directly in one of its folders, by names from this one. */
  List<FileStore.Entry> entries(String inner, int most) {
    return store.list(prefix + inner, most).stream()
        .map(
            entry ->
                new FileStore.Entry(
                    entry.name().substring(prefix.length()), entry.size(), entry.modified()))
        .toList();
  }

  InputFile read(String name) {
    return store.read(prefix + name).named(shown + name);
  }

  OutputFile write(String name) {
    return store.write(prefix + name);
  }

  void delete(String name) {
    store.delete(prefix + name);
  }

  /** Removes the folders between this one and a file, as far as they are empty. */
  void prune(String name) {
    for (int end = name.lastIndexOf('/'); end > 0; end = name.lastIndexOf('/', end - 1)) {
      store.deleteIfEmpty(prefix + name.substring(0, end));
    }
  }

  boolean isSameFile(String one, String other) {
    return store.isSameFile(prefix + one, store, prefix + other);
  }

  /** As messages call it, which is empty for the current folder and otherwise ends in a slash. */
  @Override
  public String toString() {
    return shown;
  }

  static String slashed(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  private static String withSlash(String name) {
    return name.isEmpty() || name.endsWith("/") ? name : name + "/";
  }
}
