package io.refinery.connectors.file;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;

/** The bytes that a file had when it was opened. A pipe's are kept, so they can be read again. */
public final class InputFile implements AutoCloseable {
  private static final ThreadLocal<ObjDoubleConsumer<String>> WATCHER =
      ThreadLocal.withInitial(() -> (name, share) -> {});

  private final ObjDoubleConsumer<String> watcher = WATCHER.get();
  private final String name;
  private final FileChannel channel;
  private final long size;

  /** Takes over an open channel. */
  public InputFile(String name, FileChannel channel) throws IOException {
    this.name = name;
    this.channel = channel;
    size = channel.size();
  }

  /** Tells the watcher the name, and the share read so far, of each file that the work opens. */
  public static <T> T watching(ObjDoubleConsumer<String> watcher, Supplier<T> work) {
    WATCHER.set(watcher);
    try {
      return work.get();
    } finally {
      WATCHER.remove();
    }
  }

  public static InputFile open(Path path) {
    return open(path, path.toString());
  }

  /** The name is what messages call it. */
  public static InputFile open(Path path, String name) {
    if (Files.isDirectory(path)) {
      throw new DataRefusal(name + ": this is a folder; name a file in it");
    }
    try {
      if (Files.isRegularFile(path)) {
        return new InputFile(name, FileChannel.open(path));
      }
      try (InputStream pipe = Files.newInputStream(path)) {
        return keep(name, pipe);
      }
    } catch (IOException e) {
      throw new DataRefusal(name + " cannot be read: " + DataFailure.explain(e));
    }
  }

  private static InputFile keep(String name, InputStream pipe) {
    try {
      FileChannel copy = Scratch.open();
      pipe.transferTo(Channels.newOutputStream(copy));
      return new InputFile(name, copy);
    } catch (IOException e) {
      throw new DataFailure(name + " could not be kept in " + Scratch.folder(), e);
    }
  }

  public String name() {
    return name;
  }

  /** The same file under another name. Closing either closes both. */
  public InputFile named(String other) {
    try {
      return new InputFile(other, channel);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public long size() {
    return size;
  }

  /** The first bytes, up to this many. */
  public byte[] start(int length) {
    try (InputStream in = stream(0)) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** A stream of its own, which needs no closing. */
  public InputStream stream(long from) {
    return new BlockStream() {
      private long position = from;

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int wanted = (int) Math.min(length, size - position);
        int count =
            position >= size ? -1 : channel.read(ByteBuffer.wrap(into, offset, wanted), position);
        if (count < 0 && position < size) {
          throw new IOException("it became shorter while it was being read");
        }
        position += Math.max(0, count);
        watcher.accept(name, position >= size ? 1 : (double) position / size);
        return count;
      }
    };
  }

  public DataRefusal refusal(String message) {
    return new DataRefusal(name + ": " + message);
  }

  /** The refusal of a file that can be read in two ways, which give different rows. */
  public DataRefusal refusal(List<DataRefusal.Choice> choices) {
    return new DataRefusal(
        name + ": it can be read in two ways. " + choices.get(0) + ". " + choices.get(1), choices);
  }

  /** The refusal of a file that is not what its format says it must be. */
  public DataRefusal damaged(String format) {
    return refusal("this " + format + " file is damaged or cut off; copy or write it again");
  }

  public DataFailure failure(IOException cause) {
    return new DataFailure(name + " could not be read", cause);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
