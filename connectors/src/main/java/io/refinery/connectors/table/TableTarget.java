package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.engine.plan.Reject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table to write, and how.
 *
 * @param table as a flow writes it
 */
public record TableTarget(
    String table,
    Mode mode,
    List<String> keys,
    OnNewColumn onNewColumn,
    @Nullable String description,
    List<String> partitionBy) {

  public static TableTarget of(Target target) {
    return new TableTarget(
        requireNonNull(target.table()),
        target.mode(),
        target.keys(),
        target.onNewColumn(),
        target.description(),
        target.partitionBy());
  }

  /** The reject, with this table's name before its reason. */
  public Reject named(Reject reject) {
    return new Reject(reject.step(), reject.column(), "table " + table + ": " + reject.reason());
  }

  /** Whether a row takes the place of an earlier one with its key. */
  boolean findsByKey() {
    return mode != Mode.INSERT && !keys.isEmpty();
  }
}
