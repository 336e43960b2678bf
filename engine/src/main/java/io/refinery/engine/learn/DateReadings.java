package io.refinery.engine.learn;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimePattern;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dates and times that columns hold, in one format or several, alone or among other text. */
final class DateReadings {
  private static final int MOST_FORMATS = 8;
  private static final String ANY_YEAR = " 2000";
  private static final String TIME = "\\d{1,2}:\\d{2}(?::\\d{2})?(?: ?[AaPp][Mm])?";
  private static final String DIGITS = "\\d{1,4}[-/._]\\d{1,2}[-/._]\\d{1,4}";
  private static final String NAMED =
      "\\d{1,2}[-/ ]?\\pL{3,9},?[-/ ]?\\d{2,4}|\\pL{3,9} \\d{1,2},? \\d{4}";
  private static final List<Search> WITHIN =
      Stream.of(
              DIGITS + "[T ]" + TIME,
              DIGITS,
              TIME,
              NAMED,
              "\\d{2}/\\pL{3}/\\d{4}:" + TIME,
              "\\d{8}",
              "\\pL{3,9} \\d{4}",
              "\\d{4}-\\d{2}")
          .map(Search::new)
          .toList();
  private static final Search ORDINALS = new Search("(\\d)(?:st|nd|rd|th)\\b");

  /** A year that was made up, so that a day or month can be read without one, must not be shown. */
  record Reading(Piece<Temporal> time, boolean hasYear) {}

  private final List<InputRow> rows;
  private final Map<String, Optional<TimePattern>> patterns = new HashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Set<List<@Nullable Temporal>> seen = new HashSet<>();

  private DateReadings(List<InputRow> rows) {
    this.rows = rows;
  }

  static List<Reading> of(List<Piece<String>> columns, List<InputRow> rows) {
    DateReadings all = new DateReadings(rows);
    columns.forEach(all::fromColumn);
    for (int first = 0; first + 1 < columns.size(); first++) {
      Piece<String> two = spaced(columns.get(first), columns.get(first + 1));
      all.fromText(two);
      if (first + 2 < columns.size()) {
        all.fromText(spaced(two, columns.get(first + 2)));
      }
    }
    return all.readings;
  }

  private void fromColumn(Piece<String> column) {
    int index = column.column();
    if (rows.stream()
        .allMatch(row -> row.value(index) == null || row.value(index) instanceof Temporal)) {
      add(
          new Piece<>(
              index, column.cost() + 0.4, column::expression, row -> (Temporal) row.value(index)),
          true);
    }
    List<String> texts = textsOf(column);
    Piece<String> text =
        texts.stream().anyMatch(ORDINALS::isIn) ? ORDINALS.replaced(column, 0.1, "$1") : column;
    fromText(
        texts.stream().allMatch(each -> Text.strip(each).equals(each))
            ? text
            : TextCuts.trimmed(text));
    for (Search search : WITHIN) {
      if (texts.stream()
          .anyMatch(each -> search.isIn(each) && !search.all(each).get(0).equals(each))) {
        fromText(search.first(text, 0.7));
      }
      if (texts.stream().anyMatch(each -> search.all(each).size() == 2)) {
        fromText(Search.item(search.all(text), 0.9, 1));
      }
    }
    if (texts.stream().allMatch(each -> each.length() <= 12)) {
      read(
          text.then(0.6, it -> "concat(" + it + ", " + quoted(ANY_YEAR) + ")", it -> it + ANY_YEAR),
          false);
    }
  }

  private void fromText(Piece<String> text) {
    read(text, true);
  }

  private void read(Piece<String> text, boolean hasYear) {
    List<String> texts = textsOf(text);
    if (texts.stream().noneMatch(DateReadings::resemblesDate)) {
      return;
    }
    for (DateFormats.Order order : DateFormats.Order.values()) {
      List<TimePattern> formats = covering(texts, order);
      if (!formats.isEmpty()) {
        double cost = 0.6 + order.cost + 0.25 * (formats.size() - 1);
        add(text.then(cost, it -> expression(it, formats), it -> parse(it, formats)), hasYear);
      }
    }
  }

  /** For each text that is not read yet, the format that reads the most texts along with it. */
  private List<TimePattern> covering(List<String> texts, DateFormats.Order order) {
    List<TimePattern> formats = new ArrayList<>();
    for (String text : texts) {
      if (formats.size() == MOST_FORMATS || !resemblesDate(text) || parse(text, formats) != null) {
        continue;
      }
      TimePattern best = null;
      long most = 0;
      for (String guess : DateFormats.of(text, order)) {
        TimePattern format = pattern(guess);
        if (format != null && parse(text, List.of(format)) != null) {
          long count = texts.stream().filter(each -> format.parse(each) != null).count();
          if (count > most) {
            best = format;
            most = count;
          }
        }
      }
      if (best != null) {
        formats.add(best);
      }
    }
    // "May" may have brought in a format that a later one makes needless.
    for (TimePattern format : List.copyOf(formats)) {
      List<TimePattern> others = formats.stream().filter(other -> other != format).toList();
      if (texts.stream()
          .allMatch(text -> Objects.equals(parse(text, others), parse(text, formats)))) {
        formats.remove(format);
      }
    }
    return formats;
  }

  private void add(Piece<Temporal> time, boolean hasYear) {
    if (seen.add(time.of(rows))) {
      readings.add(new Reading(time, hasYear));
    }
  }

  private List<String> textsOf(Piece<String> piece) {
    return piece.of(rows).stream().filter(Objects::nonNull).distinct().toList();
  }

  private @Nullable TimePattern pattern(String format) {
    return patterns.computeIfAbsent(format, DateReadings::compiled).orElse(null);
  }

  static Optional<TimePattern> compiled(String format) {
    try {
      return Optional.of(TimePattern.of(format));
    } catch (IllegalArgumentException noFormat) {
      return Optional.empty();
    }
  }

  private static boolean resemblesDate(String text) {
    int numbers = 0;
    int strangeWords = 0;
    for (String token : Tokens.of(text)) {
      numbers += Tokens.isNumber(token) ? 1 : 0;
      strangeWords +=
          Tokens.isWord(token) && token.length() > 2 && !DateFormats.isMonth(token) ? 1 : 0;
    }
    return numbers > 0 && strangeWords <= (numbers > 1 ? 2 : 0) && text.length() <= 60;
  }

  private static @Nullable Temporal parse(String text, List<TimePattern> formats) {
    for (TimePattern format : formats) {
      TemporalAccessor time = format.parse(text);
      Temporal stored =
          time instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : time instanceof ZonedDateTime zoned
                  ? zoned.toInstant()
                  : time instanceof Temporal plain ? plain : null;
      if (stored instanceof LocalTime
          || (stored != null
              && Dates.part(stored, Dates.Part.YEAR, ZoneOffset.UTC) instanceof Long year
              && year >= 1500
              && year <= 2500)) {
        return stored;
      }
    }
    return null;
  }

  private static String expression(String text, List<TimePattern> formats) {
    String first = Piece.written("parse_date", text, formats.get(0).toString());
    return formats.size() == 1
        ? first
        : "try(" + first + ", " + expression(text, formats.subList(1, formats.size())) + ")";
  }

  private static Piece<String> spaced(Piece<String> left, Piece<String> right) {
    return left.with(
        right, 0, (a, b) -> "concat(" + a + ", ' ', " + b + ")", (a, b) -> a + " " + b);
  }
}
