package io.refinery.engine.suggestion;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meanings.UnparsedDate;
import io.refinery.engine.value.TimePattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Suggests the conversion that a column of text calls for, with its parameters worked out. */
final class Conversions {
  private static final int SCORE = 90;
  private static final int MOST_FORMATS = 4;
  private static final int TRIED_IN_FULL = 100;

  private Conversions() {}

  static List<Suggestion> suggest(ColumnSample sample, Meaning meaning) {
    String column = sample.column().name();
    if (sample.count(cell -> cell.value() instanceof String) == 0) {
      return List.of();
    }
    return switch (meaning.name()) {
      case "integer", "decimal", "boolean" ->
          List.of(
              Suggestion.of(
                  SCORE,
                  "Convert to " + meaning.name(),
                  "convert",
                  "column",
                  column,
                  "to",
                  meaning.name()));
      case "decimal_comma" ->
          List.of(
              Suggestion.of(
                  SCORE,
                  "Convert to decimal, with a decimal comma",
                  "convert",
                  "column",
                  column,
                  "to",
                  "decimal",
                  "decimal_mark",
                  ","));
      case "date", "unparsed_date" -> dates(sample);
      default -> List.of();
    };
  }

  /** Formats that read equally many values are offered side by side, and the user chooses. */
  private static List<Suggestion> dates(ColumnSample sample) {
    Map<String, Set<Cell>> cellsByFormat = new LinkedHashMap<>();
    Set<Cell> cells = sample.counts().keySet();
    for (TimePattern format : likelyFormats(cells)) {
      cellsByFormat.put(
          format.toString(),
          cells.stream()
              .filter(cell -> format.parse(cell.text()) != null)
              .collect(Collectors.toSet()));
    }
    int most = cellsByFormat.values().stream().mapToInt(Set::size).max().orElse(0);
    String type = sample.count(cell -> cell.text().contains(":")) > 0 ? "timestamp" : "date";
    return cellsByFormat.entrySet().stream()
        .filter(format -> format.getValue().size() == most)
        .map(best -> withOthers(best.getKey(), cellsByFormat))
        .map(
            formats ->
                Suggestion.of(
                    SCORE,
                    "Convert to " + type + " from " + String.join(" or ", formats),
                    "convert",
                    "column",
                    sample.column().name(),
                    "to",
                    type,
                    "format",
                    formats.size() == 1 ? formats.get(0) : formats))
        .toList();
  }

  /** Trying every format is slow, so past the first values it is done only for one that is new. */
  private static Set<TimePattern> likelyFormats(Set<Cell> cells) {
    Set<TimePattern> found = new LinkedHashSet<>();
    int seen = 0;
    for (Cell cell : cells) {
      if (seen++ < TRIED_IN_FULL
          || found.stream().allMatch(format -> format.parse(cell.text()) == null)) {
        UnparsedDate.formatsOf(cell.text()).forEach(found::add);
      }
    }
    return found;
  }

  /** Adds each format that alone reads some values, and so cannot swap a day for a month. */
  private static List<String> withOthers(String best, Map<String, Set<Cell>> cellsByFormat) {
    List<String> formats = new ArrayList<>(List.of(best));
    cellsByFormat.forEach(
        (format, cells) -> {
          boolean alone =
              cellsByFormat.entrySet().stream()
                  .allMatch(
                      other ->
                          other.getKey().equals(format)
                              || Collections.disjoint(other.getValue(), cells));
          if (alone
              && !format.equals(best)
              && !isSwapOf(format, best)
              && formats.size() < MOST_FORMATS) {
            formats.add(format);
          }
        });
    return formats;
  }

  private static boolean isSwapOf(String format, String other) {
    return format.replace("dd", "MM").equals(other.replace("dd", "MM"));
  }
}
