package io.refinery.connectors.iceberg;

import io.refinery.connectors.file.Scratch;
import io.refinery.connectors.file.TemporaryFiles;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.UnavailableException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A new file of a table. It appears whole, and safely on disk, when its stream is closed. */
record StoreOutputFile(StoreFileIO io, String location) implements OutputFile {
  @Override
  public Draft create() {
    // A place that is not allowed is refused before anything is written.
    var unused = io.at(location, place -> place);
    try {
      return new Draft(this, TemporaryFiles.createPrivate());
    } catch (IOException e) {
      throw new DataFailure(location + " could not be prepared in " + Scratch.folder(), e);
    }
  }

  /** Iceberg gives every file a name of its own, so there is never one to overwrite. */
  @Override
  public Draft createOrOverwrite() {
    return create();
  }

  @Override
  public InputFile toInputFile() {
    return io.newInputFile(location);
  }

  static final class Draft extends PositionOutputStream {
    private final StoreOutputFile file;
    private final Path path;
    private final OutputStream out;
    private long position;
    private boolean closed;

    private Draft(StoreOutputFile file, Path path) throws IOException {
      this.file = file;
      this.path = path;
      out = new BufferedOutputStream(Files.newOutputStream(path));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int oneByte) throws IOException {
      out.write(oneByte);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        try {
          out.close();
          if (!file.io.at(
              file.location, place -> place.store().createIfAbsent(place.name(), path))) {
            throw new UnavailableException(file.location + " was written twice");
          }
        } finally {
          abandon();
        }
      }
    }

    void abandon() {
      closed = true;
      try {
        out.close();
      } catch (IOException e) {
        // Nothing of it is wanted.
      }
      TemporaryFiles.discard(path);
    }
  }
}
