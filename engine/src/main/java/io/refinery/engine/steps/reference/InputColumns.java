package io.refinery.engine.steps.reference;

import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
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
  private final SeenColumns ownColumns;
  private final SeenColumns otherColumns;

  /** By their names in the second input. */
  private final List<String> known;

  private final boolean takesAny;
  private final PerShape<PerShape<Layout>> matched =
      new PerShape<>(other -> new PerShape<>(own -> layoutOf(own, other, true)));
  private final PerShape<PerShape<Layout>> unmatched =
      new PerShape<>(other -> new PerShape<>(own -> layoutOf(own, other, false)));

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Layout(Outcome verdict, Shape joined, int[] from) {}

  /** With no columns listed, it takes all but the keys. */
  InputColumns(
      Scope scope,
      Scope other,
      Join.Kind type,
      JoinKey ownKey,
      JoinKey otherKey,
      @Nullable List<ColumnName> listed,
      String prefix) {
    this.ownKey = ownKey;
    this.otherKey = otherKey;
    this.prefix = prefix;
    boolean mayLackOwn = type == Join.Kind.RIGHT || type == Join.Kind.FULL;
    ownColumns = new SeenColumns(scope, scope.rowSchema(), "own", mayLackOwn);
    otherColumns =
        new SeenColumns(
            scope, other.rowSchema(), "other", listed == null && type != Join.Kind.INNER);
    if (mayLackOwn) {
      scope
          .rowSchema()
          .columns()
          .forEach(column -> scope.produce(scope.rowSchema().with(nullable(column))));
    }
    List<Column> taken =
        listed == null
            ? other.rowSchema().columns().stream().filter(column -> !isKey(column.name())).toList()
            : listed.stream().map(other::column).toList();
    known = taken.stream().map(Column::name).toList();
    takesAny = listed == null && other.rowSchema().extent() != RowSchema.Extent.NAMED;
    for (Column column : taken) {
      Column added = nullable(column).withName(prefix + column.name());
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
      scope.produce(scope.rowSchema().with(added));
    }
    if (takesAny && !other.rowSchema().isClosed()) {
      scope.produceUnknown();
    }
  }

  void see(Row row, int input) {
    (input == InputJoin.OWN ? ownColumns : otherColumns).see(row);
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
    Row own = other.blank(ownColumns.shape());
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
    return (other == null ? unmatched.of(otherColumns.shape()) : matched.of(other.shape()))
        .of(own.shape());
  }

  private Layout layoutOf(Shape own, Shape other, boolean isMatch) {
    List<String> names =
        (takesAny ? other.names() : known)
            .stream()
                .filter(name -> !takesAny || !isKey(name))
                .filter(name -> isMatch || own.find(prefix + name) == Shape.ABSENT)
                .toList();
    List<String> added = names.stream().map(name -> prefix + name).toList();
    return new Layout(
        NewColumns.admit(own, added),
        own.with(added),
        names.stream().mapToInt(other::find).toArray());
  }

  /** The column, less the very type of a source's field, which may not allow null. */
  private static Column nullable(Column column) {
    Column plain = column.withType(column.type()).with(column.finding());
    return column.typedByRecord() ? plain.asTypedByRecord() : plain;
  }

  private boolean isKey(String name) {
    return otherKey.names().stream().anyMatch(name::equalsIgnoreCase);
  }
}
