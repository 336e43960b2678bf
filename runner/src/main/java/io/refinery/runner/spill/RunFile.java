package io.refinery.runner.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.refinery.engine.workspace.Cursor;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorted runs of entries, one after the other in a single temporary file. Only its owner can read
 * it, and the system removes it however the process ends.
 */
final class RunFile implements AutoCloseable {
  static final int BUFFER_BYTES = 32 * 1024;

  private final Path folder;
  private final FileChannel channel;
  private final List<Run> runs = new ArrayList<>();
  private final ByteBuffer pending = ByteBuffer.allocate(BUFFER_BYTES);
  private long size;

  private record Run(long start, long entries) {}

  RunFile(Path folder) {
    this.folder = folder;
    try {
      Path file = Files.createTempFile(folder, "refinery-", ".spill");
      channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new SpillFailure(folder, e);
    }
  }

  int runs() {
    return runs.size();
  }

  void append(Cursor sorted) {
    long start = size;
    long entries = 0;
    for (; sorted.hasEntry(); sorted.advance()) {
      write(sorted.key());
      write(sorted.value());
      entries++;
    }
    flush();
    runs.add(new Run(start, entries));
  }

  /** The entries of these runs, in one order. */
  Cursor merge(int from, int to) {
    return new Merge(runs.subList(from, to).stream().<Cursor>map(RunCursor::new).toList());
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new SpillFailure(folder, e);
    }
  }

  private void write(byte[] block) {
    if (pending.remaining() < Integer.BYTES) {
      flush();
    }
    pending.putInt(block.length);
    for (int at = 0; at < block.length; ) {
      if (!pending.hasRemaining()) {
        flush();
      }
      int length = Math.min(block.length - at, pending.remaining());
      pending.put(block, at, length);
      at += length;
    }
  }

  private void flush() {
    try {
      for (pending.flip(); pending.hasRemaining(); ) {
        size += channel.write(pending, size);
      }
      pending.clear();
    } catch (IOException e) {
      throw new SpillFailure(folder, e);
    }
  }

  /** Reads a value only when it is asked for, so that a merge holds one value and many keys. */
  private final class RunCursor implements Cursor {
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private long position;
    private long left;
    private byte[] key;
    private byte @Nullable [] value;

    RunCursor(Run run) {
      position = run.start;
      left = run.entries;
      key = left > 0 ? read() : new byte[0];
    }

    @Override
    public boolean hasEntry() {
      return left > 0;
    }

    @Override
    public byte[] key() {
      return key;
    }

    @Override
    public byte[] value() {
      if (value == null) {
        value = read();
      }
      return value;
    }

    @Override
    public void advance() {
      if (--left > 0) {
        value();
        key = read();
      }
      value = null;
    }

    private byte[] read() {
      require(Integer.BYTES);
      byte[] block = new byte[buffer.getInt()];
      for (int at = 0; at < block.length; ) {
        require(1);
        int length = Math.min(block.length - at, buffer.remaining());
        buffer.get(block, at, length);
        at += length;
      }
      return block;
    }

    private void require(int bytes) {
      try {
        while (buffer.remaining() < bytes) {
          int count = channel.read(buffer.compact(), position);
          if (count < 0) {
            throw new EOFException("a temporary file was cut short");
          }
          position += count;
          buffer.flip();
        }
      } catch (IOException e) {
        throw new SpillFailure(folder, e);
      }
    }
  }
}
