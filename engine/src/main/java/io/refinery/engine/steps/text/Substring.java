package io.refinery.engine.steps.text;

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
import org.jspecify.annotations.Nullable;

@Step(
    op = "substring",
    plain = "Keeps some characters of a text, by their position.",
    words = "left, right, mid, first characters, last characters, shorten, slice",
    category = Category.TEXT,
    help =
        "Keeps a part of text. Positions count from 1, or back from -1; a letter with its accents"
            + " is one character, and so is an emoji.",
    suggestedFor = "text",
    examples = {
      @Example(
          step = "{op: substring, column: code, start: 4, length: 4}",
          input = "{\"code\":\"NO-0150-X\"}",
          output = "{\"code\":\"0150\"}"),
      @Example(
          step = "{op: substring, column: card, start: -4, into: last}",
          input = "{\"card\":4012888888881881}",
          output = "{\"card\":4012888888881881,\"last\":\"1881\"}")
    })
record Substring(
    @Inline Cells cells,
    @Shown(value = "From character", hint = "1 is the first, and -1 the last.")
        @Param(value = "The position of the first character to keep.", otherwise = "1")
        int start,
    @Shown(value = "How many", hint = "Leave it empty for all the rest.")
        @Param("How many to keep at most. The default is all the rest.")
        @Nullable Integer length)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (start == 0) {
      throw scope.refusal("start", "there is no position 0", "the first character is at 1");
    } else if (length != null && length < 1) {
      throw scope.refusal("length", "a length is at least 1", null);
    }
    int most = length == null ? Integer.MAX_VALUE : length;
    return cells.derive(
        scope, Takes.TEXT, Type.STRING, text -> Characters.substring(text, start, most));
  }
}
