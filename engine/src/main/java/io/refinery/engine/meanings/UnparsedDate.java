package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.TimePattern;
import java.time.temporal.ChronoField;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@Means(
    name = "unparsed_date",
    help = "A date in some usual spelling, which convert can read given its format.",
    valid = {"31/01/2026", "1/31/26", "31.01.2026 09:30", "Jan 31, 2026", "2026-01-31"},
    invalid = {"31/31/2026", "soon", "12.5"},
    rank = 6)
public final class UnparsedDate implements Rule {
  private static final int TRIED_IN_FULL = 100;
  private static final Pattern DATE_LIKE =
      Pattern.compile(
          "(\\p{L}{3}, )?([0-9]{1,4}|\\p{L}{3,9})[-/. ]([0-9]{1,2}|\\p{L}{3,9}),?[-/. ][0-9]{1,4}([T ,].{4,30})?");

  /** Built on first use, as there are well over a hundred. */
  private static final class Known {
    static final List<String> DATES =
        List.of(
            "dd/MM/yyyy",
            "MM/dd/yyyy",
            "dd.MM.yyyy",
            "dd-MM-yyyy",
            "MM-dd-yyyy",
            "yyyy/MM/dd",
            "yyyy.MM.dd",
            "dd/MM/yy",
            "MM/dd/yy",
            "dd.MM.yy",
            "dd MMM yyyy",
            "dd MMMM yyyy",
            "dd-MMM-yyyy",
            "dd-MMM-yy",
            "dd MMM yy",
            "dd/MMM/yyyy",
            "yyyy-MMM-dd",
            "MMM dd, yyyy",
            "MMMM dd, yyyy",
            "MMM dd yyyy",
            "MMMM dd yyyy",
            "EEE, dd MMM yyyy");
    static final List<TimePattern> PLAIN =
        Stream.concat(Stream.of("iso"), DATES.stream()).map(TimePattern::of).toList();
    static final List<TimePattern> TIMED =
        Stream.concat(
                Stream.of("iso"),
                Stream.of(
                        " HH:mm",
                        " HH:mm:ss",
                        " hh:mm a",
                        " hh:mm:ss a",
                        " HH:mm:ss Z",
                        " HH:mm:ss z")
                    .flatMap(time -> DATES.stream().map(date -> date + time)))
            .map(TimePattern::of)
            .toList();
  }

  /** Each usual format that reads some of the cells, with those. */
  public static Map<String, Set<Cell>> cellsByFormat(Set<Cell> cells) {
    Map<String, Set<Cell>> cellsByFormat = new LinkedHashMap<>();
    for (TimePattern format : likelyFormats(cells)) {
      cellsByFormat.put(
          format.toString(),
          cells.stream()
              .filter(cell -> format.parse(cell.text()) != null)
              .collect(Collectors.toSet()));
    }
    return cellsByFormat;
  }

  /** Trying every format is slow, so past the first values it is done only for one that is new. */
  private static Set<TimePattern> likelyFormats(Set<Cell> cells) {
    Set<TimePattern> found = new LinkedHashSet<>();
    int seen = 0;
    for (Cell cell : cells) {
      if (seen++ < TRIED_IN_FULL
          || found.stream().allMatch(format -> format.parse(cell.text()) == null)) {
        formatsOf(cell.text()).forEach(found::add);
      }
    }
    return found;
  }

  /** Every usual format that reads this text. Two mean that day and month could swap. */
  private static Stream<TimePattern> formatsOf(String text) {
    if (!DATE_LIKE.matcher(text).matches()) {
      return Stream.empty();
    }
    return (text.contains(":") ? Known.TIMED : Known.PLAIN)
        .stream().filter(format -> format.parse(text) != null);
  }

  @Override
  public boolean accepts(Cell cell) {
    return formatsOf(cell.text()).findAny().isPresent();
  }

  /** Build numbers such as 10.2.3300 have the shape of dates. */
  @Override
  public boolean isSign(Cell valid) {
    return formatsOf(valid.text())
        .limit(1)
        .map(format -> format.parse(valid.text()))
        .anyMatch(
            time ->
                time != null
                    && time.isSupported(ChronoField.YEAR)
                    && Dates.isNearOurs(time.get(ChronoField.YEAR)));
  }
}
