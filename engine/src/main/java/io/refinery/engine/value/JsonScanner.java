package io.refinery.engine.value;

import io.refinery.contracts.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks JSON and its UTF-8 in one pass, decoding nothing, and notes where the members of the
 * outermost object stand. One scanner serves one thread.
 */
public final class JsonScanner {
  /** How many offsets a member has: start and end of its quoted name, then of its value. */
  public static final int OFFSETS = 4;

  private static final int FAULT = -1;

  private byte[] in = new byte[0];
  private int[] offsets = new int[16 * OFFSETS];
  private int used;
  private boolean spaced;
  private boolean escaped;
  private String fault = "";
  private int faultAt;

  /** Null if the bytes are one JSON value, else what is wrong and where. */
  public @Nullable Failure scan(byte[] bytes) {
    in = bytes;
    used = 0;
    spaced = false;
    escaped = false;
    int end = value(space(0), 0);
    if (end != FAULT && space(end) < in.length) {
      end = fault(space(end), "more follows the value");
    }
    if (end != FAULT) {
      return null;
    }
    return new Failure(
        faultAt >= in.length
            ? "not valid JSON: it ends too early, at byte " + in.length
            : "not valid JSON at byte " + (faultAt + 1) + ": " + fault);
  }

  /**
   * Scans an object that differs from an earlier one in its values alone, which spares it the
   * names.
   *
   * @param members those of the earlier one, of which there is at least one
   * @return false if it differs in more, or is not JSON; {@link #scan} then tells
   */
  public boolean scanLike(byte[] bytes, byte[] earlier, int[] members) {
    in = bytes;
    used = 0;
    spaced = false;
    escaped = false;
    int at = 0;
    int passed = 0;
    for (int i = 0; i < members.length; i += OFFSETS) {
      int lead = members[i + 2] - passed;
      int end = ByteSearch.same(bytes, at, earlier, passed, lead) ? value(at + lead, 1) : FAULT;
      if (end == FAULT) {
        return false;
      }
      note(members[i] - passed + at, members[i + 1] - passed + at, at + lead, end);
      at = end;
      passed = members[i + 3];
    }
    return peek(at) == '}' && space(at + 1) == bytes.length;
  }

  /** The offsets of the members last scanned, {@link #OFFSETS} for each. */
  public int[] members() {
    return Arrays.copyOf(offsets, used);
  }

  /** Whether the bytes last scanned had white space outside of strings. */
  public boolean sawSpace() {
    return spaced;
  }

  /** Whether a value in the bytes last scanned may have an escape. */
  public boolean sawEscape() {
    return escaped;
  }

  private int value(int at, int depth) {
    return switch (peek(at)) {
      case '"' -> string(at);
      case '{' -> depth < Limits.NESTING ? object(at, depth) : tooDeep(at);
      case '[' -> depth < Limits.NESTING ? array(at, depth) : tooDeep(at);
      case 't' -> word(at, "true");
      case 'f' -> word(at, "false");
      case 'n' -> word(at, "null");
      default -> number(at);
    };
  }

  private int object(int start, int depth) {
    int at = space(start + 1);
    if (peek(at) == '}') {
      return at + 1;
    }
    while (true) {
      int nameEnd = peek(at) == '"' ? string(at) : fault(at, "a name in double quotes is needed");
      if (nameEnd == FAULT) {
        return FAULT;
      }
      int colon = space(nameEnd);
      int valueStart = space(colon + 1);
      int valueEnd =
          peek(colon) == ':' ? value(valueStart, depth + 1) : fault(colon, ": is needed");
      if (valueEnd == FAULT) {
        return FAULT;
      } else if (depth == 0) {
        note(at, nameEnd, valueStart, valueEnd);
      }
      at = space(valueEnd);
      if (peek(at) != ',') {
        return peek(at) == '}' ? at + 1 : fault(at, ", or } is needed");
      }
      at = space(at + 1);
    }
  }

