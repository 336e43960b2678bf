package io.refinery.connectors.excel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a workbook spells the characters that XML cannot hold, as in {@code _x000D_}. */
final class Escapes {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern UNSAFE =
      Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{FFFE}\\x{FFFF}]|_(?=x\\p{XDigit}{4})");

  private Escapes() {}

  static String read(String stored) {
    return stored.contains("_x")
        ? ESCAPE
            .matcher(stored)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))))
        : stored;
  }

  static String write(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(unsafe -> "_x%04X_".formatted((int) unsafe.group().charAt(0)));
  }
}
