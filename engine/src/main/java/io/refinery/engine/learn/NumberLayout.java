package io.refinery.engine.learn;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a number is written. The group mark is empty for no groups. */
record NumberLayout(
    int leastDigits,
    int leastPlaces,
    int mostPlaces,
    String decimalMark,
    String groupMark,
    double cost) {
  private static final int ALL_PLACES = 10;
  private static final List<Search> SPELLINGS =
      Stream.of(
              "-?\\d+",
              "\\d+",
              "-?\\d+\\.\\d+",
              "\\d+\\.\\d+",
              "-?\\d+,\\d+",
              "-?\\d{1,3}(?:[, '’_\\xA0]\\d{3})+(?:\\.\\d+)?",
              "\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?",
              "-?\\d{1,3}(?:[. \\xA0]\\d{3})+(?:,\\d+)?")
          .map(Search::new)
          .toList();

  /** A number as a result shows it, with the layouts that could have written it so. */
  record Shown(String text, BigDecimal value, List<NumberLayout> layouts) {}

  static List<Shown> in(String output) {
    Set<Shown> shown = new LinkedHashSet<>();
    for (int kind = 0; kind < SPELLINGS.size(); kind++) {
      String mark = kind == 4 || kind == 7 ? "," : ".";
      for (String text : SPELLINGS.get(kind).all(output)) {
        if (text.length() < 40) {
          shown.add(read(text, mark));
        }
      }
    }
    return List.copyOf(shown);
  }

  static @Nullable BigDecimal longestIn(String output) {
    return in(output).stream()
        .max(Comparator.comparingInt(shown -> shown.text.length()))
        .map(Shown::value)
        .orElse(null);
  }

  private static Shown read(String text, String mark) {
    int point = text.lastIndexOf(mark);
    String whole = (point < 0 ? text : text.substring(0, point)).replace("-", "");
    String fraction = point < 0 ? "" : text.substring(point + 1);
    String digits = Tokens.skeleton(whole);
    BigDecimal size = new BigDecimal(fraction.isEmpty() ? digits : digits + "." + fraction);
    List<String> groupMarks =
        digits.length() < whole.length()
            ? List.of(whole.substring(whole.length() - 4, whole.length() - 3))
            : digits.length() > 3 ? List.of("") : List.of("", mark.equals(".") ? "," : ".");
    int places = fraction.length();
    List<NumberLayout> layouts = new ArrayList<>();
    for (String group : groupMarks) {
      for (int least : new LinkedHashSet<>(List.of(1, digits.length()))) {
        double cost = (least > 1 ? 0.9 : 0) + (group.isEmpty() ? 0 : 0.2);
        layouts.add(new NumberLayout(least, places, places, mark, group, cost + 0.25));
        if (least == 1) {
          layouts.add(
              new NumberLayout(1, 0, ALL_PLACES, mark, group, cost + (places == 0 ? 0.1 : 0.3)));
          for (int most = Math.max(1, places); most <= places + 2; most++) {
            layouts.add(new NumberLayout(1, 0, most, mark, group, cost + 0.45 + 0.05 * most));
          }
        }
      }
    }
    return new Shown(text, text.startsWith("-") ? size.negate() : size, layouts);
  }

  /** As {@code NumberPattern} writes it, which takes too long to set up for each candidate. */
  String write(BigDecimal number) {
    BigDecimal rounded = number.setScale(mostPlaces, RoundingMode.HALF_UP).stripTrailingZeros();
    String plain = rounded.abs().setScale(Math.max(leastPlaces, rounded.scale())).toPlainString();
    int point = plain.indexOf('.');
    StringBuilder text = new StringBuilder(point < 0 ? plain : plain.substring(0, point));
    text.insert(0, "0".repeat(Math.max(0, leastDigits - text.length())));
    for (int at = text.length() - 3; at > 0; at -= 3) {
      text.insert(at, groupMark);
    }
    return (rounded.signum() < 0 ? "-" : "")
        + text
        + (point < 0 ? "" : decimalMark + plain.substring(point + 1));
  }

  /** Whether it writes no more than a whole number's digits. */
  boolean isBare() {
    return leastDigits == 1 && leastPlaces == 0 && groupMark.isEmpty();
  }

  String expression(String number) {
    StringBuilder format = new StringBuilder("0".repeat(leastDigits));
    if (!groupMark.isEmpty()) {
      format.insert(0, "#".repeat(Math.max(0, 4 - leastDigits))).insert(format.length() - 3, ',');
    }
    if (mostPlaces > 0) {
      format
          .append('.')
          .append("0".repeat(leastPlaces))
          .append("#".repeat(mostPlaces - leastPlaces));
    }
    List<Object> settings = new ArrayList<>(List.of(format.toString()));
    boolean ownGroups =
        !groupMark.isEmpty() && !groupMark.equals(decimalMark.equals(".") ? "," : ".");
    if (ownGroups || !decimalMark.equals(".")) {
      settings.add(decimalMark);
    }
    if (ownGroups) {
      settings.add(groupMark);
    }
    return Piece.written("format_number", number, settings.toArray());
  }
}
