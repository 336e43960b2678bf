package io.refinery.engine.row;

import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.TimePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a column's values that its type does not say. A step that writes it ends it. */
public sealed interface Finding {
  Finding WORDS = new Ordered(TextOrder.LETTERS, null);
  Finding DECLARED_TEXT = new Ordered(TextOrder.DECLARED, null);

  /** How a finding says that dates are written. Where it does not, each must show that itself. */
  static TextOrder orderOfDates(@Nullable Finding finding) {
    return finding instanceof Ordered known && known.order.isOfDates()
        ? known.order
        : TextOrder.EVIDENT;
  }

  /**
   * Text whose order is known.
   *
   * @param obstacle a value such as {@code $5} or {@code t.b.d.}, because of which the least and
   *     the greatest are not plain numbers, times or addresses
   */
  record Ordered(TextOrder order, @Nullable String obstacle) implements Finding {}

  /** Numbers that stay text, because this one could be a fraction or thousands. */
  record UnsettledNumbers(String example, boolean likelyThousands) implements Finding {}

  /**
   * Dates that stay text, such as this one.
   *
   * @param formats the two that fit them all, where day and month could swap; otherwise none
   */
  record UnreadDates(String example, List<TimePattern> formats) implements Finding {}

  /**
   * Numbers that may be codes, as these two spell the same number: {@code 3.1} and {@code 3.10}.
   */
  record Codes(String one, String other) implements Finding {}
}
