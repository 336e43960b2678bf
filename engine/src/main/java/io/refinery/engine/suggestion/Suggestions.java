package io.refinery.engine.suggestion;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.expression.PathText;
import io.refinery.engine.logs.LogLayout;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Labels;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ranks the steps that a column, or one cell of it, calls for. */
public final class Suggestions {
  /** Meanings that say so little that their steps come after those for any fault. */
  private static final Set<String> VAGUE =
      Set.of("text", "natural_language", "integer", "decimal", "date");

  private final ColumnSample sample;
  private final Meaning meaning;
  private final String column;
  private final List<Suggestion> found = new ArrayList<>();

  private Suggestions(ColumnSample sample, Meanings meanings) {
    this.sample = sample;
    meaning = sample.meaning(meanings);
    column = sample.column().name();
  }

  public static List<Suggestion> forColumn(ColumnSample sample, Meanings meanings) {
    Suggestions suggestions = new Suggestions(sample, meanings);
    suggestions.found.addAll(Conversions.suggest(sample, suggestions.meaning));
    suggestions.forLogLines();
    suggestions.forMeaning();
    suggestions.forSpacesAndCase();
    suggestions.forInvalid(70);
    suggestions.forMissing(50);
    return suggestions.ranked();
  }

  /** For a cell that the user points at, which is null where its value is missing. */
  public static List<Suggestion> forCell(
      ColumnSample sample, @Nullable Cell cell, Meanings meanings) {
    Suggestions suggestions = new Suggestions(sample, meanings);
    if (cell == null) {
      suggestions.forMissing(90);
    } else {
      suggestions.forValue(cell);
    }
    return suggestions.ranked();
  }

  private void forLogLines() {
    for (LogLayout layout : LogLayout.values()) {
      long lines =
          sample.count(cell -> cell.value() instanceof String text && layout.isShownBy(text));
      if (lines * 2 > sample.present()) {
        String title = "Split the lines as " + layout.description();
        add(
            Suggestion.of(
                99, title, "parse_log", "column", column, "layout", Text.lower(layout.name())));
      }
    }
  }

  private void forMeaning() {
    int score = VAGUE.contains(meaning.name()) ? Suggestion.GENERAL : 80;
    for (Catalogue.Entry entry : Catalogue.entries()) {
      String op = entry.step().op();
      List<String> suits = List.of(entry.step().suggestedFor());
      // Conversions knows better than the declaration whether one is due, and to what.
      boolean isIdle =
          op.equals("convert")
              || (op.equals("parse_json")
                  && sample.count(cell -> cell.value() instanceof String) == 0);
      if (suits.contains(meaning.name()) && !isIdle) {
        String key = Binder.keysOf(entry.type()).contains("column") ? "column" : meaning.name();
        String title = Text.upper(op.substring(0, 1)) + op.substring(1).replace('_', ' ');
        Map<String, Object> step = StepText.step(op, key, column);
        List<NumberText> readings =
            Binder.keysOf(entry.type()).contains("decimal_mark")
                ? new Amounts(sample).readings()
                : List.of();
        if (readings.size() == 1) {
          Amounts.marked(step, readings.get(0));
        }
        addIfItFits(Suggestion.of(score - suits.indexOf(meaning.name()), title, step), entry);
      }
    }
    if (meaning.rule() instanceof Labels) {
      add(
          Suggestion.of(
              score,
              "Translate to the labels of " + meaning.name(),
              "translate",
              "column",
              column,
              "meaning",
              meaning.name()));
    }
  }

  /** A declaration cannot say that one of several keys is needed, nor which types a step takes. */
  private void addIfItFits(Suggestion suggestion, Catalogue.Entry entry) {
    if (!suggestion.needs().isEmpty() || passesCheck(suggestion, sample.column().type())) {
      add(suggestion);
    } else if (!passesCheck(suggestion, Type.ANY)) {
      ((Node.Mapping) Documents.parse(entry.step().examples()[0].step()))
          .value().keySet().stream()
              .filter(key -> !suggestion.step().containsKey(key))
              .findFirst()
              .ifPresent(key -> add(suggestion.needing(key)));
    }
  }

