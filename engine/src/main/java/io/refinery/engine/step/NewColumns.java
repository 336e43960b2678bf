package io.refinery.engine.step;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Columns that a step adds. They never take the place of a column that the step does not read. */
public final class NewColumns {
  private final List<Output> outputs = new ArrayList<>();
  private final RowAction vacancy;
  private final List<Slot> inputs;
  private final boolean recovers;

  /** Adds them at the end. One that is named like one of the inputs replaces that input. */
  public NewColumns(Scope scope, List<ColumnName> names, Type type, List<Column> inputs) {
    vacancy = reserve(scope, names, inputs);
    for (ColumnName name : names) {
      Column replaced = scope.rowSchema().find(name.text());
      if (replaced != null) {
        scope.produce(scope.rowSchema().with(replaced.withoutMeaning()));
      }
      outputs.add(scope.write(name.text(), type));
    }
    this.inputs = inputs.stream().map(column -> new Slot(column.name())).toList();
    recovers = scope.recovers();
  }

  /** Writes the one column. */
  public Outcome set(Row row, @Nullable Object result) {
    return setEach(row, result instanceof Failure ? result : Collections.singletonList(result));
  }

  /**
   * Writes the items of a list, one to each column, and null where they run out; or deals with a
   * {@link Failure}. A row that has none of the inputs gets no columns.
   */
  public Outcome setEach(Row row, @Nullable Object results) {
    Outcome outcome = vacancy.apply(row);
    if (outcome != Outcome.KEEP || lacksInputs(row)) {
      return outcome;
    } else if (results instanceof Failure failure && !recovers) {
      return new Outcome.Rejected(
          inputs.size() == 1 ? inputs.get(0).name() : null, failure.reason());
    }
    for (int i = 0; i < outputs.size(); i++) {
      Object result =
          results instanceof List<?> list ? i < list.size() ? list.get(i) : null : results;
      outputs.get(i).set(row, result);
    }
    return Outcome.KEEP;
  }

  /**
   * Refuses names that are known to be taken, except by the columns that give way to them. The
   * action rejects a row in which one turns out to be taken.
   */
  public static RowAction reserve(Scope scope, List<ColumnName> names, List<Column> givingWay) {
    Set<String> seen = new HashSet<>();
    List<String> added = new ArrayList<>();
    for (ColumnName name : names) {
      scope.open(name);
      Column taken = scope.rowSchema().find(name.text());
      scope.name(name, taken == null);
      if (!seen.add(Text.fold(name.text()))) {
        throw new Refusal(
            name.span(),
            "\"" + name.text() + "\" is named twice",
            "names must differ in more than case");
      } else if (taken == null) {
        added.add(name.text());
        scope.uses().make(name.text());
      } else if (!givingWay.contains(taken)) {
        throw new Refusal(
            name.span(),
            "there is already a column \"" + taken.name() + "\"",
            "choose another name, or drop that column first; names must differ in more than case");
      }
    }
    PerShape<Outcome> verdicts = new PerShape<>(shape -> admit(shape, added));
    // A step that looks at other rows gets them with their objects closed.
    List<Slot> paths =
        added.stream()
            .filter(name -> ColumnPath.parse(name) != null && PathActions.loopsOf(name) == 0)
            .map(Slot::new)
            .toList();
    if (paths.isEmpty()) {
      return row -> verdicts.of(row.shape());
    }
    return row -> {
      for (Slot path : paths) {
        if (path.isIn(row)) {
          return new Outcome.Rejected(
              path.name(), "the record already has a field " + Values.quote(path.name()));
        }
      }
      return verdicts.of(row.shape());
    };
  }

  /** Whether a row of this shape can take these names too: {@code KEEP}, or why not. */
  public static Outcome admit(Shape shape, List<String> added) {
    if (shape.size() + added.size() > Limits.COLUMNS) {
      return new Outcome.Rejected(
          null, "the row would have more than " + Limits.COLUMNS + " columns");
    }
    Set<String> seen = new HashSet<>();
    for (String name : added) {
      int taken = shape.find(name);
      if (taken != Shape.ABSENT) {
        return new Outcome.Rejected(
            name, "the record already has a field " + Values.quote(shape.name(taken)));
      } else if (!seen.add(Text.fold(name))) {
        return new Outcome.Rejected(name, "two columns would be called " + Values.quote(name));
      }
    }
    return Outcome.KEEP;
  }

  private boolean lacksInputs(Row row) {
    for (Slot input : inputs) {
      if (input.isIn(row)) {
        return false;
      }
    }
    return true;
  }
}
