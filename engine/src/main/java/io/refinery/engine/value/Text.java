package io.refinery.engine.value;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import java.text.Normalizer;
import java.util.Locale;

/** Unicode's rules for text, the same on every machine. ASCII never loads ICU's tables. */
public final class Text {
  private Text() {}

  /** Whether Unicode counts this as white space, which no-break spaces are too. */
  public static boolean isSpace(int c) {
    if (c < 0x85) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return c == 0x85 || Character.isSpaceChar(c);
  }

  public static String strip(String text) {
    return stripStart(stripEnd(text));
  }

  public static String stripStart(String text) {
    int start = 0;
    while (start < text.length() && isSpace(text.charAt(start))) {
      start++;
    }
    return text.substring(start);
  }

  public static String stripEnd(String text) {
    int end = text.length();
    while (end > 0 && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(0, end);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  public static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  /** Each word with a capital first letter and the rest small. */
  public static String title(String text) {
    return UCharacter.toTitleCase(Locale.ROOT, text, null);
  }

  /** The form in which texts are equal if they differ only in case or composition. */
  public static String fold(String text) {
    if (isAscii(text)) {
      return lower(text);
    }
    String folded = UCharacter.foldCase(Normalizer2.getNFDInstance().normalize(text), true);
    return Normalizer2.getNFCInstance().normalize(folded);
  }

  /** The text with each letter and its accents composed, which is Unicode's form NFC. */
  public static String composed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= '\u0300') {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** The text of bytes that are known to be ASCII. */
  @SuppressWarnings("deprecation") // Exact for ASCII, and unlike its successor it is inlined.
  public static String ofAscii(byte[] bytes, int from, int to) {
    return new String(bytes, 0, from, to - from);
  }

  public static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether UTF-8 can hold the text. JSON's escapes can spell half a character, which it cannot.
   */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (isHalfCharacter(text, i)) {
        return false;
      }
    }
    return true;
  }

  static boolean isHalfCharacter(String text, int at) {
    char c = text.charAt(at);
    if (Character.isHighSurrogate(c)) {
      return at + 1 == text.length() || !Character.isLowSurrogate(text.charAt(at + 1));
    }
    return Character.isLowSurrogate(c)
        && (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1)));
  }

  /** Where the nth separator starts, counted from the end if n is negative; -1 if there is none. */
  public static int indexOfNth(String text, String separator, long n) {
    if (separator.isEmpty() || n == 0) {
      return -1;
    }
    int length = separator.length();
    int at = n > 0 ? text.indexOf(separator) : text.lastIndexOf(separator);
    for (long left = n; at >= 0 && left != 1 && left != -1; left -= Long.signum(n)) {
      at = n > 0 ? text.indexOf(separator, at + length) : text.lastIndexOf(separator, at - length);
    }
    return at;
  }
}
