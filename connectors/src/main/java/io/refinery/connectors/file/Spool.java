package io.refinery.connectors.file;

import io.refinery.contracts.DataFailure;
import io.refinery.engine.value.ByteSink;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Iterator;

/** Bytes or records that wait on disk: first written, then read any number of times. */
public final class Spool implements AutoCloseable {
  private static final int BUFFER = 64 * 1024;

  private final String name;
  private final FileChannel scratch;
  private final DataOutputStream out;
  private long records;

  /** {@code name} says in messages what is kept. */
  public Spool(String name) {
    this.name = name;
    try {
      scratch = Scratch.open();
    } catch (IOException e) {
      throw failure(e);
    }
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(scratch), BUFFER));
  }

  public void write(byte[] bytes, int length) {
    try {
      out.write(bytes, 0, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes one record, for {@link #records} to give back. */
  public void add(ByteSink record) {
    try {
      out.writeInt(record.size());
    } catch (IOException e) {
      throw failure(e);
    }
    write(record.array(), record.size());
    records++;
  }

  /** All that was written. Closing either closes both. */
  public InputFile asFile() {
    try {
      out.flush();
      return new InputFile(name, scratch);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** A pass through the records, which needs no closing. */
  public Iterator<byte[]> records() {
    DataInputStream in = new DataInputStream(new BufferedInputStream(asFile().stream(0), BUFFER));
    return new Iterator<>() {
      private long left = records;

      @Override
      public boolean hasNext() {
        return left > 0;
      }

      @Override
      public byte[] next() {
        left--;
        try {
          byte[] record = new byte[in.readInt()];
          in.readFully(record);
          return record;
        } catch (IOException e) {
          throw failure(e);
        }
      }
    };
  }

  @Override
  public void close() {
    try {
      scratch.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private DataFailure failure(IOException cause) {
    return new DataFailure(name + " could not be kept in " + Scratch.folder(), cause);
  }
}
