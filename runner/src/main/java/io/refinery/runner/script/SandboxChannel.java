package io.refinery.runner.script;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Either end of the line between a process and its sandbox. A message follows its length. */
final class SandboxChannel {
  // The first byte of a message to the sandbox.
  static final int FORGET_PROGRAMS = 'F';
  static final int PROGRAM = 'P';
  static final int COLUMNS = 'C';
  static final int ROW = 'R';

  private final DataInputStream in;
  private final DataOutputStream out;

  SandboxChannel(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new DataOutputStream(new BufferedOutputStream(out));
  }

  void send(ByteSink message) throws IOException {
    out.writeInt(message.size());
    out.write(message.array(), 0, message.size());
    out.flush();
  }

  ByteSource receive() throws IOException {
    byte[] message = new byte[in.readInt()];
    in.readFully(message);
    return new ByteSource(message);
  }
}
