package io.refinery.runner.script;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.TypedOutputs;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes rows of what a script changed, and holds it to the columns that it declared. */
final class ScriptOutputs {
  private static final int LAYOUTS_REMEMBERED = 64;

  private record Change(List<Integer> dropped, List<String> written) {}

  /** The shape that a change leads to, and the place of each written column. */
  private static final class Layout {
    final Shape shape;
    final int[] places;
    final Outcome verdict;

    Layout(Shape shape, List<String> written, Outcome verdict) {
      this.shape = shape;
      places = written.stream().mapToInt(shape::find).toArray();
      this.verdict = verdict;
    }
  }

  private final TypedOutputs types;
  private final boolean open;
  private final boolean recovers;
  private final PerShape<Map<Change, Layout>> layouts =
      new PerShape<>(shape -> new ConcurrentHashMap<>());

  ScriptOutputs(Scope scope, @Nullable Map<String, Type> outputs) {
    open = outputs == null;
    recovers = scope.recovers();
    scope.keepRowsClosed();
    // A script may change anything inside an object.
    RowSchema known = scope.rowSchema();
    scope.produce(
        new RowSchema(
            known.columns().stream().map(column -> column.holding(null)).toList(), known.extent()));
    types = new TypedOutputs(scope, outputs == null ? Map.of() : outputs);
    if (open) {
      scope.produceUnknown();
    }
  }

  /** Applies the step's {@code on_error} to a row on which the script failed. */
  Outcome fail(Row row, String reason) {
    if (!recovers) {
      return new Outcome.Rejected(null, reason);
    }
    types.recover(row);
    return Outcome.KEEP;
  }

  /** The row itself stays as it is, for a reject or a delete to use. */
  Outcome write(Row row, List<Reply.Edit> edits) {
    List<Row> rows = new ArrayList<>(edits.size());
    for (Reply.Edit edit : edits) {
      Row made = row.copy();
      Outcome outcome = apply(edit, made);
      if (outcome != Outcome.KEEP) {
        return outcome;
      }
      rows.add(made);
    }
    return new Outcome.Rows(rows);
  }

  private Outcome apply(Reply.Edit edit, Row row) {
    Shape before = row.shape();
    Map<Change, Layout> known = layouts.of(before);
    if (known.size() > LAYOUTS_REMEMBERED) {
      known.clear();
    }
    Layout layout =
        known.computeIfAbsent(
            new Change(edit.dropped(), List.copyOf(edit.written().keySet())),
            change -> layOut(before, change));
    if (layout.verdict != Outcome.KEEP) {
      return layout.verdict;
    }
    row.reshape(layout.shape);
    int index = 0;
    for (Object value : edit.written().values()) {
      row.set(layout.places[index++], value);
    }
    return types.apply(row);
  }

  private Layout layOut(Shape before, Change change) {
    Set<Integer> dropped = new HashSet<>(change.dropped);
    Shape kept = before.keep(position -> !dropped.contains(position));
    Set<String> keptNames = new HashSet<>(kept.names());
    List<String> added = change.written.stream().filter(name -> !keptNames.contains(name)).toList();
    Outcome verdict = NewColumns.admit(kept, added);
    for (String name : added) {
      if (!open && !types.declares(name)) {
        verdict =
            new Outcome.Rejected(
                name,
                "the script made the column " + Values.quote(name) + "; add it to its outputs");
      }
    }
    return new Layout(kept.with(added), change.written, verdict);
  }
}
