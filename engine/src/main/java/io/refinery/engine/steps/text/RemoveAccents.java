package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Accents;

@Step(
    op = "remove_accents",
    plain = "Takes the accents off letters.",
    words = "diacritics, ascii, unaccent",
    category = Category.TEXT,
    help =
        "Takes accents and strokes off Latin and Greek letters. Other scripts stay as they are,"
            + " since their marks are vowels or make other letters; so do ß and æ.",
    suggestedFor = {"text", "natural_language"},
    examples =
        @Example(
            step = "{op: remove_accents, column: name}",
            input = {"{\"name\":\"Zoë Łódź Việt Tromsø\"}", "{\"name\":\"Андрей हिन्दी ガス\"}"},
            output = {"{\"name\":\"Zoe Lodz Viet Tromso\"}", "{\"name\":\"Андрей हिन्दी ガス\"}"}))
record RemoveAccents(@Inline Cells cells) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.tidy(scope, Accents::remove);
  }
}
