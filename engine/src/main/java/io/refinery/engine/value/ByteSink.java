package io.refinery.engine.value;

import java.util.Arrays;

/** A growing array of bytes for one thread, without the locks of the JDK's streams. */
public final class ByteSink {
  /** Room is made for three bytes a character, which long text should not be given. */
  private static final int LONGEST_PLAIN = 256;

  private static final int MOST_KEPT = 64 * 1024;

  private byte[] bytes;
  private int size;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  public ByteSink put(int oneByte) {
    reserve(1);
    bytes[size++] = (byte) oneByte;
    return this;
  }

  public ByteSink put(byte[] source) {
    return put(source, 0, source.length);
  }

  public ByteSink put(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
    return this;
  }

  /**
   * Puts text in UTF-8, unless it holds either character, a control character or a surrogate. Then
   * it puts nothing and gives false.
   */
  public boolean putIfPlain(String text, char first, char second) {
    int length = text.length();
    if (length > LONGEST_PLAIN) {
      return false;
    }
    reserve(3 * length);
    byte[] into = bytes;
    int at = size;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == first || c == second) {
        return false;
      } else if (c < 0x80) {
        into[at++] = (byte) c;
        continue;
      } else if (c < 0x800) {
        into[at++] = (byte) (0xC0 | c >> 6);
      } else if (Character.isSurrogate(c)) {
        return false;
      } else {
        into[at++] = (byte) (0xE0 | c >> 12);
        into[at++] = (byte) (0x80 | (c >> 6 & 0x3F));
      }
      into[at++] = (byte) (0x80 | (c & 0x3F));
    }
    size = at;
    return true;
  }

  /** The same for bytes of UTF-8. It may also give false near the end of their array. */
  public boolean putIfPlain(byte[] source, int from, int to, int first, int second) {
    reserve(to - from + Long.BYTES);
    boolean plain = ByteSearch.copyIfPlain(source, from, to, bytes, size, first, second);
    size += plain ? to - from : 0;
    return plain;
  }

  /** Writes a number in as few bytes as its size needs. {@link ByteSource#number} reads it. */
  public ByteSink putNumber(long number) {
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      put((int) (rest & 0x7F) | 0x80);
    }
    return put((int) rest);
  }

  /** Writes bytes after their length. {@link ByteSource#block} reads them. */
  public ByteSink putBlock(byte[] block) {
    return putNumber(block.length).put(block);
  }

  public int size() {
    return size;
  }

  /** The array in use, of which the first {@link #size} bytes count. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Adds bytes for the caller to fill in, and gives the new size. */
  public int grow(int more) {
    reserve(more);
    size += more;
    return size;
  }

  /** Takes back what was put after the first so many bytes. */
  public void truncate(int kept) {
    size = kept;
  }

  public void clear() {
    size = 0;
  }

  /** Clears it for the next row. One huge row must not leave every task holding a huge array. */
  public ByteSink reset() {
    if (size > MOST_KEPT) {
      bytes = new byte[0];
    }
    size = 0;
    return this;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
    }
  }
}