  private boolean passesCheck(Suggestion suggestion, Type type) {
    String flow =
        "{name: check, source: {file: in}, steps: " + StepText.of(suggestion.step()) + "}";
    RowSchema rowSchema = PathText.schemaOf(new Column(column, type));
    try {
      Plan.compile(Flow.parse(flow), rowSchema, Environment.bounded(Datasets.UNSEEN));
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  private void forSpacesAndCase() {
    long padded = sample.count(Suggestions::isPadded);
    if (padded > 0) {
      add(
          Suggestion.of(
              95, "Trim white space from " + count(padded, "value"), "trim", "column", column));
    }
    long spread =
        sample.count(
            cell -> cell.value() instanceof String text && Text.strip(text).contains("  "));
    if (spread > 0) {
      add(
          Suggestion.of(
              60,
              "Collapse repeated spaces in " + count(spread, "value"),
              "collapse_spaces",
              "column",
              column));
    }
    Set<String> texts =
        sample.counts().keySet().stream()
            .filter(cell -> cell.value() instanceof String)
            .map(Cell::text)
            .collect(Collectors.toSet());
    long variants = texts.size() - texts.stream().map(Text::fold).distinct().count();
    if (variants > 0) {
      String to = texts.stream().allMatch(text -> text.length() <= 3) ? "upper" : "lower";
      add(
          Suggestion.of(
              65,
              "Merge values that differ only in case",
              "change_case",
              "column",
              column,
              "to",
              to));
    }
  }

  private void forInvalid(int score) {
    long invalid = sample.invalid(meaning);
    if (invalid > 0 && !wouldRemoveAmounts()) {
      String which = " not a valid " + meaning.name().replace('_', ' ');
      add(
          Suggestion.of(
              score,
              "Remove " + count(invalid, "row") + " where it is" + which,
              "remove_invalid",
              "column",
              column,
              "meaning",
              meaning.name()));
      add(
          Suggestion.of(
              score - 1,
              "Clear " + count(invalid, "cell") + " where it is" + which,
              "remove_invalid",
              "column",
              column,
              "meaning",
              meaning.name(),
              "invalid",
              "clear"));
    }
  }

  /** 0.09% among plain numbers calls for a repair, not for removal. */
  private boolean wouldRemoveAmounts() {
    return Conversions.NUMBERS.contains(meaning.name())
        && sample.column().type() == Type.STRING
        && sample.count(cell -> !meaning.rule().accepts(cell) && Amount.of(cell.text()) != null) * 2
            > sample.invalid(meaning);
  }

  private void forMissing(int score) {
    if (sample.missing() > 0 && sample.present() == 0) {
      add(Suggestion.of(score + 5, "Drop the column, which is empty", "drop", "column", column));
    }
    if (sample.missing() > 0) {
      add(
          Suggestion.of(
                  score,
                  "Fill " + count(sample.missing(), "missing value"),
                  "fill_missing",
                  "column",
                  column)
              .needing("value"));
      add(
          Suggestion.of(
              score - 1,
              "Remove " + count(sample.missing(), "row") + " where it is missing",
              "filter",
              "drop",
              condition(subject -> subject + " is null")));
    }
  }

  private void forValue(Cell cell) {
    String shown = Values.quote(cell.value());
    if (isPadded(cell)) {
      add(Suggestion.of(95, "Trim white space", "trim", "column", column));
    }
    boolean valid = meaning.rule().accepts(cell);
    if (!valid) {
      forInvalid(85);
    }
    add(
        Suggestion.of(
                valid ? 50 : 90,
                "Replace " + shown + " with another value",
                "standardize",
                "column",
                column,
                "values",
                Map.of(cell.text(), cell.text()))
            .needing("values"));
    add(
        Suggestion.of(
            valid ? 40 : 80,
            "Treat " + shown + " as missing",
            "set_missing",
            "column",
            column,
            "values",
            List.of(cell.text())));
    // Compared as text, so that the condition also fits a column of several types.
    boolean isText = sample.column().type() == Type.STRING;
    String same =
        condition(
            subject ->
                (isText ? subject : "to_string(" + subject + ")")
                    + " == "
                    + ExpressionEditor.quoted(cell.text()));
    add(Suggestion.of(70, "Keep only rows with " + shown, "filter", "keep", same));
    add(Suggestion.of(69, "Remove rows with " + shown, "filter", "drop", same));
  }

  private static boolean isPadded(Cell cell) {
    return cell.value() instanceof String text && !Text.strip(text).equals(text);
  }

  private String condition(UnaryOperator<String> onValue) {
    return PathText.condition(column, PathText.schemaOf(sample.column()), onValue);
  }

  private static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private void add(Suggestion suggestion) {
    found.add(suggestion);
  }

  private List<Suggestion> ranked() {
    Set<Object> steps = new HashSet<>();
    return found.stream()
        .sorted(Comparator.comparingInt(Suggestion::score).reversed())
        .filter(each -> steps.add(each.step()))
        .toList();
  }
}
