package io.refinery.engine.row;

import io.refinery.engine.value.TextOrder;
import org.jspecify.annotations.Nullable;

/** What is known of a column's values that its type does not say. A step that writes it ends it. */
public sealed interface Finding {
  Finding WORDS = new Ordered(TextOrder.LETTERS, null);
  Finding DECLARED_TEXT = new Ordered(TextOrder.DECLARED, null);

  /**
   * Text whose order is known.
   *
   * @param obstacle a value such as {@code $5} or {@code t.b.d.}, because of which the least and
   *     the greatest are not plain numbers, times or addresses
   */
  record Ordered(TextOrder order, @Nullable String obstacle) implements Finding {}

  /** Numbers that stay text, because this one could be a fraction or thousands. */
  record UnsettledNumbers(String example, boolean likelyThousands) implements Finding {}

  /** Dates that stay text, such as this one. */
  record UnreadDates(String example) implements Finding {}

  /**
   * Numbers that may be codes, as these two spell the same number: {@code 3.1} and {@code 3.10}.
   */
  record Codes(String one, String other) implements Finding {}
}
