package io.refinery.engine.value;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Type;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Arrays;

/**
 * Reads the commonest spellings of numbers, truths and times straight from their bytes. Each method
 * either gives the sink what decoding would give, or gives it nothing and answers false.
 */
public final class PlainScalars {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int GROUP = 3;
  private static final int DATE_LENGTH = "2026-01-31".length();
  private static final int SECONDS_LENGTH = "2026-01-31T09:00:00".length();
  private static final int OFFSET_LENGTH = "+01:00".length();
  private static final int NANO_DIGITS = 9;
  private static final int NONE = Integer.MIN_VALUE;

  private PlainScalars() {}

  /** Reads valid JSON that is no string. */
  public static boolean readJson(byte[] json, int from, int to, ScalarSink sink) {
    return json[from] > '9'
        ? truth(json, from, to, sink)
        : number(json, from, to, NumberText.PLAIN, Type.ANY, sink);
  }

  /** Reads text as the conversion would. */
  public static boolean read(Conversion as, byte[] text, int from, int to, ScalarSink sink) {
    Type type = as.type();
    if (from == to) {
      return false;
    } else if (type == Type.INTEGER || type == Type.DECIMAL) {
      return number(text, from, to, as.numbers(), type, sink);
    } else if (type == Type.TIMESTAMP || type == Type.DATE) {
      return as.formats().isEmpty() && moment(text, from, to, as, sink);
    }
    return type == Type.BOOLEAN && truth(text, from, to, sink);
  }

  private static boolean truth(byte[] text, int from, int to, ScalarSink sink) {
    byte[] word = text[from] == 't' ? TRUE : FALSE;
    boolean spelt = Arrays.equals(text, from, to, word, 0, word.length);
    if (spelt) {
      sink.bool(text[from] == 't');
    }
    return spelt;
  }

  /** Under the type ANY, a number is a decimal if it has a fraction. */
  private static boolean number(
      byte[] text, int from, int to, NumberText style, Type type, ScalarSink sink) {
    int start = text[from] == '-' ? from + 1 : from;
    if (to - start > DIGITS_IN_LONG) {
      return false;
    }
    int mark = style == NumberText.COMMA ? ',' : '.';
    int wholeEnd = to;
    boolean grouped = false;
    long digits = 0;
    for (int at = start; at < to; at++) {
      int b = text[at];
      if (b >= '0' && b <= '9') {
        digits = digits * 10 + (b - '0');
      } else if (wholeEnd < to) {
        return false;
      } else if (b == mark) {
        wholeEnd = at;
      } else {
        grouped = true;
      }
    }
    if (wholeEnd == start || (grouped && !isInThrees(text, start, wholeEnd, style))) {
      return false;
    }
    long signed = start == from ? digits : -digits;
    if (wholeEnd == to && type != Type.DECIMAL) {
      sink.integer(signed);
    } else if (type != Type.INTEGER) {
      sink.decimal(signed, Math.max(0, to - wholeEnd - 1));
    } else {
      return false;
    }
    return true;
  }

  private static boolean isInThrees(byte[] text, int from, int to, NumberText style) {
    int first = (to - from) % (GROUP + 1);
    if (style == NumberText.PLAIN || first == 0 || to - from == first || text[from] == '0') {
      return false;
    }
    byte separator = text[from + first];
    boolean regular = separator == ' ' || separator == (style == NumberText.COMMA ? '.' : ',');
    for (int at = from; at < to; at++) {
      regular &= (to - at) % (GROUP + 1) == 0 ? text[at] == separator : digit(text, at) >= 0;
    }
    return regular;
  }

  private static boolean moment(byte[] text, int from, int to, Conversion as, ScalarSink sink) {
    boolean isDate = as.type() == Type.DATE;
    int day =
        (isDate ? to - from == DATE_LENGTH : to - from >= SECONDS_LENGTH) ? day(text, from) : NONE;
    if (day == NONE) {
      return false;
    } else if (isDate) {
      sink.date(day);
      return true;
    }
    int minutes = minutes(text, from + 11);
    int second = pair(text, from + 17);
    boolean parted = (text[from + 10] == 'T' || text[from + 10] == ' ') && text[from + 16] == ':';
    if (!parted || minutes == NONE || second < 0 || second > 59) {
      return false;
    }
    int at = from + SECONDS_LENGTH;
    int nanos = 0;
    if (at + 1 < to && text[at] == '.' && digit(text, at + 1) >= 0) {
      at++;
      for (int place = 0; place < NANO_DIGITS; place++) {
        nanos = nanos * 10 + (at < to && digit(text, at) >= 0 ? text[at++] - '0' : 0);
      }
    }
    int offset = at == to && as.zone().equals(ZoneOffset.UTC) ? 0 : offset(text, at, to);
    if (offset == NONE) {
      return false;
    }
    sink.timestamp((day * 24L * 60 + minutes - offset) * 60 + second, nanos);
    return true;
  }

  private static int day(byte[] text, int at) {
    int century = pair(text, at);
    int year = pair(text, at + 2);
    int month = pair(text, at + 5);
    int day = pair(text, at + 8);
    if ((century | year) < 0 || text[at + 4] != '-' || text[at + 7] != '-') {
      return NONE;
    }
    year += century * 100;
    return month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))
        ? NONE
        : (int) LocalDate.of(year, month, day).toEpochDay();
  }

  /** In minutes. */
  private static int offset(byte[] text, int from, int to) {
    if (to - from != OFFSET_LENGTH) {
      return to - from == 1 && text[from] == 'Z' ? 0 : NONE;
    }
    int minutes = minutes(text, from + 1);
    if (minutes == NONE || minutes * 60 > ZoneOffset.MAX.getTotalSeconds()) {
      return NONE;
    }
    return text[from] == '+' ? minutes : text[from] == '-' ? -minutes : NONE;
  }

  /** Of a time such as 09:30. */
  private static int minutes(byte[] text, int at) {
    int hour = pair(text, at);
    int minute = pair(text, at + 3);
    return (hour | minute) < 0 || hour > 23 || minute > 59 || text[at + 2] != ':'
        ? NONE
        : hour * 60 + minute;
  }

  /** Negative unless both bytes are digits. */
  private static int pair(byte[] text, int at) {
    return digit(text, at) * 10 + digit(text, at + 1);
  }

  private static int digit(byte[] text, int at) {
    int digit = (text[at] - '0') & 0xFF;
    return digit <= 9 ? digit : -100;
  }
}
