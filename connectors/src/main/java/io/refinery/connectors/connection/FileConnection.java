package io.refinery.connectors.connection;

import io.refinery.connectors.store.FileStore;

/** A connection that leads to files. */
public sealed interface FileConnection extends Connection permits FolderConnection, S3Connection {
  /** Its files, which can only be listed and read unless the connection is for writing. */
  FileStore store();
}
