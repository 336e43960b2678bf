package io.refinery.engine.steps.reference;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.dataset.TimeIndex;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.Waits;
import io.refinery.engine.value.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters by which a join matches rows by their times. */
record JoinTime(
    @Shown(value = "Match by time too", hint = "The row's time column, and the other side's.")
        @Param(
            value = "The row's time column, with the other side's. A join of topics needs it.",
            otherwise = "{}")
        Map<String, ColumnName> time,
    @Shown("The other row may be earlier by")
        @Param(
            "How much earlier than the row's own the other's time may be. The default is 0s, and with latest any.")
        @Nullable Duration before,
    @Shown("The other row may be later by")
        @Param("How much later than the row's own the other's time may be. The default is 0s.")
        @Nullable Duration after,
    @Shown("Only the newest row at that time")
        @Param(
            value = "Whether only the newest row at or before the row's time matches.",
            otherwise = "false")
        boolean latest) {

  /** Whether the join goes by time at all. Parameters that do not fit together are refused. */
  boolean check(Scope scope) {
    Waits.bounded(scope, "before", before);
    Waits.bounded(scope, "after", after);
    if (time.size() > 1) {
      throw scope.refusal("time", "time takes one pair of columns", "put the others under keys");
    } else if (time.isEmpty() && (latest || before != null || after != null)) {
      String given = latest ? "latest" : before != null ? "before" : "after";
      throw scope.refusal(
          given, given + " has no use without time", "add it, as in time: {placed: paid}");
    } else if (latest && after != null) {
      throw scope.refusal("after", "with latest, no later row matches", "remove after");
    }
    return !time.isEmpty();
  }

  ColumnName own() {
    return other().renamed(time.keySet().iterator().next());
  }

  ColumnName other() {
    return time.values().iterator().next();
  }

  /** How far the range reaches from a row's time, on its longer side. */
  Duration length() {
    return Stream.of(before, after)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  /** The earliest time that matches a row's. */
  Instant from(Instant own) {
    return before != null ? own.minus(before) : latest ? Instant.MIN : own;
  }

  Instant to(Instant own) {
    return after == null ? own : own.plus(after);
  }

  Matching.Search search(Node.Scalar name, JoinKey own, JoinKey theirs, Scope scope) {
    TimeColumn column = TimeColumn.of(scope, own());
    TimeIndex index =
        TimeIndex.of(scope.dataset(name), theirs, scope.datasetColumn(name, other()).name());
    Failure unreadable = index.unreadable();
    if (unreadable != null && !scope.environment().isPublished()) {
      throw new Refusal(
          other().span(), "in the dataset, " + unreadable.reason(), "convert that column first");
    }
    return (row, most) -> {
      byte[] key = own.of(row);
      Instant at = column.of(row);
      if (at == null && column.slot().get(row) != null) {
        return column.reject(row);
      }
      return key == null || at == null
          ? new int[0]
          : index.last(key, from(at), to(at), latest ? 1 : most);
    };
  }
}
