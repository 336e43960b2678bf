package io.refinery.engine.value;

import org.jspecify.annotations.Nullable;

/** What stands in place of a value that could not be worked out. No row ever holds one. */
public record Failure(String reason) {
  /** A failure that quotes the value, as in {@code "three" is not an integer}. */
  public static Failure of(@Nullable Object value, String fault) {
    return new Failure(Values.quote(value) + " " + fault);
  }
}
