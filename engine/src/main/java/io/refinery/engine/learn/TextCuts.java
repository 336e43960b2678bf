package io.refinery.engine.learn;

import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The ways to take a part of a text. Each is proposed only where it finds something in one row. */
final class TextCuts {
  private static final int FARTHEST_ITEM = 11;
  private static final int LONGEST_COUNT = 40;
  private static final int MOST_LANDMARKS = 40;

  private record Kind(Search search, double cost) {
    Kind(String pattern, double cost) {
      this(new Search(pattern), cost);
    }
  }

  private static final List<Kind> KINDS =
      List.of(
          new Kind("\\d+", 1.05),
          new Kind("\\pL+", 1.15),
          new Kind("[\\pL\\d]+", 1.3),
          new Kind("\\S+", 1.3),
          new Kind("\\d+(?:[.,]\\d+)*", 1.25),
          new Kind("-?\\d+(?:\\.\\d+)?", 1.35),
          new Kind("\\p{Lu}\\p{Ll}+", 1.5),
          new Kind("\\p{Lu}+", 1.5),
          new Kind("\\p{Ll}+", 1.8),
          new Kind("\\p{Lu}{2,}", 1.5),
          new Kind("\\pL+(?:[ '-]\\pL+)*", 1.5),
          new Kind("\\d+(?:[-/:.]\\d+)+", 1.45),
          new Kind("\\pL+-?\\d+", 1.6),
          new Kind("[\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+", 1.3),
          new Kind("\\d{4}", 1.6),
          new Kind("\\d{5}", 1.6),
          new Kind("\\d{3}", 1.9),
          new Kind("\\d.*", 1.8),
          new Kind("\\pL.*", 1.7),
          new Kind("^\\D+", 1.7),
          new Kind("\\D+$", 1.8));
  private static final Search NO_DIGIT = new Search("\\D");
  private static final Search LEADING_ZEROS = new Search("^0+");

  private TextCuts() {}

  /**
   * Cuts at separators and around kinds of characters.
   *
   * @param landmarks stretches with words in them, such as {@code id=}, that may separate too
   */
  static List<Piece<String>> byContent(Piece<String> piece, String text, List<String> landmarks) {
    List<Piece<String>> cuts = new ArrayList<>();
    if (!Text.strip(text).equals(text)) {
      cuts.add(trimmed(piece));
    }
    for (String separator : Tokens.separators(text)) {
      atSeparator(piece, text, separator, separator.length() > 1 ? -0.05 : 0, cuts);
    }
    for (String landmark : landmarks) {
      if (text.contains(landmark)) {
        double cost = 1.6 - 0.05 * Tokens.of(landmark).size();
        cuts.add(side(piece, cost, "text_after", landmark, 1));
        cuts.add(side(piece, cost + 0.2, "text_before", landmark, 1));
        // These leave a text without the landmark whole.
        Piece<List<String>> parts =
            piece.call(cost + 0.1, all -> split(all, landmark), "split", landmark);
        cuts.add(Search.item(parts, 0, -1));
        cuts.add(Search.item(parts, 0.1, 0));
      }
    }
    for (Kind kind : KINDS) {
      int count = kind.search.all(text).size();
      if (count > 0) {
        cuts.add(kind.search.first(piece, kind.cost));
        items(kind.search.all(piece), count, kind.cost, 1, cuts);
      }
    }
    if (text.startsWith("0")) {
      cuts.add(LEADING_ZEROS.removed(piece, 1.2));
    }
    return cuts;
  }

  static Piece<String> trimmed(Piece<String> piece) {
    return piece.call(0.3, Text::strip, "trim");
  }

  static Piece<String> digits(Piece<String> piece) {
    return NO_DIGIT.removed(piece, 1.2);
  }

