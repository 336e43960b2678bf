package com.example.books;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import org.apache.commons.validator.routines.ISBNValidator;

@Functions(Functions.Kind.TEXT)
final class BookFunctions {
  private BookFunctions() {}

  @Does(
      help = "Whether text is a book's number.",
      examples = "is_isbn('0-306-40615-2') → true",
      gives = Type.BOOLEAN)
  static boolean isIsbn(String text) {
    return ISBNValidator.getInstance().isValid(text);
  }
}
