package io.refinery.connectors.connection;

import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import io.refinery.connectors.store.ReadOnlyStore;
import java.nio.file.Path;

/** A folder, and all that is inside it. */
public record FolderConnection(String name, Access access, Path root) implements FileConnection {
  @Override
  public FileStore store() {
    FileStore files = new FolderStore(root);
    return access == Access.WRITE ? files : new ReadOnlyStore(name, files);
  }

  @Override
  public String description() {
    return "the folder " + root;
  }
}
