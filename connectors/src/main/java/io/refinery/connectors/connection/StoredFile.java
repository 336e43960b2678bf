package io.refinery.connectors.connection;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.store.FileNames;
import io.refinery.connectors.store.FolderStore;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file on a connection, which need not exist yet.
 *
 * @param path its place on this machine, if the connection is a folder
 */
public record StoredFile(FileConnection connection, String name, @Nullable Path path) {
  /** Refuses a name that leads outside the connection. It asks no server. */
  public static StoredFile on(FileConnection connection, String name) {
    String plain = FileNames.file(name);
    return new StoredFile(
        connection,
        plain,
        connection instanceof FolderConnection folder
            ? new FolderStore(folder.root()).path(plain)
            : null);
  }

  public InputFile read() {
    return connection.store().read(name);
  }

  public OutputFile write() {
    return connection.store().write(name);
  }

  public boolean isSameAs(StoredFile other) {
    return connection.store().isSameFile(name, other.connection.store(), other.name);
  }

  @Override
  public String toString() {
    return connection.store().address(name);
  }
}
