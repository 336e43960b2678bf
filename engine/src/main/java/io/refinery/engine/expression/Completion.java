package io.refinery.engine.expression;

import io.refinery.contracts.document.Span;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Something that an editor can offer at the cursor.
 *
 * @param label what the list shows
 * @param insert what takes the place of the span
 * @param detail a column's type, a function's signature or a constant's value
 */
@Schema(description = "Something that could be typed at the cursor.")
public record Completion(
    Kind kind, String label, String insert, Span span, String detail, @Nullable String help) {
  @Schema(
      name = "CompletionKind",
      description = "What a completion is, in the order in which equally good ones are offered.")
  public enum Kind {
    COLUMN,
    CONSTANT,
    FUNCTION,
    KEYWORD
  }
}
