package io.refinery.connectors.delimited;

import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.Scratch;
import io.refinery.engine.value.ByteSink;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Lines that wait on disk until the last row has shown how many columns there are. */
final class HeldLines implements AutoCloseable {
  private static final int BUFFER = 64 * 1024;

  private final FileChannel scratch;
  private final DataOutputStream out;
  private long lines;

  HeldLines() throws IOException {
    scratch = Scratch.open();
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(scratch), BUFFER));
  }

  void add(ByteSink line, int cells) throws IOException {
    out.writeInt(cells);
    out.writeInt(line.size());
    out.write(line.array(), 0, line.size());
    lines++;
  }

  /** Writes each line, with empty cells for the columns that came after it. */
  void release(OutputFile file, char delimiter, int width) throws IOException {
    out.flush();
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(scratch.position(0)), BUFFER));
    for (long line = 0; line < lines; line++) {
      int cells = Math.max(1, in.readInt());
      ByteSink target = file.next().put(in.readNBytes(in.readInt()));
      for (; cells < width; cells++) {
        target.put(delimiter);
      }
      target.put('\n');
    }
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
