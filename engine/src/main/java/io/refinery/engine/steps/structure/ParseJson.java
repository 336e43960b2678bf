package io.refinery.engine.steps.structure;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Json;
import org.jspecify.annotations.Nullable;

@Step(
    op = "parse_json",
    plain = "Reads text as JSON.",
    words = "json, text to object",
    category = Category.STRUCTURE,
    help =
        "Reads text as JSON, with exact digits. Empty text becomes null, and a value that is not"
            + " text stays as it is.",
    suggestedFor = {"object", "list"},
    examples =
        @Example(
            step = "{op: parse_json, column: details}",
            input = "{\"details\":\"{\\\"price\\\": 1.50, \\\"tags\\\": []}\"}",
            output = "{\"details\":{\"price\":1.50,\"tags\":[]}}"))
record ParseJson(@Inline Cells cells) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.edit(
        scope, Takes.ANYTHING, type -> type == Type.STRING ? Type.ANY : type, ParseJson::parsed);
  }

  static @Nullable Object parsed(Object value) {
    if (value instanceof String text) {
      return text.isEmpty() ? null : Json.parse(text);
    }
    return value;
  }
}
