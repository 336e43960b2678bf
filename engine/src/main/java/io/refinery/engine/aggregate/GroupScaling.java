package io.refinery.engine.aggregate;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Workspace;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scales numbers by figures of their own group. */
public final class GroupScaling implements WholeAction {
  /** What the numbers are scaled by. */
  public enum Fit {
    RANGE,
    DEVIATION
  }

  private final Fit fit;
  private final BigDecimal low;
  private final BigDecimal width;
  private final RowKey key;
  private final List<Slot> inputs = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final RowAction check;

  /** A range goes from {@code low} to {@code high}. */
  public GroupScaling(
      Scope scope, Cells cells, RowKey key, Fit fit, BigDecimal low, BigDecimal high) {
    this.fit = fit;
    this.low = low;
    this.key = key;
    width = high.subtract(low);
    check = cells.each(scope, Takes.NUMBER, column -> declare(scope, column));
  }

  private RowAction declare(Scope scope, Column column) {
    Slot input = new Slot(column.name());
    Type type = fit == Fit.DEVIATION ? Type.DOUBLE : column.type().or(Type.DECIMAL);
    Output output = scope.write(column.name(), type);
    boolean recovers = scope.recovers();
    inputs.add(input);
    outputs.add(output);
    return row ->
        !recovers && number(input, row) instanceof Failure failure
            ? output.set(row, failure)
            : Outcome.KEEP;
  }

  @Override
  public Gathering begin(Workspace workspace, Onward onward) {
    Regrouping rows = new Regrouping(workspace);
    return new Gathering() {
      @Override
      public void add(Row row) {
        byte[] group = key.bytes(row);
        Outcome outcome = check.apply(row);
        if (outcome != Outcome.KEEP) {
          onward.pass(row, outcome);
          return;
        }
        ByteSink numbers = new ByteSink(16);
        inputs.forEach(
            input ->
                ValueCodec.write(number(input, row) instanceof Number fine ? fine : null, numbers));
        rows.add(group, Regrouping.NOTHING, numbers.toArray(), row);
      }

      @Override
      public void finish() {
        rows.finish(GroupScaling.this::visit, Regrouping.Leaving.AS_THEY_CAME, onward);
      }
    };
  }

  private Regrouping.Visit visit(Regrouping.Group group) {
    List<Spread> spreads = Stream.generate(Spread::new).limit(inputs.size()).toList();
    group.survey(
        note -> {
          ByteSource numbers = new ByteSource(note);
          spreads.forEach(spread -> spread.add((Number) ValueCodec.read(numbers)));
        });
    List<Function<Number, Object>> scalings =
        spreads.stream()
            .map(spread -> fit == Fit.RANGE ? spread.toRange(low, width) : spread.toDeviations())
            .toList();
    return (row, order) -> {
      Outcome outcome = Outcome.KEEP;
      for (int i = 0; outcome == Outcome.KEEP && i < inputs.size(); i++) {
        Object value = number(inputs.get(i), row);
        if (value != null) {
          outcome =
              outputs
                  .get(i)
                  .set(row, value instanceof Number fine ? scalings.get(i).apply(fine) : value);
        }
      }
      return outcome;
    };
  }

  private static @Nullable Object number(Slot input, Row row) {
    return Takes.NUMBER.apply(input, row, Moments::finite);
  }
}
