package io.refinery.service.dataset;

import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.ReservePart;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Moves files into Kafka, and out of it again on any instance. */
@Singleton
public final class PartStore {
  private final ControllerClient requests;
  private final Parts parts;

  public PartStore(ControllerClient requests, Parts parts) {
    this.requests = requests;
    this.parts = parts;
  }

  /** Takes the file away. Its chunks are removed after a while, unless a decision keeps them. */
  public DatasetPart put(String owner, Path file, long rows) throws IOException {
    String id = UUID.randomUUID().toString();
    DeclinedException.unlessMet(requests.command(owner, new ReservePart(id, Parts.chunksOf(file))));
    return parts.upload(id, file, rows);
  }

  public InputStream open(DatasetPart part) throws IOException {
    return Files.newInputStream(parts.file(part));
  }

  /** Links a dataset's files into a folder, where they outlast the version. */
  public DatasetCopy copy(StoredDataset dataset, Path folder) throws IOException {
    List<String> files = new ArrayList<>();
    for (DatasetPart part : dataset.getParts()) {
      files.add(linkOrCopy(parts.file(part), folder.resolve(part.getId())).toString());
    }
    return copyOf(dataset, files);
  }

  private static Path linkOrCopy(Path file, Path place) throws IOException {
    try {
      return Files.createLink(place, file);
    } catch (FileSystemException | UnsupportedOperationException noLinks) {
      return Files.copy(file, place);
    }
  }

  private static DatasetCopy copyOf(StoredDataset dataset, List<String> files) {
    return new DatasetCopy(
        DatasetMetadata.rowSchema(dataset.getColumns()).columns(),
        files,
        DatasetMetadata.rows(dataset.getParts()));
  }

  /** A dataset's rows, for a reading that ends before a newer version could take their place. */
  public RowSource read(StoredDataset dataset) {
    List<String> files = new ArrayList<>();
    try {
      for (DatasetPart part : dataset.getParts()) {
        files.add(parts.file(part).toString());
      }
    } catch (IOException e) {
      throw new DataFailure("the dataset " + dataset.getName() + " could not be read", e);
    }
    return new DatasetSource(dataset.getName(), copyOf(dataset, files));
  }

  Draft draft() throws IOException {
    return new Draft(parts.draft());
  }

  /** A file that goes when it is closed, unless it was put away. */
  record Draft(Path file) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      Files.deleteIfExists(file);
    }
  }
}
