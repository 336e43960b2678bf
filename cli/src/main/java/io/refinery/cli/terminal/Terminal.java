package io.refinery.cli.terminal;

import java.util.regex.Pattern;

/** Makes users' text safe to print: a control character is shown as JSON would escape it. */
public final class Terminal {
  private static final String UNSAFE = "\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069";
  private static final Pattern IN_LINE = Pattern.compile("[" + UNSAFE + "]");
  private static final Pattern IN_LINES = Pattern.compile("[" + UNSAFE + "&&[^\\n]]");

  private Terminal() {}

  /** Compact JSON comes through this with its meaning intact. */
  public static String line(String text) {
    return escape(IN_LINE, text);
  }

  public static String lines(String text) {
    return escape(IN_LINES, text);
  }

  private static String escape(Pattern unsafe, String text) {
    return unsafe
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
