package io.refinery.engine.learn;

import io.refinery.engine.value.Text;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Guesses the formats in which a text could be a date or time. Each guess is yet to be tried. */
final class DateFormats {
  private static final List<String> MONTHS =
      Stream.of(Month.values()).map(month -> Text.lower(month.name())).toList();
  private static final List<String> DAYS =
      Stream.of(DayOfWeek.values()).map(day -> Text.lower(day.name())).toList();
  private static final int MOST_TOKENS = 24;

  /** What is tried first where a text could be read in several ways. */
  enum Order {
    MONTH_FIRST(0, "Mdy", "dMy", "yMd"),
    DAY_FIRST(0.04, "dMy", "Mdy", "yMd"),
    YEAR_FIRST(0.08, "yMd", "dMy", "Mdy"),
    TIME(0.12, "yMd", "dMy", "Mdy");

    final double cost;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> fields;

    Order(double cost, String... fields) {
      this.cost = cost;
      this.fields = List.of(fields);
    }
  }

  private DateFormats() {}

  static List<String> of(String text, Order order) {
    List<String> tokens = Tokens.of(text);
    if (tokens.size() == 1 && Tokens.isNumber(text)) {
      return ofDigits(text.length(), order);
    } else if (tokens.size() > MOST_TOKENS) {
      return List.of();
    }
    // What only the order can settle stays null.
    List<@Nullable String> fields = new ArrayList<>();
    String clock = text.toLowerCase(Locale.ROOT).matches(".*\\d ?[ap]m\\b.*") ? "h" : "H";
    int timeFields = 0;
    for (int at = 0; at < tokens.size(); at++) {
      String token = tokens.get(at);
      String before = at > 0 ? tokens.get(at - 1) : "";
      String next = at + 1 < tokens.size() ? tokens.get(at + 1) : "";
      if (timeFields > 1 && (token.equals("+") || token.equals("-")) && at + 4 >= tokens.size()) {
        fields.add(text.endsWith(":" + tokens.get(tokens.size() - 1)) ? "XXX" : "XX");
        break;
      } else if (!Tokens.isNumber(token)) {
        fields.add(ofWord(token, timeFields > 0));
      } else if (timeFields == 0
          && token.length() <= 2
          && (next.equals(":")
              || next.equalsIgnoreCase("h")
              || isHalfOfDay(next)
              || (next.equals(" ") && at + 2 < tokens.size() && isHalfOfDay(tokens.get(at + 2)))
              || (order == Order.TIME && next.equals(".")))) {
        fields.add(clock.repeat(2));
        timeFields = 1;
      } else if (timeFields > 0
          && timeFields < 3
          && (before.equals(":")
              || before.equalsIgnoreCase("h")
              || (order == Order.TIME && before.equals(".")))) {
        fields.add(timeFields++ == 1 ? "mm" : "ss");
      } else if (timeFields == 3
          && (before.equals(".") || before.equals(","))
          && token.length() <= 9) {
        fields.add("S".repeat(token.length()));
        timeFields++;
      } else {
        fields.add(
            token.length() == 4
                ? "yyyy"
                : token.length() == 8 ? "yyyyMMdd" : token.length() == 6 ? "HHmmss" : null);
      }
    }
    // Points between day and month are all but unknown where the month comes first.
    Order likely =
        order == Order.MONTH_FIRST && text.matches("\\d+\\.\\d+\\.\\d+.*")
            ? Order.DAY_FIRST
            : order;
    Set<String> formats = new LinkedHashSet<>();
    likely.fields.forEach(sequence -> formats.addAll(settled(fields, sequence)));
    return List.copyOf(formats);
  }

  static boolean isMonth(String word) {
    return isNameIn(MONTHS, Text.lower(word));
  }

  /** Gives the open numbers the fields that are still missing, in this order. */
  private static List<String> settled(List<@Nullable String> fields, String sequence) {
    StringBuilder missing = new StringBuilder(sequence);
    boolean hasMonth = fields.contains("MMM") || fields.contains("MMMM");
    if (fields.contains("yyyy")) {
      missing.deleteCharAt(missing.indexOf("y"));
      int year = fields.indexOf("yyyy");
      if (fields.indexOf(null) > year && !hasMonth) {
        missing.replace(0, 2, "Md");
      }
    }
    if (hasMonth) {
      missing.deleteCharAt(missing.indexOf("M"));
    }
    int open = Collections.frequency(fields, null);
    if (open > missing.length() + 3 || open == missing.length() + 1) {
      return List.of();
    } else if (open > missing.length()) {
      missing.append("Hms");
    } else if (open > 0 && open < missing.length()) {
      // With a year, it is the day that is left out. Without one, it could be either.
      boolean yearly = fields.contains("yyyy") || sequence.startsWith("y");
      missing.deleteCharAt(missing.indexOf(yearly ? "d" : "y"));
      if (yearly && missing.length() == 2) {
        missing.replace(0, 2, "My");
      }
    }
    StringBuilder format = new StringBuilder();
    int next = 0;
    for (String field : fields) {
      format.append(field != null ? field : String.valueOf(missing.charAt(next++)).repeat(2));
    }
    return List.of(format.toString().replace("''", ""));
  }

  private static String ofWord(String token, boolean afterTime) {
    String small = Text.lower(token);
    if (isNameIn(MONTHS, small)) {
      return small.length() == 3 ? "MMM" : "MMMM";
    } else if (isNameIn(DAYS, small)) {
      return small.length() == 3 ? "EEE" : "EEEE";
    } else if (afterTime && isHalfOfDay(token)) {
      return "a";
    }
    return Tokens.isWord(token) || "[]{}#".contains(token) ? "'" + token + "'" : token;
  }

  private static boolean isHalfOfDay(String token) {
    return token.equalsIgnoreCase("am") || token.equalsIgnoreCase("pm");
  }

  private static boolean isNameIn(List<String> names, String word) {
    for (String name : names) {
      if (name.equals(word) || (word.length() == 3 && name.startsWith(word))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> ofDigits(int count, Order order) {
    return switch (count) {
      case 3 -> order == Order.TIME ? List.of("Hmm") : List.of();
      case 4 -> List.of(order == Order.TIME ? "HHmm" : order == Order.YEAR_FIRST ? "yyMM" : "MMyy");
      case 6 ->
          switch (order) {
            case MONTH_FIRST -> List.of("yyyyMM", "MMddyy");
            case DAY_FIRST -> List.of("ddMMyy", "MMyyyy");
            case YEAR_FIRST -> List.of("yyMMdd");
            case TIME -> List.of("HHmmss");
          };
      case 7 -> List.of("yyyyDDD");
      case 8 ->
          order == Order.YEAR_FIRST || order == Order.TIME
              ? List.of("yyyyMMdd")
              : List.of(order == Order.DAY_FIRST ? "ddMMyyyy" : "MMddyyyy");
      case 9, 10 -> List.of("epoch_seconds");
      case 12 -> List.of("yyyyMMddHHmm");
      case 13 -> List.of("epoch_millis");
      case 14 -> List.of("yyyyMMddHHmmss");
      default -> List.of();
    };
  }
}
