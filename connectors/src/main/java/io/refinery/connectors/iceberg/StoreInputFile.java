package io.refinery.connectors.iceberg;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.store.FileNames;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.DataFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * A file of a table, to be read.
 *
 * @param knownLength negative if the store has to be asked
 */
record StoreInputFile(StoreFileIO io, String location, long knownLength)
    implements org.apache.iceberg.io.InputFile {

  InputFile open() {
    return io.at(location, place -> place.store().read(place.name()));
  }

  @Override
  public long getLength() {
    return knownLength >= 0
        ? knownLength
        : entry().orElseThrow(() -> new DataRefusal(location + " is missing")).size();
  }

  @Override
  public boolean exists() {
    return entry().isPresent();
  }

  private Optional<FileStore.Entry> entry() {
    return io.at(
        location,
        place ->
            place.store().list(place.name(), 1).stream()
                .filter(entry -> entry.name().equals(FileNames.file(place.name())))
                .findFirst());
  }

  @Override
  public SeekableInputStream newStream() {
    try {
      return new Seeking(open());
    } catch (DataRefusal | DataFailure fault) {
      // After any other exception, the library tries again for a minute and a half.
      throw new NotFoundException(fault, "%s", fault.getMessage());
    }
  }

  private static final class Seeking extends SeekableInputStream {
    private final InputFile file;
    private InputStream in;
    private long position;

    Seeking(InputFile file) {
      this.file = file;
      in = new BufferedInputStream(file.stream(0));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long to) {
      position = to;
      in = new BufferedInputStream(file.stream(to));
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      position += next < 0 ? 0 : 1;
      return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
