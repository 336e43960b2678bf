package io.refinery.engine.value;

import java.util.Arrays;

/** Reads back what a {@link ByteSink} was given. */
public final class ByteSource {
  private final byte[] bytes;
  private int at;

  public ByteSource(byte[] bytes) {
    this.bytes = bytes;
  }

  public int next() {
    return bytes[at++] & 0xFF;
  }

  public long number() {
    long bits = 0;
    int next = 0x80;
    for (int shift = 0; next >= 0x80; shift += 7) {
      next = next();
      bits |= (long) (next & 0x7F) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public byte[] block() {
    return bytes(count());
  }

  public byte[] bytes(int length) {
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  /** All that has not been read yet. */
  public byte[] rest() {
    int from = at;
    at = bytes.length;
    return Arrays.copyOfRange(bytes, from, at);
  }

  public ByteSource skip(int length) {
    at += length;
    return this;
  }

  public int position() {
    return at;
  }

  public boolean hasMore() {
    return at < bytes.length;
  }
}