  /** Cuts by counting characters, which give some part of the wanted text, in any case. */
  static List<Piece<String>> byCounting(
      Piece<String> piece, String text, String wanted, boolean anywhere) {
    List<Piece<String>> cuts = new ArrayList<>();
    String small = Text.lower(text);
    int length = small.length();
    for (int from = 0; from < length; from++) {
      for (int to = from + 1; to <= length && wanted.contains(small.substring(from, to)); to++) {
        int start = from + 1;
        int count = to - from;
        int back = from - length;
        int dropped = length - to;
        if (from == 0 && count <= LONGEST_COUNT) {
          cuts.add(
              piece.call(
                  count == 1 ? 0.9 : 1.45,
                  all -> Characters.substring(all, 1, count),
                  "left",
                  count));
        }
        if (dropped == 0 && count <= LONGEST_COUNT) {
          cuts.add(
              piece.call(1.5, all -> Characters.substring(all, -count, count), "right", count));
        }
        if (from > 0 && dropped == 0 && from <= LONGEST_COUNT) {
          cuts.add(
              piece.call(
                  from == 1 ? 1.2 : 1.7,
                  all -> Characters.substring(all, start, Long.MAX_VALUE),
                  "substring",
                  start));
        }
        if (anywhere && dropped > 0 && dropped <= 8 && from <= 2) {
          cuts.add(withoutEnds(piece, from, dropped));
        }
        if (anywhere && from > 0 && dropped > 0 && count <= 12) {
          cuts.add(
              piece.call(
                  2, all -> Characters.substring(all, start, count), "substring", start, count));
          cuts.add(
              piece.call(
                  2.2, all -> Characters.substring(all, back, count), "substring", back, count));
        }
      }
    }
    return cuts;
  }

  /** Short stretches of the first text with a word in them, which many of the others hold too. */
  static List<String> landmarks(List<String> texts) {
    List<String> tokens = Tokens.of(texts.get(0));
    Set<String> landmarks = new LinkedHashSet<>();
    for (int from = 0; from < tokens.size(); from++) {
      for (int to = from + 1; to <= Math.min(from + 3, tokens.size()); to++) {
        List<String> stretch = tokens.subList(from, to);
        String landmark = String.join("", stretch);
        int holding = 0;
        for (String text : texts) {
          holding += text.contains(landmark) ? 1 : 0;
        }
        boolean amidDigits = to - from == 1 && from > 0 && Tokens.isNumber(tokens.get(from - 1));
        if ((to - from > 1 || amidDigits)
            && holding > 2
            && holding * 3 > texts.size()
            && stretch.stream().anyMatch(Tokens::isWord)
            && stretch.stream().noneMatch(Tokens::isNumber)) {
          landmarks.add(landmark);
        }
      }
    }
    return landmarks.stream().limit(MOST_LANDMARKS).toList();
  }

  private static void atSeparator(
      Piece<String> piece, String text, String separator, double extra, List<Piece<String>> cuts) {
    int count = split(text, separator).size();
    Piece<List<String>> parts = piece.call(extra, all -> split(all, separator), "split", separator);
    items(parts, count, 1, 0, cuts);
    for (int nth = 1; nth < Math.min(count, 4); nth++) {
      double cost = extra + (nth == 1 ? 1.3 : 1.4 + 0.2 * nth);
      cuts.add(side(piece, cost, "text_after", separator, nth));
      cuts.add(side(piece, cost, "text_before", separator, -nth));
      if (nth > 1) {
        cuts.add(side(piece, cost + 0.05, "text_before", separator, nth));
        cuts.add(side(piece, cost + 0.05, "text_after", separator, -nth));
      }
    }
  }

  private static void items(
      Piece<List<String>> list, int count, double cost, int first, List<Piece<String>> cuts) {
    for (int index = first; index < Math.min(count, FARTHEST_ITEM); index++) {
      cuts.add(Search.item(list, cost + (index == 0 ? 0 : 0.25 + 0.1 * index), index));
    }
    for (int back = 1; back <= Math.min(count, 4); back++) {
      cuts.add(Search.item(list, cost + (back == 1 ? 0.08 : 0.22 + 0.12 * back), -back));
    }
  }

  private static Piece<String> side(
      Piece<String> piece, double cost, String function, String separator, int nth) {
    boolean before = function.equals("text_before");
    return piece.call(
        cost,
        text -> {
          int at = Text.indexOfNth(text, separator, nth);
          return at < 0
              ? null
              : before ? text.substring(0, at) : text.substring(at + separator.length());
        },
        function,
        nth == 1 ? new Object[] {separator} : new Object[] {separator, nth});
  }

  private static Piece<String> withoutEnds(Piece<String> piece, int first, int last) {
    return piece.then(
        first == 0 ? 1.8 : 2.3,
        text ->
            (first == 0 ? "left(" + text : "substring(" + text + ", " + (first + 1))
                + ", length("
                + text
                + ") - "
                + (first + last)
                + ")",
        text ->
            Characters.substring(text, first + 1L, (long) Characters.count(text) - first - last));
  }

  static List<String> split(String text, String separator) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, from)) {
      parts.add(text.substring(from, at));
      from = at + separator.length();
    }
    parts.add(text.substring(from));
    return parts;
  }
}
