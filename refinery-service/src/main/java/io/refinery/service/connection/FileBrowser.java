package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.connection.FolderConnection;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.report.Listing;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/** A look into a folder or a bucket. */
record FileBrowser(FileConnection connection) implements ConnectionBrowser {
  @Override
  public String test() {
    FileStore store = connection.store();
    store.list("", 1);
    if (connection.access() == Access.WRITE) {
      try (OutputFile neverCommitted = store.write(".refinery-test-" + UUID.randomUUID())) {
        neverCommitted.finish();
      }
      return connection.description() + " can be read and written";
    } else if (connection instanceof FolderConnection folder && !Files.exists(folder.root())) {
      throw new DataRefusal(connection.description() + " does not exist");
    }
    return connection.description() + " can be read";
  }

  @Override
  public List<Listing.Item> browse(String path, int most) {
    FileStore store = connection.store();
    List<FileStore.Entry> entries =
        store.list(path.isEmpty() || path.endsWith("/") ? path : path + "/", most);
    return entries.stream().map(FileBrowser::item).toList();
  }

  private static Listing.Item item(FileStore.Entry entry) {
    String whole = entry.name().replaceFirst("/$", "");
    return new Listing.Item(
        whole.substring(whole.lastIndexOf('/') + 1),
        entry.folder() ? "folder" : "file",
        entry.name(),
        entry.folder() ? null : entry.size(),
        entry.modified() == null
            ? null
            : entry.modified().truncatedTo(ChronoUnit.SECONDS).toString(),
        null);
  }
}
