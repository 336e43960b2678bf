package io.refinery.engine.steps.dates;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.Function;

/** Tries a step on a value of a column's type, to refuse what would fail on every row. */
public final class TypeProbe {
  private TypeProbe() {}

  /** Refuses the parameter if the work fails for one of these columns whatever its value. */
  public static void check(
      Scope scope, List<ColumnName> columns, String parameter, Function<Temporal, Object> work) {
    for (ColumnName name : columns) {
      Column column = Takes.TIME.column(scope, name);
      if (work.apply(of(column)) instanceof Failure) {
        throw scope.refusal(
            parameter,
            "\"%s\" is %s, which this %s does not fit"
                .formatted(column.name(), Values.describe(column.type()), parameter),
            column.type() == Type.DATE
                ? "put {op: convert, column: %s, to: timestamp} before this step"
                    .formatted(Json.write(column.name()))
                : "a time of day has only hours, minutes and seconds");
      }
    }
  }

  private static Temporal of(Column column) {
    return switch (column.type()) {
      case DATE -> LocalDate.EPOCH;
      case TIME -> LocalTime.NOON;
      default -> Instant.EPOCH;
    };
  }
}
