package com.example.books;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;

@Means(
    name = "isbn",
    help = "A book's number of 10 or 13 digits, with the right check digit.",
    valid = {"0-306-40615-2", "9780306406157"},
    invalid = {"0-306-40615-3"},
    hints = {"isbn"})
final class Isbn implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return BookFunctions.isIsbn(cell.text());
  }
}
