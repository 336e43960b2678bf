package io.refinery.engine.value;

import io.refinery.contracts.flow.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;

/** The order of values, for comparing, sorting and finding the least and the greatest. */
public final class Order {
  private Order() {}

  /**
   * Orders any two values. Numbers of every type go by size, with NaN last; text goes by code
   * point; a date stands at its midnight in UTC. Values of unlike kinds go as {@link OrderKey} has
   * them.
   */
  public static int compare(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    } else if (left instanceof String a && right instanceof String b) {
      return text(a, b);
    } else if (left instanceof Number a && right instanceof Number b) {
      return numbers(a, b);
    }
    return isMoment(left) && isMoment(right)
        ? instant(left).compareTo(instant(right))
        : Arrays.compareUnsigned(OrderKey.ofValue(left), OrderKey.ofValue(right));
  }

  /** Whether values of these types are of one kind, so that their order means something. */
  public static boolean alike(Type left, Type right) {
    return kind(left) == kind(right);
  }

  private static Type kind(Type type) {
    return type.isNumber() ? Type.DECIMAL : type == Type.DATE ? Type.TIMESTAMP : type;
  }

  private static boolean isMoment(Object value) {
    return value instanceof Instant || value instanceof LocalDate;
  }

  private static Instant instant(Object time) {
    return time instanceof LocalDate date
        ? date.atStartOfDay().toInstant(ZoneOffset.UTC)
        : (Instant) time;
  }

  private static int text(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  private static int numbers(Number left, Number right) {
    if (left instanceof Double a && right instanceof Double b) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(a + 0.0, b + 0.0);
    } else if (!Numbers.isFinite(left)) {
      return Double.compare(left.doubleValue(), 0);
    } else if (!Numbers.isFinite(right)) {
      return Double.compare(0, right.doubleValue());
    }
    return Numbers.exact(left).compareTo(Numbers.exact(right));
  }
}
