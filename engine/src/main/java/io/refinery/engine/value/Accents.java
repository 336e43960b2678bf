package io.refinery.engine.value;

import java.text.Normalizer;

/** Takes accents and strokes off Latin and Greek letters. */
public final class Accents {
  // Unicode does not take these apart into a letter and a mark.
  private static final String STROKED = "ØøŁłĐđĦħŦŧı";
  private static final String UNSTROKED = "OoLlDdHhTti";

  private Accents() {}

  public static String remove(String text) {
    if (Text.isAscii(text)) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length());
    boolean afterLetter = false;
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      at += Character.charCount(c);
      if (!(afterLetter && isAccent(c))) {
        afterLetter = takesAccents(c);
        out.appendCodePoint(afterLetter && c >= 0x80 ? bare(c) : c);
      }
    }
    return out.toString();
  }

  private static int bare(int letter) {
    String parts = Normalizer.normalize(Character.toString(letter), Normalizer.Form.NFD);
    int stroked = STROKED.indexOf(parts.codePointAt(0));
    if (stroked >= 0) {
      return UNSTROKED.charAt(stroked);
    }
    return parts.length() > Character.charCount(letter) ? parts.codePointAt(0) : letter;
  }

  private static boolean takesAccents(int c) {
    Character.UnicodeScript script = Character.UnicodeScript.of(c);
    return Character.isLetter(c)
        && (script == Character.UnicodeScript.LATIN || script == Character.UnicodeScript.GREEK);
  }

  private static boolean isAccent(int c) {
    return Character.UnicodeBlock.COMBINING_DIACRITICAL_MARKS.equals(Character.UnicodeBlock.of(c));
  }
}
