package io.refinery.engine.steps.text;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Regex;
import io.refinery.engine.value.Text;
import org.jspecify.annotations.Nullable;

@Step(
    op = "replace",
    plain = "Finds text and replaces it, or removes it.",
    words =
        "find and replace, substitute, remove text, remove characters, delete text, strip characters",
    category = Category.TEXT,
    help =
        "Replaces every occurrence of plain text or of a pattern. A number or date is searched as"
            + " its input spelt it, and becomes text only if something is replaced.",
    suggestedFor = {"text", "money", "percentage"},
    examples = {
      @Example(
          step = "{op: replace, column: price, find: \"$\", with: \"\"}",
          input = {"{\"price\":\"$12.50\"}", "{\"price\":3}"},
          output = {"{\"price\":\"12.50\"}", "{\"price\":3}"}),
      @Example(
          step = "{op: replace, column: name, pattern: '(\\pL+), (\\pL+)', with: $2 $1}",
          input = "{\"name\":\"King, Zoë\"}",
          output = "{\"name\":\"Zoë King\"}"),
      @Example(
          step =
              "{op: replace, column: unit, find: oz, with: ounce, whole: true, ignore_case: true}",
          input = {"{\"unit\":\"OZ\"}", "{\"unit\":\"dozen\"}"},
          output = {"{\"unit\":\"ounce\"}", "{\"unit\":\"dozen\"}"})
    })
record Replace(
    @Inline Cells cells,
    @Shown(value = "Find", way = "Plain text") @Param("The plain text to find.")
        @Nullable String find,
    @Shown(
            value = "Find",
            hint = "A regular expression. $1 in the replacement is its first group.",
            way = "A pattern")
        @Param("The pattern to find, in RE2's syntax.")
        @Nullable Regex pattern,
    @Shown(value = "Replace with", hint = "Leave it empty to remove what is found.", starts = "''")
        @Param(
            "What takes its place. After a pattern, $1 or ${name} is a group and $$ a dollar sign.")
        String with,
    @Shown("Only where it is the whole cell")
        @Param(value = "Whether only a whole cell matches.", otherwise = "false")
        boolean whole,
    @Shown("Ignore case") @Param(value = "Whether it matches in any case.", otherwise = "false")
        boolean ignoreCase)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    scope.requireOneOf("find", "pattern");
    Scope.CellFunction<String> replacing =
        pattern == null ? plain(scope) : byPattern(pattern, scope);
    return cells.edit(
        scope,
        Takes.TEXT,
        type -> type.or(Type.STRING),
        text -> {
          Object replaced = replacing.apply(text);
          return text.equals(replaced) ? Cells.UNCHANGED : replaced;
        });
  }

  private Scope.CellFunction<String> byPattern(Regex given, Scope scope) {
    Regex cased = ignoreCase ? given.ignoringCase() : given;
    Regex regex = whole ? cased.anchored() : cased;
    Failure fault = regex.faultIn(with);
    if (fault != null) {
      throw scope.refusal("with", fault.reason(), null);
    }
    return text -> regex.replace(text, with);
  }

  private Scope.CellFunction<String> plain(Scope scope) {
    if (find == null || (find.isEmpty() && !whole)) {
      throw scope.refusal(
          "find",
          "there is nothing to find",
          "give text in quotes; for empty cells add whole: true");
    } else if (whole) {
      String wanted = ignoreCase ? Text.fold(find) : find;
      return text -> wanted.equals(ignoreCase ? Text.fold(text) : text) ? with : text;
    }
    Search search = Search.forText(find, ignoreCase);
    return text -> replace(text, search);
  }

  private Object replace(String text, Search search) {
    StringBuilder out = new StringBuilder();
    int[] copied = {0};
    search.in(
        text,
        place -> {
          out.append(text, copied[0], place.start()).append(with);
          copied[0] = place.end();
          return out.length() <= Limits.TEXT_LENGTH;
        });
    if (copied[0] == 0) {
      return text;
    }
    out.append(text, copied[0], text.length());
    return out.length() > Limits.TEXT_LENGTH ? Characters.TOO_LONG : out.toString();
  }
}
