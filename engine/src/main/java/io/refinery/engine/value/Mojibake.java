package io.refinery.engine.value;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** UTF-8 that was read as Windows-1252 or Latin-1, so that é became Ã©. */
public final class Mojibake {
  private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7F]{2,}");
  private static final String HIGH_BYTES = highBytes();

  /** Text may have been garbled again on its way through another system. */
  private static final int MOST_ROUNDS = 3;

  private Mojibake() {}

  /** The text with each garbled stretch as it was meant. Other text stays as it is. */
  public static String repaired(String text) {
    String current = text;
    for (int round = 0; round < MOST_ROUNDS && !Text.isAscii(current); round++) {
      current =
          BEYOND_ASCII
              .matcher(current)
              .replaceAll(run -> Matcher.quoteReplacement(decoded(run.group())));
    }
    return current;
  }

  private static String decoded(String run) {
    byte[] bytes = new byte[run.length()];
    for (int i = 0; i < bytes.length; i++) {
      int place = HIGH_BYTES.indexOf(run.charAt(i));
      if (place < 0 && run.charAt(i) > 0xFF) {
        return run;
      }
      bytes[i] = (byte) (place < 0 ? run.charAt(i) : 0x80 + place);
    }
    String meant = new String(bytes, StandardCharsets.UTF_8);
    // A closing quote after CAFÉ or Fuß spells a rare letter by chance. These start Latin and
    // Cyrillic ones.
    boolean byChance = bytes.length == 2 && "ÂÃÄÅÈÐÑ".indexOf(run.charAt(0)) < 0;
    return byChance || meant.indexOf('\uFFFD') >= 0 ? run : meant;
  }

  private static String highBytes() {
    byte[] bytes = new byte[0x20];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (0x80 + i);
    }
    return new String(bytes, Charset.forName("windows-1252"));
  }
}
