package com.example.books;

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
import io.refinery.engine.value.Failure;
import org.apache.commons.validator.routines.ISBNValidator;

@Step(
    op = "to_isbn13",
    category = Category.MEANINGS,
    help = "Writes a book's number as 13 digits.",
    suggestedFor = "isbn",
    examples =
        @Example(
            step = "{op: to_isbn13, column: book}",
            input = "{\"book\":\"0-306-40615-2\"}",
            output = "{\"book\":\"9780306406157\"}"))
record ToIsbn13(@Inline Cells cells) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.derive(scope, Takes.TEXT, Type.STRING, ToIsbn13::convert);
  }

  private static Object convert(String text) {
    String digits = ISBNValidator.getInstance().validate(text);
    return digits == null ? Failure.of(text, "is not an ISBN") : digits;
  }
}
