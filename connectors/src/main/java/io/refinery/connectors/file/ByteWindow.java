package io.refinery.connectors.file;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSearch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Function;

/** A view of a stream from the start of the current record, which can look ahead and come back. */
public final class ByteWindow {
  /** What stands past the end of the input. */
  public static final int END = -1;

  /** What stands past the most that one record may take. */
  public static final int TOO_FAR = -2;

  public static final String TOO_LONG =
      "it is longer than the limit of " + Limits.RECORD_BYTES / (1024 * 1024) + " MiB";

  private static final int BLOCK = 64 * 1024;
  private static final int MARGIN = 4 * 1024;
  private static final int EXCERPT = 1024;

  private final InputStream in;
  private final Function<IOException, RuntimeException> failure;
  private byte[] bytes;
  private long offsetOfArray;
  private int start;
  private int end;
  private boolean ended;
  private long expectedEnd = Long.MAX_VALUE - BLOCK;

  ByteWindow(InputStream in, InputFile file, long position) {
    offsetOfArray = position;
    this.in = in;
    failure = file::failure;
    bytes = new byte[BLOCK];
  }

  /** A view of bytes that are all at hand. */
  public ByteWindow(byte[] whole) {
    in = InputStream.nullInputStream();
    failure = UncheckedIOException::new;
    bytes = whole;
    end = whole.length;
    ended = true;
  }

  /** Has it read little more than up to this position, unless it is asked to. */
  public ByteWindow expectingEndAt(long position) {
    expectedEnd = position;
    return this;
  }

  /** The byte this far ahead, or {@link #END} or {@link #TOO_FAR}. */
  public int at(int offset) {
    int index = start + offset;
    return index < end ? bytes[index] & 0xFF : fetch(offset);
  }

  /** Where the view starts in the whole text. */
  public long position() {
    return offsetOfArray + start;
  }

  /**
   * The first offset from this one with either byte, a control character or a byte that is not
   * ASCII. It may be an earlier one, where the bytes at hand end.
   */
  public int skipPlain(int from, int first, int second) {
    return ByteSearch.skipPlain(bytes, start + from, end, first, second) - start;
  }

  /** Where the line that holds this offset ends, or where the view does. */
  public int endOfLine(int from) {
    int offset = from;
    for (int b = at(offset); b >= 0 && !isLineBreak(b); b = at(offset)) {
      offset = skipPlain(offset + 1, '\n', '\r');
    }
    return offset;
  }

  public static boolean isLineBreak(int b) {
    return b == '\n' || b == '\r';
  }

  /** The first bytes of the view, which have been looked at. */
  public byte[] copy(int length) {
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  /** Enough of a record that is too long to tell which it is. */
  public byte[] excerpt() {
    return copy(EXCERPT);
  }

  public void advance(int length) {
    start += length;
  }

  /** Moves past the next line break, however far off it is. False if nothing was left. */
  public boolean skipLine() {
    boolean any = at(0) != END;
    do {
      advance(endOfLine(0));
    } while (at(0) != END && !isLineBreak(at(0)));
    if (at(0) != END) {
      advance(at(0) == '\r' && at(1) == '\n' ? 2 : 1);
    }
    return any;
  }

  /** Moves past those of the next whole lines at hand that are ASCII. */
  public void skipAsciiLines() {
    int next = ByteSearch.skipAscii(bytes, start, end);
    while (next > start && !isLineBreak(bytes[next - 1])) {
      next--;
    }
    start = next;
  }

  /** The bytes at hand: so many as are {@link #available}, from {@link #start} on. */
  public byte[] array() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int available() {
    return end - start;
  }

  private int fetch(int offset) {
    if (offset > Limits.RECORD_BYTES) {
      return TOO_FAR;
    }
    while (offset >= available() && !ended) {
      if (end == bytes.length) {
        makeRoom();
      }
      try {
        long wanted = Math.abs(expectedEnd - offsetOfArray - end) + MARGIN;
        int count =
            in.read(bytes, end, (int) Math.min(wanted, Math.min(BLOCK, bytes.length - end)));
        ended = count < 0;
        end += Math.max(0, count);
      } catch (IOException e) {
        throw failure.apply(e);
      }
    }
    return offset < available() ? bytes[start + offset] & 0xFF : END;
  }

  private void makeRoom() {
    int size = Math.min(Math.max(bytes.length, available() * 2), Limits.RECORD_BYTES + 1);
    byte[] room = size == bytes.length ? bytes : new byte[size];
    System.arraycopy(bytes, start, room, 0, available());
    bytes = room;
    offsetOfArray += start;
    end -= start;
    start = 0;
  }
}
