package io.refinery.engine.steps.reference;

import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a join takes from its second input, whose rows may each have their own. */
final class InputColumns {
  private final JoinKey ownKey;
  private final JoinKey otherKey;
  private final String prefix;
  private final SeenColumns ownColumns;
  private final SeenColumns otherColumns;

  /** Those that are listed or known, of which there may be more if any is taken. */
  private final List<Taken> known = new ArrayList<>();

  private final boolean takesAny;
  private final PerShape<PerShape<Layout>> matched =
      new PerShape<>(other -> new PerShape<>(own -> layoutOf(own, other, true)));
  private final PerShape<PerShape<Layout>> unmatched =
      new PerShape<>(other -> new PerShape<>(own -> layoutOf(own, other, false)));

  /**
   * One input.
   *
   * @param rowSchema as it was before the step named any path in it
   */
  record Side(Scope scope, RowSchema rowSchema) {
    Side(Scope scope) {
      this(scope, scope.rowSchema());
    }

    /** Where rows may have any columns, a name that looks like a path need not be one of them. */
    List<Column> sureColumns() {
      return rowSchema.columns().stream()
          .filter(
              column ->
                  rowSchema.extent() != RowSchema.Extent.OPEN
                      || ColumnPath.parse(column.name()) == null)
          .toList();
    }
  }

  private record Taken(Slot from, Slot to) {}

  private record Layout(Outcome verdict, List<Taken> columns) {}

  /** With no columns listed, it takes all but the keys. */
  InputColumns(
      Side own,
      Side other,
      Join.Kind type,
      List<JoinKey> keys,
      @Nullable List<ColumnName> listed,
      String prefix) {
    Scope scope = own.scope;
    ownKey = keys.get(InputJoin.OWN);
    otherKey = keys.get(InputJoin.OTHER);
    this.prefix = prefix;
    boolean mayLackOwn = type == Join.Kind.RIGHT || type == Join.Kind.FULL;
    ownColumns = new SeenColumns(scope, own, "own", mayLackOwn);
    otherColumns =
        new SeenColumns(scope, other, "other", listed == null && type != Join.Kind.INNER);
    takesAny = listed == null && other.rowSchema.extent() != RowSchema.Extent.NAMED;
    if (mayLackOwn) {
      own.sureColumns().forEach(column -> scope.produce(scope.rowSchema().with(nullable(column))));
    }
    List<Column> sure = other.sureColumns();
    for (Column column :
        listed == null ? sure : listed.stream().map(other.scope::column).toList()) {
      ColumnPath path =
          sure.stream().anyMatch(each -> each.name().equals(column.name()))
              ? null
              : ColumnPath.parse(column.name());
      if (listed != null || !isKey(column.name())) {
        declare(column, prefix + (path == null ? column.name() : path.lastName()), scope);
      }
    }
    if (takesAny && !other.rowSchema.isClosed()) {
      scope.produceUnknown();
    }
  }

  void see(Row row, int input) {
    (input == InputJoin.OWN ? ownColumns : otherColumns).see(row);
  }

  /** The row with the other's columns, or a reject. The other is null for no match. */
  MadeRow joined(Row own, @Nullable Row other, long time) {
    Layout layout =
        (other == null ? unmatched.of(otherColumns.shape()) : matched.of(other.shape()))
            .of(own.shape());
    Outcome verdict = layout.verdict;
    Row row = own.copy();
    for (int i = 0; verdict == Outcome.KEEP && i < layout.columns.size(); i++) {
      Taken column = layout.columns.get(i);
      if (!column.to.isIn(own)) {
        column.to.set(row, other == null ? null : column.from.cell(other));
      } else if (other != null) {
        verdict = new Outcome.Rejected(column.to.name(), "the record already has this field");
      }
    }
    return new MadeRow(verdict == Outcome.KEEP ? row : own, verdict, time, null, null);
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
    return known.isEmpty() || known.stream().anyMatch(column -> column.to.isIn(written))
        ? Outcome.KEEP
        : new Outcome.Rejected(
            known.get(0).to.name(),
            "the row lacks the columns of its match; add them to the record");
  }

  private void declare(Column column, String name, Scope scope) {
    ColumnName added = new ColumnName(name, scope.spanOf("with"));
    scope.open(added);
    if (scope.rowSchema().find(name) != null) {
      throw scope.refusal(
          "with",
          "both inputs have a column \"" + name + "\"",
          "list the ones to add under columns, or give a prefix");
    }
    // Only each pair of rows can tell whether a name is taken, so the layouts see to that.
    var unused = NewColumns.reserve(scope, List.of(added), List.of());
    scope.produce(scope.rowSchema().with(nullable(column).withName(name)));
    known.add(new Taken(new Slot(column.name()), new Slot(name)));
  }

  private Layout layoutOf(Shape own, Shape other, boolean isMatch) {
    List<Taken> columns =
        takesAny
            ? other.names().stream()
                .filter(name -> !isKey(name))
                .map(name -> new Taken(new Slot(name), new Slot(prefix + name)))
                .toList()
            : known;
    List<String> added = columns.stream().map(column -> column.to.name()).toList();
    return new Layout(isMatch ? NewColumns.admit(own, added) : Outcome.KEEP, columns);
  }

  /** The column, less the very type of a source's field, which may not allow null. */
  private static Column nullable(Column column) {
    Column plain = column.withType(column.type()).with(column.finding());
    return column.typedByRecord() ? plain.asTypedByRecord().holding(column.contents()) : plain;
  }

  private boolean isKey(String name) {
    return otherKey.names().stream().anyMatch(name::equalsIgnoreCase);
  }
}
