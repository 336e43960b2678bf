package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Regex;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "split",
    plain = "Cuts a column into several.",
    words = "text to columns, separate, split column, delimiter, divide",
    category = Category.TEXT,
    help =
        "Cuts text into new columns, or into a list. Nothing is lost: the last column takes the"
            + " rest, and columns for which nothing is left are null. The column itself stays,"
            + " unless into names it or it becomes the list.",
    suggestedFor = "text",
    examples = {
      @Example(
          step = "{op: split, column: path, by: \"/\", into: [root, rest]}",
          input = {"{\"path\":\"a/b/c\"}", "{\"path\":\"d\"}"},
          output = {
            "{\"path\":\"a/b/c\",\"root\":\"a\",\"rest\":\"b/c\"}",
            "{\"path\":\"d\",\"root\":\"d\",\"rest\":null}"
          }),
      @Example(
          step = "{op: split, column: city, by: \" \", from: end, into: [city, state]}",
          input = "{\"city\":\"San Francisco CA\"}",
          output = "{\"city\":\"San Francisco\",\"state\":\"CA\"}"),
      @Example(
          step = "{op: split, column: day, at: [4, 6], into: [y, m, d]}",
          input = "{\"day\":20260131}",
          output = "{\"day\":20260131,\"y\":\"2026\",\"m\":\"01\",\"d\":\"31\"}"),
      @Example(
          step = "{op: split, column: tags, pattern: \" *[,;] *\", list: true}",
          input = "{\"tags\":\"new, sale;red\"}",
          output = "{\"tags\":[\"new\",\"sale\",\"red\"]}")
    })
record Split(
    @Shown("Column") @Param("The column to cut.") ColumnName column,
    @Shown(value = "Cut at", hint = "Such as a comma or a space.", way = "At a text")
        @Param("The plain text between the parts.")
        @Nullable String by,
    @Shown(value = "Cut at", hint = "A regular expression.", way = "At a pattern")
        @Param("The pattern between the parts, in RE2's syntax.")
        @Nullable Regex pattern,
    @Shown(value = "Cut after so many characters", way = "At positions")
        @Param(
            value = "After how many characters each cut comes, in rising order.",
            otherwise = "[]")
        List<Integer> at,
    @Shown(value = "Names of the new columns", hint = "The last takes the rest.")
        @Param(value = "The columns for the parts, or the one for the list.", otherwise = "[]")
        List<ColumnName> into,
    @Shown("Start cutting at the")
        @Param(
            value = "Where cutting starts. From the end, the first column takes the rest.",
            otherwise = "start")
        End from,
    @Shown(value = "Make one list of the parts", use = Shown.Use.RARE)
        @Param(value = "Whether all the parts go into one list.", otherwise = "false")
        boolean list)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    scope.requireOneOf("by", "pattern", "at");
    Search search = search(scope);
    if (list) {
      return new Cells(List.of(column), into)
          .derive(scope, Takes.TEXT, Type.LIST, text -> parts(text, search, Integer.MAX_VALUE));
    } else if (into.isEmpty()) {
      throw scope.refusal(
          "into", "\"into\" is missing", "name a column for each part, or add list: true");
    } else if (!at.isEmpty() && into.size() != at.size() + 1) {
      throw scope.refusal(
          "into", "these cuts make " + (at.size() + 1) + " parts", "name a column for each");
    }
    Column input = Takes.TEXT.column(scope, column);
    Slot slot = new Slot(input.name());
    NewColumns parts = new NewColumns(scope, into, Type.STRING, List.of(input));
    Scope.CellFunction<String> cut = text -> parts(text, search, into.size() - 1);
    return row -> parts.setEach(row, Takes.TEXT.apply(slot, row, cut));
  }

  /** The search for separators, or null where the cuts are at positions. */
  private @Nullable Search search(Scope scope) {
    if (pattern != null) {
      return Search.forPattern(pattern);
    } else if (by != null && !by.isEmpty()) {
      return Search.forText(by, false);
    } else if (at.isEmpty()) {
      throw scope.refusal("by", "there is nothing to split by", "give text in quotes, or use at");
    } else if (IntStream.range(0, at.size())
        .anyMatch(i -> at.get(i) <= (i == 0 ? 0 : at.get(i - 1)))) {
      throw scope.refusal(
          "at", "cuts are numbers from 1, in rising order", "write them like [4, 6]");
    }
    return null;
  }

  private List<String> parts(String text, @Nullable Search search, int mostCuts) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Search.Place cut : search == null ? positions(text) : separators(text, search, mostCuts)) {
      parts.add(text.substring(start, cut.start()));
      start = cut.end();
    }
    parts.add(text.substring(start));
    return Collections.unmodifiableList(parts);
  }

  /** The first so many, or from the end the last. */
  private Collection<Search.Place> separators(String text, Search search, int most) {
    Deque<Search.Place> cuts = new ArrayDeque<>();
    search.in(
        text,
        place -> {
          cuts.add(place);
          if (cuts.size() > most) {
            cuts.remove();
          }
          return from == End.END || cuts.size() < most;
        });
    return cuts;
  }

  private List<Search.Place> positions(String text) {
    int count = Characters.count(text);
    List<Search.Place> cuts = new ArrayList<>();
    for (int i = 0; i < at.size(); i++) {
      // From the end every cut is made, so that a short text's last part stays in the last column.
      int before = from == End.END ? Math.max(0, count - at.get(at.size() - 1 - i)) : at.get(i);
      if (from == End.END || before < count) {
        int offset = Characters.substring(text, 1, before).length();
        cuts.add(new Search.Place(offset, offset));
      }
    }
    return cuts;
  }
}
