package io.refinery.engine.suggestion;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meanings.UnparsedDate;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.NumberText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Suggests the conversion that a column of text calls for, with its parameters worked out. */
final class Conversions {
  static final Set<String> NUMBERS =
      Set.of("integer", "decimal", "decimal_comma", "grouped_number");

  private static final int SCORE = 90;
  private static final int BELOW_THE_MEANINGS_STEP = 75;
  private static final int MOST_FORMATS = 4;

  private Conversions() {}

  static List<Suggestion> suggest(ColumnSample sample, Meaning meaning) {
    String column = sample.column().name();
    if (sample.count(cell -> cell.value() instanceof String) == 0) {
      return List.of();
    }
    return switch (meaning.name()) {
      case "boolean" ->
          List.of(
              Suggestion.of(
                  SCORE, "Convert to boolean", "convert", "column", column, "to", "boolean"));
      case "date", "unparsed_date" -> dates(sample);
      case "percentage", "money" ->
          withoutUnit(sample, new Amounts(sample), BELOW_THE_MEANINGS_STEP);
      case "text" -> withoutUnit(sample, new Amounts(sample), SCORE);
      default -> NUMBERS.contains(meaning.name()) ? numbers(sample) : List.of();
    };
  }

  /** Readings that fit equally well are offered side by side, and the user chooses. */
  private static List<Suggestion> numbers(ColumnSample sample) {
    Amounts amounts = new Amounts(sample);
    if (amounts.areCodes() || sample.isNamedAsCodes()) {
      return List.of();
    } else if (amounts.unit() != null) {
      return withoutUnit(sample, amounts, SCORE);
    }
    List<Suggestion> found = new ArrayList<>();
    for (NumberText reading : amounts.readings()) {
      String type = amounts.areWhole(reading) ? "integer" : "decimal";
      Map<String, Object> step =
          StepText.step("convert", "column", sample.column().name(), "to", type);
      found.add(
          Suggestion.of(
              SCORE, "Convert to " + type + how(amounts, reading), Amounts.marked(step, reading)));
    }
    return found;
  }

  private static List<Suggestion> withoutUnit(ColumnSample sample, Amounts amounts, int score) {
    List<Suggestion> found = new ArrayList<>();
    for (NumberText reading : amounts.readings()) {
      Map<String, Object> step =
          amounts.count() * 2 > sample.count(cell -> !cell.isMarker())
              ? amounts.withoutUnit(reading)
              : null;
      if (step != null) {
        String title =
            step.containsKey("factors")
                ? "Turn the percentages into fractions like the rest"
                : "Take the number, without " + amounts.unit();
        found.add(Suggestion.of(score, title + how(amounts, reading), step));
      }
    }
    return found;
  }

  private static String how(Amounts amounts, NumberText reading) {
    String either = amounts.marks().unsettled();
    if (either != null && reading != NumberText.PLAIN) {
      return ", reading " + either + " as " + reading.parse(either);
    }
    return reading == NumberText.COMMA ? ", with a decimal comma" : "";
  }

  /** Formats that read equally many values are offered side by side, and the user chooses. */
  private static List<Suggestion> dates(ColumnSample sample) {
    Map<String, Set<Cell>> cellsByFormat = UnparsedDate.cellsByFormat(sample.counts().keySet());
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
