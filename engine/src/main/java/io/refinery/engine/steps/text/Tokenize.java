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
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

@Step(
    op = "tokenize",
    plain = "Turns text into a list of its words or sentences.",
    words = "words, sentences, split words",
    category = Category.TEXT,
    help =
        "Turns text into a list of its words or sentences, by Unicode's rules. Words come without"
            + " the punctuation around them, and are found in scripts without spaces too.",
    suggestedFor = "natural_language",
    examples = {
      @Example(
          step = "{op: tokenize, column: review, into: words}",
          input = "{\"review\":\"Don't pay 3.50, ever!\"}",
          output =
              "{\"review\":\"Don't pay 3.50, ever!\",\"words\":[\"Don't\",\"pay\",\"3.50\",\"ever\"]}"),
      @Example(
          step = "{op: tokenize, column: review, unit: sentence}",
          input = "{\"review\":\"Ask Mr. Lee. He knows.\"}",
          output = "{\"review\":[\"Ask Mr. Lee.\",\"He knows.\"]}")
    })
record Tokenize(
    @Inline Cells cells,
    @Shown("Make a list of each") @Param(value = "What the list holds.", otherwise = "word")
        Unit unit)
    implements Operation {
  enum Unit {
    WORD,
    SENTENCE
  }

  @Override
  public RowAction compile(Scope scope) {
    return cells.derive(scope, Takes.TEXT, Type.LIST, this::tokens);
  }

  private List<String> tokens(String text) {
    List<String> tokens = new ArrayList<>();
    Segments.Visitor gather = (start, end) -> tokens.add(Text.strip(text.substring(start, end)));
    if (unit == Unit.WORD) {
      Segments.words(text, gather);
    } else {
      Segments.sentences(text, gather);
    }
    tokens.removeIf(String::isEmpty);
    return Collections.unmodifiableList(tokens);
  }
}
