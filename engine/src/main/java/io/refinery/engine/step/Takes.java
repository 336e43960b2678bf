package io.refinery.engine.step;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that a step works on. A column known to hold others is refused; where only the row can
 * tell, another value is that row's failure.
 */
public final class Takes<T> {
  /** Any single value, as its input spelt it. */
  public static final Takes<String> TEXT =
      new Takes<>(
          String.class,
          "text",
          Type.STRING,
          EnumSet.complementOf(EnumSet.of(Type.LIST, Type.OBJECT, Type.BYTES)));

  public static final Takes<Number> NUMBER =
      new Takes<>(
          Number.class, "a number", Type.DECIMAL, Set.of(Type.INTEGER, Type.DECIMAL, Type.DOUBLE));

  /** A LocalDate, LocalTime or Instant. JSON has no dates, so there text stands for one. */
  public static final Takes<Temporal> TIME =
      new Takes<>(
          Temporal.class,
          "a date or time",
          Type.TIMESTAMP,
          Set.of(Type.DATE, Type.TIME, Type.TIMESTAMP));

  public static final Takes<Object> ANYTHING =
      new Takes<>(Object.class, "a value", Type.ANY, EnumSet.allOf(Type.class));

  private final Class<T> values;
  private final String description;
  private final Type conversion;
  private final Set<Type> types;
  private final TextOrder dates;

  private Takes(Class<T> values, String description, Type conversion, Set<Type> types) {
    this(values, description, conversion, types, TextOrder.EVIDENT);
  }

  private Takes(
      Class<T> values, String description, Type conversion, Set<Type> types, TextOrder dates) {
    this.dates = dates;
    this.values = values;
    this.description = description;
    this.conversion = conversion;
    this.types = types;
  }

  /** Values of these types alone. The first is the one that a refusal says to convert to. */
  public static Takes<Object> only(Type... types) {
    String description = Stream.of(types).map(Values::describe).collect(Collectors.joining(" or "));
    return new Takes<>(Object.class, description, types[0], Set.of(types));
  }

  /** The column, unless its type rules it out. */
  public Column column(Scope scope, ColumnName name) {
    Column column = scope.column(name);
    if (column.type() == Type.ANY || types.contains(column.type())) {
      return column;
    } else if (values == Temporal.class
        && (Findings.dates(column, name.span()).isOfDates()
            || (column.type() == Type.STRING && column.typedByRecord()))) {
      return column;
    }
    String quoted = Values.quote(column.name());
    String cause = column.stray() == null ? "" : ": it holds " + Values.quote(column.stray());
    throw new Refusal(
        name.span(),
        quoted + " is " + Values.describe(column.type()) + ", not " + description + cause,
        Findings.conversion(column, conversion, "put %s before this step")
            + (conversion == Type.TIMESTAMP ? ", or convert to date" : ""));
  }

  /** The same, for the values of this column. */
  public Takes<T> in(Column column) {
    return new Takes<>(
        values, description, conversion, types, Finding.orderOfDates(column.finding()));
  }

  /** The type of a column's values as they are taken. Text may spell a date or a timestamp. */
  public Type typeIn(Column column) {
    return values == Temporal.class && column.type() == Type.STRING ? Type.ANY : column.type();
  }

  /** What the function makes of the row's value; null for none, and a failure for a wrong one. */
  public @Nullable Object apply(Slot slot, Row row, Scope.CellFunction<? super T> function) {
    Object value = values == Temporal.class ? dates.date(slot.get(row)) : slot.get(row);
    if (value == null || value instanceof Failure) {
      return value;
    }
    Object taken = values == Temporal.class ? Dates.read(value) : value;
    if (taken == null || !types.contains(Values.typeOf(taken))) {
      return Failure.of(value, "is not " + description);
    }
    Object given = values == String.class ? slot.text(row) : taken;
    return function.apply(values.cast(Objects.requireNonNull(given)));
  }
}
