package io.refinery.engine.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ByteSearch;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Text;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Texts, each as where its UTF-8 stands in the batch's bytes. An edit that cuts copies nothing. */
public final class TextVector implements Vector {
  /** In place of a start. */
  public static final int NULL = -1;

  private static final int CASE_BIT = 'a' - 'A';

  private final ByteSink text;
  private final int[] starts;
  private final int[] ends;

  /** Takes over the arrays. The bytes that they point at are valid UTF-8. */
  public TextVector(ByteSink text, int[] starts, int[] ends) {
    this.text = text;
    this.starts = starts;
    this.ends = ends;
  }

  static TextVector of(@Nullable String value, RowBatch batch) {
    ByteSink text = batch.records().text();
    TextVector all = new TextVector(text, new int[batch.size()], new int[batch.size()]);
    Arrays.fill(all.starts, value == null ? NULL : text.size());
    Arrays.fill(all.ends, value == null ? NULL : text.put(value.getBytes(UTF_8)).size());
    return all;
  }

  @Override
  public Type type() {
    return Type.STRING;
  }

  @Override
  public boolean isNull(int row) {
    return starts[row] == NULL;
  }

  @Override
  public @Nullable String value(int row) {
    return isNull(row) ? null : decode(row);
  }

  /** It may be another array once a step has made more text. */
  public byte[] bytes() {
    return text.array();
  }

  public int start(int row) {
    return starts[row];
  }

  public int end(int row) {
    return ends[row];
  }

  /** The rows in which an edit of the other vector has changed the text. */
  public boolean[] changedFrom(TextVector other) {
    boolean[] changed = new boolean[starts.length];
    for (int row = 0; row < changed.length; row++) {
      changed[row] = ((starts[row] ^ other.starts[row]) | (ends[row] ^ other.ends[row])) != 0;
    }
    return changed;
  }

  /** As {@link Text#strip}, at either end or at both. */
  public TextVector stripped(boolean atStart, boolean atEnd) {
    TextVector result = copy();
    byte[] bytes = bytes();
    for (int row = 0; row < starts.length; row++) {
      if (!isNull(row)) {
        int end = atEnd ? endOfText(bytes, starts[row], ends[row]) : ends[row];
        result.ends[row] = end;
        result.starts[row] = atStart ? startOfText(bytes, starts[row], end) : starts[row];
      }
    }
    return result;
  }

  private static int startOfText(byte[] bytes, int from, int to) {
    int at = from;
    for (int length; at < to && (length = spaceAt(bytes, at)) > 0; ) {
      at += length;
    }
    return at;
  }

  private static int endOfText(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from) {
      int last = end - 1;
      while ((bytes[last] & 0xC0) == 0x80) {
        last--;
      }
      if (spaceAt(bytes, last) == 0) {
        break;
      }
      end = last;
    }
    return end;
  }

  /** The length of the character that starts here, if it is white space. Otherwise it is 0. */
  private static int spaceAt(byte[] bytes, int at) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0x80) {
      return Text.isSpace(lead) ? 1 : 0;
    } else if (lead == 0xC2) {
      return Text.isSpace(bytes[at + 1] & 0xFF) ? 2 : 0;
    } else if (lead < 0xE1 || lead > 0xE3) {
      // All other spaces lie between U+1680 and U+3000.
      return 0;
    }
    return Text.isSpace((lead & 0x0F) << 12 | (bytes[at + 1] & 0x3F) << 6 | (bytes[at + 2] & 0x3F))
        ? 3
        : 0;
  }

  /** As {@link Text#upper} or {@link Text#lower}. */
  public TextVector inCase(RowBatch batch, boolean upper) {
    TextVector result = copy();
    int firstOther = upper ? 'a' : 'A';
    for (int row = 0; row < starts.length; row++) {
      if (batch.isLive(row) && !isNull(row) && !result.flipAscii(row, firstOther)) {
        result.replace(batch, row, upper ? Text::upper : Text::lower);
      }
    }
    return result;
  }

  /** Gives the letters from this "a" on the other case. False if the text is not ASCII. */
  private boolean flipAscii(int row, int firstLetter) {
    int from = starts[row];
    int length = ends[row] - from;
    int to = text.grow(length) - length;
    byte[] bytes = bytes();
    int all = 0;
    int flips = 0;
    for (int at = 0; at < length; at++) {
      int b = bytes[from + at];
      // The sign bit is set for a letter, which spares a branch that could not be foreseen.
      int flip = (((firstLetter - 1 - b) & (b - firstLetter - 26)) >> 31) & CASE_BIT;
      bytes[to + at] = (byte) (b ^ flip);
      all |= b;
      flips |= flip;
    }
    boolean changed = all >= 0 && flips != 0;
    starts[row] = changed ? to : from;
    ends[row] = starts[row] + length;
    return all >= 0;
  }

  /** What any edit makes of the texts, for which they are decoded. */
  public TextVector edited(RowBatch batch, UnaryOperator<String> edit) {
    TextVector result = copy();
    for (int row = 0; row < starts.length; row++) {
      if (batch.isLive(row) && !isNull(row)) {
        result.replace(batch, row, edit);
      }
    }
    return result;
  }

  private void replace(RowBatch batch, int row, UnaryOperator<String> edit) {
    String given = decode(row);
    String edited = edit.apply(given);
    if (edited.equals(given)) {
      return;
    } else if (!Text.isWellFormed(edited)) {
      batch.setAside(row);
      return;
    }
    starts[row] = text.size();
    ends[row] = text.put(edited.getBytes(UTF_8)).size();
  }

  /** These texts, with the other's where they are null. */
  TextVector filledFrom(TextVector other) {
    TextVector result = copy();
    for (int row = 0; row < starts.length; row++) {
      if (isNull(row)) {
        result.starts[row] = other.starts[row];
        result.ends[row] = other.ends[row];
      }
    }
    return result;
  }

  /** Whether the texts have the same letters, or else whether they do not. Null equals null. */
  public BooleanVector equalTo(TextVector other, boolean equal) {
    BooleanVector result = new BooleanVector(starts.length);
    byte[] bytes = bytes();
    for (int row = 0; row < starts.length; row++) {
      int length = ends[row] - starts[row];
      boolean same =
          (isNull(row) || other.isNull(row))
              ? (isNull(row) && other.isNull(row))
              : (length == other.ends[row] - other.starts[row]
                  && ByteSearch.same(bytes, starts[row], bytes, other.starts[row], length));
      result.set(row, same == equal);
    }
    return result;
  }

  private String decode(int row) {
    return new String(bytes(), starts[row], ends[row] - starts[row], UTF_8);
  }

  private TextVector copy() {
    return new TextVector(text, starts.clone(), ends.clone());
  }
}
