package io.refinery.engine.expression;

import io.refinery.contracts.document.Span;
import org.jspecify.annotations.Nullable;

/**
 * Something that an editor can offer at the cursor.
 *
 * @param label what the list shows
 * @param insert what takes the place of the span
 * @param detail a column's type, a function's signature or a constant's value
 */
public record Completion(
    Kind kind, String label, String insert, Span span, String detail, @Nullable String help) {
  /** In the order in which equally good matches are offered. */
  public enum Kind {
    COLUMN,
    CONSTANT,
    FUNCTION,
    KEYWORD
  }
}
