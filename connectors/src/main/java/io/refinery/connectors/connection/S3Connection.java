package io.refinery.connectors.connection;

import io.refinery.connectors.store.Bucket;
import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.ReadOnlyStore;

/** A bucket of S3-compatible storage, or a prefix in one. */
public record S3Connection(String name, Access access, Bucket bucket) implements FileConnection {
  @Override
  public FileStore store() {
    FileStore files = bucket.open();
    return access == Access.WRITE ? files : new ReadOnlyStore(name, files);
  }

  @Override
  public String description() {
    return bucket.toString();
  }
}
