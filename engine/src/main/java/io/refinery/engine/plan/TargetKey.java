package io.refinery.engine.plan;

import io.refinery.contracts.flow.Target;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a target that can delete tells its rows apart: by a table's {@code keys}, by a topic's {@code
 * key}, or else by the key of the source's record.
 */
record TargetKey(int place, Target target, @Nullable Term expression, KeyTracer.Reads reads) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_]+");

  /** Null for a target that only ever gains rows. The footprint is the expression's. */
  static @Nullable TargetKey of(
      int place, Target target, @Nullable Term expression, Footprint footprint) {
    if (target.table() != null && !target.keys().isEmpty()) {
      KeyTracer.Reads columns = new KeyTracer.Reads(KeyTracer.slotsOf(target.keys()), false);
      return new TargetKey(place, target, null, columns);
    }
    return target.table() == null && target.file() == null
        ? new TargetKey(place, target, expression, KeyTracer.Reads.of(footprint))
        : null;
  }

  boolean isTable() {
    return target.table() != null;
  }

  boolean isTheRecords() {
    return !isTable() && expression == null;
  }

  /** The names after the column's, if the key is just a path such as {@code user.email}. */
  List<String> members() {
    List<String> names =
        target.key() == null ? List.of() : List.of(target.key().text().strip().split("\\.", -1));
    return names.size() > 1 && names.stream().allMatch(NAME.asMatchPredicate())
        ? names.subList(1, names.size())
        : List.of();
  }

  boolean deletesFiltered() {
    return target.filtered() == Target.Filtered.DELETE;
  }

  /** The {@link Deletion} of a row that has been through the steps, or an {@link Unknown}. */
  Object deletionOf(Row row, KeyTracer.Absence absence) {
    Unknown unknown = reads.unknownIn(row, absence);
    if (unknown != null) {
      return unknown;
    } else if (isTheRecords()) {
      return new Deletion(place, null);
    }
    Object key = expression == null ? columnsOf(row) : evaluate(expression, row);
    if (key == null || key instanceof Failure) {
      String fault = key instanceof Failure failure ? failure.reason() : "it is null";
      return new Unknown.Unfit(
          new Reject(Reject.TARGET, null, "the key of " + target.name() + ": " + fault));
    }
    return new Deletion(place, key);
  }

  /** Why a delete is rejected, where this is all that is known of its key. */
  Reject reject(Unknown unknown) {
    String lost = "the delete cannot find its row in " + target.name() + ": ";
    if (unknown instanceof Unknown.Unfit unfit) {
      Reject cause = unfit.reject();
      return new Reject(cause.step(), cause.column(), lost + cause.reason());
    } else if (unknown instanceof Unknown.Lacking lacking) {
      String column = lacking.columns().iterator().next();
      return new Reject(
          Reject.TARGET,
          column,
          lost
              + "the key there needs "
              + Values.quote(column)
              + ", which the delete does not hold");
    }
    return new Reject(
        Reject.TARGET,
        null,
        lost + "the key there comes from " + ((Unknown.OutOfReach) unknown).reason());
  }

  private @Nullable Object columnsOf(Row row) {
    Map<String, Object> key = new LinkedHashMap<>();
    for (Slot slot : reads.slots()) {
      Object value = slot.get(row);
      if (value == null) {
        return null;
      }
      key.put(slot.name(), value);
    }
    return Collections.unmodifiableMap(key);
  }

  private static @Nullable Object evaluate(Term expression, Row row) {
    try {
      return expression.evaluate(row);
    } catch (RuntimeException defect) {
      return new Failure("its expression broke on this row: " + defect);
    }
  }
}