  private int array(int start, int depth) {
    int at = space(start + 1);
    if (peek(at) == ']') {
      return at + 1;
    }
    while (true) {
      at = value(at, depth + 1);
      if (at == FAULT) {
        return FAULT;
      }
      at = space(at);
      if (peek(at) != ',') {
        return peek(at) == ']' ? at + 1 : fault(at, ", or ] is needed");
      }
      at = space(at + 1);
    }
  }

  private int string(int start) {
    byte[] bytes = in;
    int at = start + 1;
    while ((at = ByteSearch.skipPlain(bytes, at, bytes.length, '"', '\\')) < bytes.length) {
      byte b = bytes[at];
      if (b == '"') {
        return at + 1;
      }
      at = b == '\\' ? escape(at) : b < 0 ? character(at) : fault(at, "a bare control character");
      if (at == FAULT) {
        return FAULT;
      }
    }
    return fault(at, "");
  }

  private int escape(int at) {
    escaped = true;
    if (peek(at + 1) != 'u') {
      return "\"\\/bfnrt".indexOf(peek(at + 1)) >= 0 ? at + 2 : fault(at + 1, "an unknown escape");
    }
    for (int i = at + 2; i < at + 6; i++) {
      if (Character.digit(peek(i), 16) < 0) {
        return fault(i, "an escape needs four hexadecimal digits");
      }
    }
    return at + 6;
  }

  private int character(int at) {
    int length = ByteSearch.characterLength(in, at);
    return length > 0 ? at + length : fault(at, "the text is not UTF-8");
  }

  private int number(int start) {
    int whole = peek(start) == '-' ? start + 1 : start;
    int at = peek(whole) == '0' ? whole + 1 : digits(whole, "a value is needed");
    if (at != FAULT && peek(at) == '.') {
      at = digits(at + 1, "a digit is needed after the point");
    }
    if (at != FAULT && (peek(at) | 0x20) == 'e') {
      at = exponent(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
    }
    return at - start > Limits.NUMBER_LENGTH
        ? fault(start, "a number is longer than the limit of " + Limits.NUMBER_LENGTH)
        : at;
  }

  private int exponent(int start) {
    int end = digits(start, "a digit is needed in the exponent");
    int power = 0;
    for (int i = start; i < end; i++) {
      power = power * 10 + in[i] - '0';
      if (power > Limits.NUMBER_EXPONENT) {
        return fault(start, "an exponent is past the limit of " + Limits.NUMBER_EXPONENT);
      }
    }
    return end;
  }

  private int digits(int start, String ifNone) {
    int at = start;
    while (at < in.length && in[at] >= '0' && in[at] <= '9') {
      at++;
    }
    return at > start ? at : fault(start, ifNone);
  }

  private int word(int at, String word) {
    for (int i = 1; i < word.length(); i++) {
      if (peek(at + i) != word.charAt(i)) {
        return fault(at, "a value is needed");
      }
    }
    return at + word.length();
  }

  private int space(int from) {
    int at = from;
    while (at < in.length && isSpace(in[at])) {
      spaced = true;
      at++;
    }
    return at;
  }

  /** Whether JSON allows this byte as white space. */
  public static boolean isSpace(byte b) {
    return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t');
  }

  private void note(int nameStart, int nameEnd, int valueStart, int valueEnd) {
    if (used == offsets.length) {
      offsets = Arrays.copyOf(offsets, used * 2);
    }
    offsets[used++] = nameStart;
    offsets[used++] = nameEnd;
    offsets[used++] = valueStart;
    offsets[used++] = valueEnd;
  }

  private int peek(int at) {
    return at < in.length ? in[at] & 0xFF : 0;
  }

  private int tooDeep(int at) {
    return fault(at, "it is nested past the limit of " + Limits.NESTING);
  }

  private int fault(int at, String what) {
    fault = what;
    faultAt = at;
    return FAULT;
  }
}
