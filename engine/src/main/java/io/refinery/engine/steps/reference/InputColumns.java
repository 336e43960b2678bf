package io.refinery.engine.steps.reference;

import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a join takes from its second input, whose rows may each have their own. */
final class InputColumns {
  private final JoinKey ownKey;
  private final JoinKey otherKey;
  private final String prefix;
  private final Shape ownColumns;

  /** By their names in the second input. */
  private final List<String> known;

  private final boolean takesAny;
  private final PerShape<PerShape<Layout>> layouts =
      new PerShape<>(other -> new PerShape<>(own -> layoutOf(own, other)));

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Layout(Outcome verdict, Shape joined, int[] from) {}

  /** With no columns listed, it takes all but the keys. */
  InputColumns(
      Scope scope,
      Scope other,
      JoinKey ownKey,
      JoinKey otherKey,
      @Nullable List<ColumnName> listed,
      String prefix) {
    this.ownKey = ownKey;
    this.otherKey = otherKey;
    this.prefix = prefix;
    ownColumns = scope.rowSchema().shape();
    List<Column> taken =
        listed == null
            ? other.rowSchema().columns().stream().filter(column -> !isKey(column.name())).toList()
            : listed.stream().map(other::column).toList();
    known = taken.stream().map(Column::name).toList();
    takesAny = listed == null && !other.rowSchema().isClosed();
    for (Column column : taken) {
      // A typed target knows the fields of one source only.
      Column added =
          column.withType(column.type()).with(column.finding()).withName(prefix + column.name());
      if (scope.rowSchema().find(added.name()) != null) {
        throw scope.refusal(
            "with",
            "both inputs have a column \"" + added.name() + "\"",
            "list the ones to add under columns, or give a prefix");
      }
      // Only each pair of rows can tell whether a name is taken, so the layouts see to that.
      var unused =
          NewColumns.reserve(
              scope, List.of(new ColumnName(added.name(), scope.spanOf("with"))), List.of());
      scope.produce(
          scope.rowSchema().with(column.typedByRecord() ? added.asTypedByRecord() : added));
    }
    if (takesAny) {
      scope.produceUnknown();
    }
  }

  /** Whether the two can be one row: {@code KEEP}, or why not. The other is null for no match. */
  Outcome admit(Row own, @Nullable Row other) {
    return layout(own, other).verdict;
  }

  /** The row with the other's columns, or a reject. */
  MadeRow joined(Row own, @Nullable Row other, long time) {
    Layout layout = layout(own, other);
    Row row = own.copy();
    if (layout.verdict == Outcome.KEEP) {
      row.reshape(layout.joined);
      for (int i = 0; i < layout.from.length; i++) {
        int from = layout.from[i];
        row.set(
            own.shape().size() + i, other == null || from == Shape.ABSENT ? null : other.get(from));
      }
    }
    return new MadeRow(row, layout.verdict, time, null, null);
  }

  /** A row of the second input that nothing matched, with its keys in the first's columns. */
  MadeRow alone(Row other, long time) {
    Row own = other.blank(ownColumns);
    for (int key = 0; key < ownKey.slots().size(); key++) {
      ownKey.slots().get(key).set(own, otherKey.slots().get(key).get(other));
    }
    return joined(own, other, time);
  }

  /** A row that the join itself has rejected lacks the other's columns, and must not pass so. */
  Outcome checkWritten(Row written) {
    boolean hasAny =
        known.stream().anyMatch(name -> written.shape().find(prefix + name) != Shape.ABSENT);
    return hasAny || known.isEmpty()
        ? Outcome.KEEP
        : new Outcome.Rejected(
            prefix + known.get(0),
            "the row lacks the columns of its match; add them to the record");
  }

  private Layout layout(Row own, @Nullable Row other) {
    return layouts.of(other == null ? Shape.EMPTY : other.shape()).of(own.shape());
  }

  private Layout layoutOf(Shape own, Shape other) {
    List<String> names =
        takesAny && other.size() > 0
            ? other.names().stream().filter(name -> !isKey(name)).toList()
            : known;
    List<String> added = names.stream().map(name -> prefix + name).toList();
    return new Layout(
        NewColumns.admit(own, added),
        own.with(added),
        names.stream().mapToInt(other::find).toArray());
  }

  private boolean isKey(String name) {
    return otherKey.names().stream().anyMatch(name::equalsIgnoreCase);
  }
}
