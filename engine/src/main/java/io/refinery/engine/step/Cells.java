package io.refinery.engine.step;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns of a step that works cell by cell, and where its results go. */
public record Cells(
    @Shown("Columns") @Param(value = "The columns to work on.", alias = "column")
        List<ColumnName> columns,
    @Shown(
            value = "Keep the original, and call the result",
            hint = "A new name for each column. Without any, the cells change where they are.",
            use = Shown.Use.RARE)
        @Param(
            value = "New columns for the results, one for each. Without it, cells change in place.",
            otherwise = "[]")
        List<ColumnName> into) {
  /** What a function gives to leave its cell exactly as it is. */
  public static final Object UNCHANGED = new Object();

  /** Builds an action for each column, or with {@code into} for a fresh copy of it. */
  public RowAction each(Scope scope, Takes<?> takes, Function<Column, RowAction> action) {
    List<Column> inputs = scope.columns(columns);
    columns.forEach(name -> takes.column(scope, name));
    if (!into.isEmpty() && into.size() != inputs.size()) {
      throw scope.refusal(
          "into", "into needs one name for each column", "give " + inputs.size() + " in all");
    }
    List<RowAction> actions = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Column input = inputs.get(i);
      boolean inPlace = into.isEmpty() || input.equals(scope.rowSchema().find(into.get(i).text()));
      ColumnName copy = inPlace ? null : into.get(i);
      actions.add(scope.part(input.name(), () -> on(scope, input, copy, action)));
    }
    return scope.footprints().join(actions);
  }

  /** Changes each value that is not null into another of its kind, so that its meaning holds. */
  public <T> RowAction edit(
      Scope scope, Takes<T> takes, UnaryOperator<Type> type, Scope.CellFunction<T> function) {
    return each(
        scope,
        takes,
        column -> map(scope, column, takes, type.apply(takes.typeIn(column)), function));
  }

  /** Makes a value of another kind from each that is not null. The meaning stays behind. */
  public <T> RowAction derive(
      Scope scope, Takes<T> takes, Type type, Scope.CellFunction<T> function) {
    return each(
        scope,
        takes,
        column -> {
          Column plain = into.isEmpty() ? column.withoutMeaning() : new Column(column.name(), type);
          scope.produce(scope.rowSchema().with(plain));
          return map(scope, column, takes, type, function);
        });
  }

  /** Edits the values that are text, and leaves every other value and the column's type alone. */
  public RowAction tidy(Scope scope, UnaryOperator<String> edit) {
    return tidy(scope, edit, (batch, texts) -> texts.edited(batch, edit));
  }

  /** The same, for an edit that can also be done on the bytes of a batch. */
  public RowAction tidy(
      Scope scope,
      UnaryOperator<String> edit,
      BiFunction<RowBatch, TextVector, TextVector> onBytes) {
    return each(
        scope,
        Takes.ANYTHING,
        column -> {
          Slot slot = new Slot(column.name());
          return RowAction.withBatches(
              row -> {
                if (slot.get(row) instanceof String text) {
                  String edited = edit.apply(text);
                  if (!edited.equals(text)) {
                    slot.set(row, edited);
                  }
                } else if (column.type().isNumber() && unpads(edit, slot, row)) {
                  slot.set(row, slot.get(row));
                }
                return Outcome.KEEP;
              },
              batch -> {
                if (!(batch.values(slot) instanceof TextVector texts)) {
                  return false;
                }
                TextVector edited = onBytes.apply(batch, texts);
                return batch.write(slot, edited, edited.changedFrom(texts));
              });
        });
  }

  /** Whether the edit takes the padding from a number, which its spelling would otherwise keep. */
  private static boolean unpads(UnaryOperator<String> edit, Slot slot, Row row) {
    int position = slot.position(row);
    String spelling = position == Shape.ABSENT ? null : row.spelling(position);
    return spelling != null && edit.apply(spelling).length() < spelling.length();
  }

  /** The action for one column. A result that equals the value leaves it its spelling. */
  private static <T> RowAction map(
      Scope scope, Column column, Takes<T> takes, Type type, Scope.CellFunction<T> function) {
    Slot input = new Slot(column.name());
    Output output = scope.write(column.name(), type);
    boolean retyped = type != column.type() && type != Type.ANY;
    Takes<T> taken = takes.in(column);
    return row -> {
      Object result = taken.apply(input, row, function);
      if (result == null && retyped && input.position(row) != Shape.ABSENT) {
        // A null spelt N/A among numbers would read as text among text.
        return output.set(row, null);
      }
      return result == UNCHANGED || Objects.equals(result, input.get(row))
          ? Outcome.KEEP
          : output.set(row, result);
    };
  }

  private static RowAction on(
      Scope scope, Column input, @Nullable ColumnName copy, Function<Column, RowAction> action) {
    scope.footprints().write(copy == null ? input.name() : copy.text());
    if (copy == null) {
      scope.name(new ColumnName(input.name(), scope.spanOf("op")), false);
    }
    return copy == null ? action.apply(input) : onCopy(scope, input, copy, action);
  }

  private static RowAction onCopy(
      Scope scope, Column input, ColumnName name, Function<Column, RowAction> action) {
    RowAction vacancy = NewColumns.reserve(scope, List.of(name), List.of());
    Column copy = input.withName(name.text());
    scope.produce(scope.rowSchema().with(copy));
    RowAction work = action.apply(copy);
    Slot from = new Slot(input.name());
    Slot to = new Slot(copy.name());
    return row -> {
      Outcome vacant = vacancy.apply(row);
      if (vacant != Outcome.KEEP) {
        return vacant;
      }
      to.setFrom(row, from);
      Outcome outcome = work.apply(row);
      // The fault is in the input, which is the only one of the two that the user's record has.
      return outcome instanceof Outcome.Rejected rejected
          ? new Outcome.Rejected(input.name(), rejected.reason())
          : outcome;
    };
  }
}
