package io.refinery.engine.plan;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@link KeyTracer} puts in a cell whose value it cannot have. */
sealed interface Unknown {
  /** The value is made from these columns, which the row lacks. */
  record Lacking(Set<String> columns) implements Unknown {
    static Lacking of(String column) {
      return new Lacking(Set.of(column));
    }
  }

  /** A step rejects what the value is made from. */
  record Unfit(Reject reject) implements Unknown {}

  /** No row by itself decides the value. The reason follows the words "it comes from". */
  record OutOfReach(String reason) implements Unknown {}

  /** What is unknown of a value that is made from both. */
  static Unknown both(@Nullable Unknown first, Unknown second) {
    if (first instanceof Lacking one && second instanceof Lacking other) {
      Set<String> columns = new LinkedHashSet<>(one.columns);
      columns.addAll(other.columns);
      return new Lacking(columns);
    }
    return first == null || first instanceof Lacking || second instanceof OutOfReach
        ? second
        : first;
  }
}
