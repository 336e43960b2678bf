package io.refinery.connectors.excel;

import io.refinery.connectors.file.Durations;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format makes of its number.
 *
 * @param pieces for a code, its fixed texts, with one digit between each two
 */
record CellFormat(Shows shows, List<String> pieces) {
  enum Shows {
    NUMBER,
    /** Digits with zeros in front, and perhaps signs between them. */
    CODE,
    DATE,
    TIME,
    TIMESTAMP,
    /** Hours that go on past 24. */
    DURATION
  }

  /** Excel keeps this many digits; any more are the noise of binary fractions. */
  static final MathContext DIGITS = new MathContext(15);

  private static final double LARGEST_SERIAL = 3e6;

  /** A quoted or escaped text, a filler, something in brackets, or one sign. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\"([^\"]*)\"|\\\\(.)|[_*].|\\[[^]]*]|.");

  static CellFormat of(@Nullable Integer id, @Nullable String code) {
    if (code == null) {
      // East Asian and Thai dates and times are built in, and so never spelt out.
      int known = id == null ? 0 : id;
      boolean time = known == 32 || known == 33 || known == 75 || known == 76;
      boolean date =
          (known >= 27 && known <= 36)
              || (known >= 50 && known <= 58)
              || (known >= 71 && known <= 81);
      return new CellFormat(time ? Shows.TIME : date ? Shows.DATE : Shows.NUMBER, List.of());
    }
    StringBuilder signs = new StringBuilder();
    List<String> pieces = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    for (Matcher token = TOKEN.matcher(code); token.find() && !token.group().equals(";"); ) {
      String text = token.group();
      if (token.group(1) != null || token.group(2) != null) {
        piece.append(token.group(1) != null ? token.group(1) : token.group(2));
      } else if (text.matches("(?i)\\[(h+|m+|s+)]")) {
        return new CellFormat(Shows.DURATION, List.of());
      } else if (text.equals("0")) {
        pieces.add(piece.toString());
        piece.setLength(0);
        signs.append(text);
      } else if (text.matches("[-() /+]")) {
        piece.append(text);
      } else if (text.length() == 1) {
        signs.append(text);
      }
    }
    pieces.add(piece.toString());
    return new CellFormat(shows(Text.lower(signs.toString())), List.copyOf(pieces));
  }

  private static Shows shows(String signs) {
    if (signs.matches("00+")) {
      return Shows.CODE;
    } else if (signs.replaceAll("s[.,]0+", "s").matches(".*([0#?]|general).*")) {
      return Shows.NUMBER;
    }
    boolean time = signs.matches(".*[hs].*");
    if (signs.matches(".*([yd]|mmm).*") || (!time && signs.contains("m"))) {
      return time ? Shows.TIMESTAMP : Shows.DATE;
    }
    return time ? Shows.TIME : Shows.NUMBER;
  }

  /** The cell's value. A part of it that the format hides, such as a date's time, is kept. */
  Object read(BigDecimal stored, boolean from1904) {
    if (shows == Shows.NUMBER
        || shows == Shows.CODE
        || Math.abs(stored.doubleValue()) > LARGEST_SERIAL) {
      Object number = number(stored);
      return shows == Shows.CODE && number instanceof Long whole && whole >= 0
          ? code(whole.toString())
          : number;
    }
    long millis = Math.round(stored.doubleValue() * SerialDates.MILLIS_PER_DAY);
    Duration span = Duration.ofMillis(millis);
    if (shows == Shows.DURATION || (shows == Shows.TIME && (millis < 0 || span.toDays() == 1))) {
      return Durations.text(span);
    } else if (shows != Shows.DATE
        && millis >= 0
        && span.toDays() == 0
        && (shows == Shows.TIME || !from1904)) {
      return LocalTime.MIDNIGHT.plus(span);
    }
    Instant instant = SerialDates.instant(millis, from1904);
    if (instant == null) {
      return number(stored);
    }
    return shows == Shows.DATE && millis % SerialDates.MILLIS_PER_DAY == 0
        ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
        : instant;
  }

  /** A whole number that is stored with all its digits has no noise to lose. */
  private static Object number(BigDecimal stored) {
    BigDecimal number = stored.scale() == 0 ? stored : stored.round(DIGITS).stripTrailingZeros();
    if (number.scale() > 0) {
      return number;
    }
    BigInteger whole = number.toBigInteger();
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
  }

  private String code(String number) {
    int places = pieces.size() - 1;
    String digits = "0".repeat(Math.max(0, places - number.length())) + number;
    int extra = digits.length() - places;
    StringBuilder code = new StringBuilder(pieces.get(0)).append(digits, 0, extra);
    for (int place = 0; place < places; place++) {
      code.append(digits.charAt(extra + place)).append(pieces.get(place + 1));
    }
    return code.toString();
  }
}
