package io.refinery.engine.steps.text;

import com.google.re2j.Matcher;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "extract",
    plain =
        "Takes the part of a text that fits a pattern. It is easier to select that part in a cell.",
    words = "regex, regular expression, pull out, get number, find pattern",
    category = Category.TEXT,
    help =
        "Takes what a pattern's groups match into new columns, or the whole match if it has no"
            + " group. Text without a match gives null; but where the result replaces the text, it"
            + " is an error of the row, so that nothing is lost unseen.",
    suggestedFor = {"text", "money", "percentage"},
    examples = {
      @Example(
          step = "{op: extract, column: size, pattern: '([\\d.]+) ?(\\w+)', into: [amount, unit]}",
          input = {"{\"size\":\"12.0 oz.\"}", "{\"size\":\"large\"}"},
          output = {
            "{\"size\":\"12.0 oz.\",\"amount\":\"12.0\",\"unit\":\"oz\"}",
            "{\"size\":\"large\",\"amount\":null,\"unit\":null}"
          }),
      @Example(
          step = "{op: extract, column: size, pattern: '\\d+'}",
          input = {"{\"size\":\"16 oz\"}", "{\"size\":\"large\"}"},
          output = "{\"size\":\"16\"}",
          rejects = "\"large\" does not match the pattern"),
      @Example(
          step = "{op: extract, column: post, pattern: '#(\\w+)', all: true, into: tags}",
          input = "{\"post\":\"#new in #red\"}",
          output = "{\"post\":\"#new in #red\",\"tags\":[\"new\",\"red\"]}")
    })
record Extract(
    @Shown("Column") @Param("The column to search.") ColumnName column,
    @Shown(value = "Regular expression", hint = "What stands in ( ) is taken.")
        @Param("The pattern, in RE2's syntax.")
        Regex pattern,
    @Shown(
            value = "Names of the new columns",
            hint = "Without them, the cells change where they are.")
        @Param(
            value = "A column for each group. Without it, the cell changes in place.",
            otherwise = "[]")
        List<ColumnName> into,
    @Shown(value = "Take every match, as a list", use = Shown.Use.RARE)
        @Param(value = "Whether each column gets a list, of every match.", otherwise = "false")
        boolean all,
    @Shown("Ignore case") @Param(value = "Whether it matches in any case.", otherwise = "false")
        boolean ignoreCase)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    Column input = Takes.TEXT.column(scope, column);
    List<ColumnName> names = into.isEmpty() ? List.of(column) : into;
    int groups = pattern.pattern().groupCount();
    if (names.size() != Math.max(1, groups)) {
      throw scope.refusal(
          "into",
          "into needs one name for each group, and the pattern has " + groups,
          "put ( ) around what is to be taken, and (?: ) around what is only grouped");
    }
    boolean replaces =
        names.stream().anyMatch(name -> input.equals(scope.rowSchema().find(name.text())));
    Regex regex = ignoreCase ? pattern.ignoringCase() : pattern;
    Slot slot = new Slot(input.name());
    NewColumns results =
        new NewColumns(scope, names, all ? Type.LIST : Type.STRING, List.of(input));
    int[] taken = groups == 0 ? new int[] {0} : IntStream.rangeClosed(1, groups).toArray();
    Scope.CellFunction<String> extract =
        text -> {
          Matcher match = regex.pattern().matcher(text);
          boolean found = next(match);
          if (!found && replaces) {
            return Failure.of(text, "does not match the pattern");
          }
          return all ? every(match, found, taken) : found ? first(match, taken) : null;
        };
    return row -> results.setEach(row, Takes.TEXT.apply(slot, row, extract));
  }

  /** An empty match extracts nothing, so the search goes on past it. */
  private static boolean next(Matcher match) {
    while (match.find()) {
      if (match.end() > match.start()) {
        return true;
      }
    }
    return false;
  }

  private static List<@Nullable String> first(Matcher match, int[] groups) {
    return IntStream.of(groups).mapToObj(match::group).toList();
  }

  private static List<?> every(Matcher match, boolean found, int[] groups) {
    List<List<@Nullable String>> matches = new ArrayList<>();
    for (boolean more = found; more; more = next(match)) {
      matches.add(first(match, groups));
    }
    return IntStream.range(0, groups.length)
        .mapToObj(group -> matches.stream().map(each -> each.get(group)).toList())
        .toList();
  }
}
