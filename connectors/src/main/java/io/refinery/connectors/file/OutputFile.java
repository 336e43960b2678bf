package io.refinery.connectors.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.value.ByteSink;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that appears whole or not at all. A device or a pipe is written as it goes. One whose name
 * ends in .gz is packed.
 */
public final class OutputFile implements AutoCloseable {
  private static final int BUFFER = 64 * 1024;

  private final String name;
  private final OutputStream stream;
  private final OutputStream packer;
  private @Nullable Draft draft;
  private final ByteSink buffer = new ByteSink(BUFFER * 2);

  /** What has been written of a file. Closing it before its commit undoes it. */
  public record Draft(String name, Path path, Destination destination) implements AutoCloseable {
    public void commit() {
      try {
        destination.publish(path);
      } catch (IOException e) {
        throw new DataFailure(name + " could not be written", e);
      }
    }

    @Override
    public void close() {
      TemporaryFiles.discard(path);
      destination.abandon();
    }
  }

  /** Where a finished draft goes. */
  public interface Destination {
    /** Does all that can be done unseen. */
    default void receive(Path draft) throws IOException {}

    void publish(Path draft) throws IOException;

    /** Drops what was received and not published. */
    default void abandon() {}
  }

  private OutputFile(String name, OutputStream stream, @Nullable Draft draft) {
    this.name = name;
    this.stream = stream;
    packer = name.matches("(?is).*\\.gz") ? Gzip.packing(stream, name) : stream;
    this.draft = draft;
  }

  public static OutputFile standardOutput() {
    OutputStream out =
        new FileOutputStream(FileDescriptor.out) {
          @Override
          public void close() {
            // The process goes on using it.
          }
        };
    return new OutputFile("standard output", out, null);
  }

  public static OutputFile create(Path path) {
    return create(path, List.of());
  }

  /** A file that nobody may read who may not read those others, where they exist. */
  public static OutputFile create(Path path, List<Path> noWiderThan) {
    if (Files.isDirectory(path)) {
      throw new DataRefusal(path + ": this is a folder; name a file in it");
    }
    try {
      if (RealPaths.isStream(path)) {
        return new OutputFile(path.toString(), Files.newOutputStream(path, WRITE, APPEND), null);
      }
      Path destination = RealPaths.real(path);
      boolean replaces = Files.exists(destination);
      if (replaces && !Files.isWritable(destination)) {
        throw new DataRefusal(path + " cannot be written: it is read-only");
      }
      Path draft = TemporaryFiles.createBeside(destination);
      Permissions.restrict(draft, destination, noWiderThan);
      return new OutputFile(
          path.toString(),
          Files.newOutputStream(draft, WRITE),
          new Draft(path.toString(), draft, whole -> Files.move(whole, destination, ATOMIC_MOVE)));
    } catch (IOException e) {
      throw new DataRefusal(path + " cannot be written: " + DataFailure.explain(e));
    }
  }

  /** A file for somewhere else, which is kept in the scratch folder until it is whole. */
  public static OutputFile staged(String name, Destination destination) {
    try {
      Path draft = TemporaryFiles.createPrivate();
      return new OutputFile(
          name, Files.newOutputStream(draft, WRITE), new Draft(name, draft, destination));
    } catch (IOException e) {
      throw new DataFailure(name + " could not be prepared in " + Scratch.folder(), e);
    }
  }

  /** Where the next record's bytes go. */
  public ByteSink next() {
    if (buffer.size() >= BUFFER) {
      flush();
    }
    return buffer;
  }

  /** The same file for a library that writes to a stream. It needs no flushing or closing. */
  public OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int oneByte) {
        next().put(oneByte);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        next().put(bytes, offset, offset + length);
      }
    };
  }

  public DataRefusal refusal(String message) {
    return new DataRefusal(name + ": " + message);
  }

  public void finish() {
    flush();
    try {
      packer.close();
      if (draft != null) {
        draft.destination.receive(draft.path);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void commit() {
    if (draft != null) {
      draft.commit();
    }
  }

  /** Gives up a finished draft, which holds no buffer, for one who commits many together. */
  public Draft handOver() {
    Draft finished = requireNonNull(draft);
    draft = null;
    return finished;
  }

  public DataFailure failure(IOException cause) {
    return new DataFailure(name + " could not be written", cause);
  }

  /** Takes many records' bytes at once. */
  void append(ByteSink records) {
    flush();
    drain(records);
  }

  private void flush() {
    drain(buffer);
  }

  private void drain(ByteSink bytes) {
    try {
      packer.write(bytes.array(), 0, bytes.size());
      bytes.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    if (draft != null) {
      draft.close();
    }
    try {
      stream.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
