package io.refinery.engine.value;

import com.ibm.icu.text.BreakIterator;
import io.refinery.contracts.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Text as readers see it: a letter with its accents is one character, and so is an emoji, however
 * many code points it joins. Positions count from 1.
 */
public final class Characters {
  public static final Failure TOO_LONG =
      new Failure("the result is text of more than " + Limits.TEXT_LENGTH + " characters");

  private static final char FIRST_COMBINING_MARK = '\u0300';

  private Characters() {}

  public static int count(String text) {
    return isPlain(text) ? text.length() : boundaries(text).length - 1;
  }

  /** Tells whether a cut at an index leaves characters whole. CR LF may be cut. */
  public static IntPredicate cutsOf(String text) {
    if (isPlain(text)) {
      return index -> true;
    }
    int[] at = boundaries(text);
    return index -> Arrays.binarySearch(at, index) >= 0 || text.charAt(index) == '\n';
  }

  public static List<String> each(String text) {
    int[] at = boundaries(text);
    return IntStream.range(1, at.length).mapToObj(i -> text.substring(at[i - 1], at[i])).toList();
  }

  /**
   * Up to so many characters from a position on. A negative position counts from the end, and 0 is
   * taken for 1. What lies outside the text is left out.
   */
  public static String substring(String text, long start, long length) {
    int[] at = isPlain(text) ? null : boundaries(text);
    int count = at == null ? text.length() : at.length - 1;
    int from =
        (int) (start < 0 ? Math.max(0, count + start) : Math.min(count, Math.max(0, start - 1)));
    int to = from + (int) Math.max(0, Math.min(length, count - from));
    return at == null ? text.substring(from, to) : text.substring(at[from], at[to]);
  }

  /** The text filled up at its start to a width, or a {@link Failure}. Longer text is not cut. */
  public static Object padStart(String text, long width, String filler) {
    Object padding = padding(text, width, filler);
    return padding instanceof String filled ? filled + text : padding;
  }

  /** As {@link #padStart}, at the end. */
  public static Object padEnd(String text, long width, String filler) {
    Object padding = padding(text, width, filler);
    return padding instanceof String filled ? text + filled : padding;
  }

  /** The text with every occurrence replaced, or a {@link Failure}. Empty text occurs nowhere. */
  public static Object replace(String text, String find, String with) {
    if (find.isEmpty()) {
      return text;
    }
    long length = text.length();
    int growth = with.length() - find.length();
    if (growth > 0) {
      for (int at = text.indexOf(find); at >= 0; at = text.indexOf(find, at + find.length())) {
        length += growth;
      }
    }
    return length > Limits.TEXT_LENGTH ? TOO_LONG : text.replace(find, with);
  }

  private static Object padding(String text, long width, String filler) {
    int count = count(text);
    if (width <= count) {
      return "";
    } else if (filler.isEmpty()) {
      return new Failure("empty text cannot pad anything");
    }
    int each = count(filler);
    long missing = width - count;
    if (width > Limits.TEXT_LENGTH
        || missing / each * filler.length() + text.length() > Limits.TEXT_LENGTH) {
      return TOO_LONG;
    }
    return filler.repeat((int) (missing / each)) + substring(filler, 1, missing % each);
  }

  /** Whether each char is a character, so that ICU's tables need not be loaded. */
  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_COMBINING_MARK || text.charAt(i) == '\r') {
        return false;
      }
    }
    return true;
  }

  private static int[] boundaries(String text) {
    if (isPlain(text)) {
      return IntStream.rangeClosed(0, text.length()).toArray();
    }
    BreakIterator breaks = BreakIterator.getCharacterInstance(Locale.ROOT);
    breaks.setText(text);
    return IntStream.iterate(0, at -> at != BreakIterator.DONE, at -> breaks.next()).toArray();
  }
}
