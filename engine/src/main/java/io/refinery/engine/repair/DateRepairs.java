package io.refinery.engine.repair;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meanings.UnparsedDate;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.TimePattern;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Dates in several formats, which are all written in the one that most of them have. */
final class DateRepairs {
  private static final Pattern DATE =
      Pattern.compile(
          "(?:\\p{L}{3}, )?(?:[0-9]{1,4}[-/. ](?:[0-9]{1,2}|\\p{L}{3,9})|\\p{L}{3,9} [0-9]{1,2}),?[-/. ][0-9]{1,4}(?:[T ,].{4,30})?");
  private static final String EITHER_WAY = "'^(0?[1-9]|1[0-2])[-/.](0?[1-9]|1[0-2])[-/.]'";
  private static final TimePattern DIGITS = TimePattern.of("yyyyMMdd");
  private static final String ISO = "iso";
  private static final double MOST = 0.7;
  private static final int MOST_FORMATS = 8;

  private final TableColumn column;
  private final Map<String, Set<Cell>> cellsByFormat;

  /** The formats that the column needs, the commonest first, with the cells that each adds. */
  private final Map<String, Integer> needed = new LinkedHashMap<>();

  private final Set<Cell> unread;
  private boolean swappable;

  private DateRepairs(TableColumn column) {
    this.column = column;
    unread = new LinkedHashSet<>(column.sample().counts().keySet());
    cellsByFormat = UnparsedDate.cellsByFormat(unread);
    // Eight digits are a date only among dates.
    cellsByFormat.put(
        DIGITS.toString(),
        unread.stream()
            .filter(
                cell ->
                    cell.text().length() == 8
                        && DIGITS.parse(cell.text()) instanceof LocalDate day
                        && Dates.isNearOurs(day.getYear()))
            .collect(Collectors.toSet()));
    for (String best = widest(); best != null && needed.size() < MOST_FORMATS; best = widest()) {
      needed.put(best, count(cells(best)));
      // Unless this format reads every date that its opposite reads, and more, both orders are
      // there.
      Set<Cell> opposite = cells(opposite(best));
      swappable |=
          !opposite.isEmpty()
              && !Collections.disjoint(opposite, cells(best))
              && (!cells(best).containsAll(opposite) || opposite.containsAll(cells(best)));
      unread.removeAll(cells(best));
    }
  }

  static boolean resemblesDate(String text) {
    return DATE.matcher(text).matches();
  }

  static @Nullable Proposal formats(TableColumn column) {
    boolean dates = column.isText() || column.column().type() == Type.DATE;
    return dates && column.count(code -> resemblesDate(column.text(code))) > MOST * column.present()
        ? new DateRepairs(column).proposal()
        : null;
  }

  private @Nullable Proposal proposal() {
    if (needed.size() < 2 || count(unread) > (1 - MOST) * column.present()) {
      return null;
    }
    String usual = needed.keySet().iterator().next();
    String main = count(usual) * 2 > column.present() ? usual : ISO;
    if (cells(opposite(main)).containsAll(cells(main)) && !opposite(main).isEmpty()) {
      // Nothing settles its order, so a date written in it could come to mean another day.
      return null;
    }
    boolean timed = column.codes().anyMatch(code -> column.text(code).contains(":"));
    String written = spelling(main, timed);
    if (written == null) {
      return null;
    }
    String type = timed ? "timestamp" : "date";
    List<Map<String, Object>> steps = new ArrayList<>();
    if (unread.isEmpty() && !swappable) {
      steps.add(
          StepText.step(
              "convert",
              "column",
              column.name(),
              "to",
              type,
              "format",
              List.copyOf(needed.keySet())));
      if (timed || !main.equals(ISO)) {
        steps.add(StepText.step("format_date", "column", column.name(), "format", written));
      }
    } else {
      needed.keySet().stream()
          .filter(format -> !format.equals(main))
          .forEach(format -> steps.add(rewriting(format, type, written)));
    }
    String formats =
        needed.entrySet().stream()
            .map(each -> each.getValue() + " in " + each.getKey())
            .collect(Collectors.joining(", "));
    return new Proposal(
        column,
        "Write all dates as " + written,
        "There are "
            + formats
            + "."
            + (swappable ? " Those whose day and month could swap are left as they are." : ""),
        true,
        steps);
  }

  /** A step that leaves alone whatever it cannot read. */
  private Map<String, Object> rewriting(String format, String type, String written) {
    String expression =
        "try(format_date(to_%s($col, %s), %s), $col)"
            .formatted(type, ExpressionEditor.quoted(format), ExpressionEditor.quoted(written));
    return swappable && !cells(opposite(format)).isEmpty()
        ? StepText.step(
            "replace_if",
            "column",
            column.name(),
            "when",
            "not matches($col, " + EITHER_WAY + ")",
            "expression",
            expression)
        : StepText.step("formula", "column", column.name(), "expression", expression);
  }

  /** The pattern that writes most dates of this format as they stand, if it can hold all others. */
  private @Nullable String spelling(String format, boolean timed) {
    List<String> patterns =
        !format.equals(ISO)
            ? List.of(
                format,
                format.replaceAll("(?<![dM])([dM])\\1(?![dM])", "$1"),
                format.replaceAll("(?<![dMHh])([dMHh])\\1(?![dMHh])", "$1"))
            : timed
                ? List.of(
                    "yyyy-MM-dd HH:mm:ss",
                    "yyyy-MM-dd'T'HH:mm:ss",
                    "yyyy-MM-dd HH:mm",
                    "yyyy-MM-dd'T'HH:mm")
                : List.of("yyyy-MM-dd");
    TimePattern best =
        Collections.max(
            patterns.stream().map(TimePattern::of).toList(),
            Comparator.comparingLong(pattern -> asWritten(pattern, format)));
    for (String each : needed.keySet()) {
      TimePattern reader = TimePattern.of(each);
      for (Cell cell : cells(each)) {
        TemporalAccessor time = reader.parse(cell.text());
        // A zone, seconds or a century must not be lost.
        if (time == null || !time.equals(best.parse(String.valueOf(best.format(time))))) {
          return null;
        }
      }
    }
    return best.toString();
  }

  private long asWritten(TimePattern pattern, String format) {
    TimePattern reader = TimePattern.of(format);
    return cells(format).stream()
        .filter(
            cell ->
                reader.parse(cell.text()) instanceof Temporal time
                    && pattern.format(time).equals(cell.text()))
        .count();
  }

  private @Nullable String widest() {
    return cellsByFormat.keySet().stream()
        .filter(format -> count(cells(format)) > 0)
        .max(Comparator.comparingInt(format -> count(cells(format))))
        .orElse(null);
  }

  private Set<Cell> cells(String format) {
    return cellsByFormat.getOrDefault(format, Set.of());
  }

  private int count(String format) {
    return needed.getOrDefault(format, 0);
  }

  /** How many rows have one of these values that no format so far reads. */
  private int count(Set<Cell> cells) {
    return cells.stream()
        .filter(unread::contains)
        .mapToInt(cell -> column.count(column.codeOf(cell.text())))
        .sum();
  }

  /** The format with day and month the other way round, or empty text if it has none. */
  private static String opposite(String format) {
    String swapped = format.replaceFirst("^(dd|MM)([-/.])(dd|MM)(?!M)", "$3$2$1");
    return swapped.equals(format) ? "" : swapped;
  }
}
