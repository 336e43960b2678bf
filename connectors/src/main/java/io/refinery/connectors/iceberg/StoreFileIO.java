package io.refinery.connectors.iceberg;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.UnavailableException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * Gives Iceberg its files through Refinery's own stores, in place of Hadoop or a second S3 client.
 */
final class StoreFileIO implements FileIO, SupportsStorageCredentials {
  private final transient Warehouse warehouse;
  private final Map<String, String> settings;
  private volatile List<StorageCredential> credentials = List.of();

  StoreFileIO(Warehouse warehouse, Map<String, String> settings) {
    this.warehouse = warehouse;
    this.settings = settings;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new StoreInputFile(this, location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new StoreInputFile(this, location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new StoreOutputFile(this, location);
  }

  @Override
  public void deleteFile(String location) {
    at(
        location,
        place -> {
          place.store().delete(place.name());
          return place;
        });
  }

  @Override
  public void setCredentials(List<StorageCredential> given) {
    credentials = given;
  }

  @Override
  public List<StorageCredential> credentials() {
    return credentials;
  }

  /** Works on a file. A store that is away counts as a catalog that is. */
  <T> T at(String location, Function<Warehouse.Place, T> work) {
    Map<String, String> vended = new HashMap<>(settings);
    credentials.stream()
        .filter(each -> location.startsWith(each.prefix()))
        .max(Comparator.comparingInt(each -> each.prefix().length()))
        .ifPresent(each -> vended.putAll(each.config()));
    try {
      return work.apply(warehouse.find(location, vended));
    } catch (DataFailure outage) {
      throw new UnavailableException(String.valueOf(outage.getMessage()));
    }
  }
}
