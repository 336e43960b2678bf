package io.refinery.service.editor;

import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.workspace.Workspace;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes rows through one step, and tells what becomes of each. */
final class StepRun implements BoundedRun.Listener {
  private final BoundedRun run;
  private final boolean inOrder;
  private final List<Row> input;
  private final Consumer<Line> lines;
  private final Map<List<Object>, @Nullable Row> byRecord = new HashMap<>();
  private int indexed;
  private @Nullable Row current;

  /**
   * @param input the rows that a line may name as what it was made of; the list may grow
   */
  StepRun(Plan step, Workspace workspace, List<Row> input, Consumer<Line> lines) {
    this.input = input;
    this.lines = lines;
    inOrder = isRowByRow(step);
    run = new BoundedRun(step, workspace, this);
  }

  static boolean isRowByRow(Plan step) {
    return step.stages().stream()
        .allMatch(
            stage -> stage.action() instanceof RowAction || stage.action() instanceof RouteAction);
  }

  /**
   * Stops early once the step has made this many rows. Its own rows are all but a second input's.
   */
  static List<Line> of(Plan step, List<List<Row>> inputs, List<Row> own, long mostLines) {
    List<Line> lines = new ArrayList<>();
    try (SpillingWorkspace workspace =
        new SpillingWorkspace(
            SpillSpace.ofThisProcess(),
            readersOf(inputs.stream().flatMap(List::stream).toList()))) {
      StepRun run =
          new StepRun(
              step,
              workspace,
              own,
              line -> {
                if (lines.size() < mostLines) {
                  lines.add(line);
                }
              });
      for (int entry = 0; entry < inputs.size(); entry++) {
        List<Row> input = inputs.get(entry);
        for (int i = 0; i < input.size() && lines.size() < mostLines; i++) {
          run.add(input.get(i), entry);
        }
      }
      run.finish();
    }
    return lines;
  }

  /** They give the fields of a row that a step has parked, without the sources' own readers. */
  static List<FieldsReader> readersOf(List<Row> rows) {
    int sources = rows.stream().mapToInt(row -> row.origin().source()).max().orElse(0) + 1;
    return IntStream.range(0, sources).mapToObj(source -> readerOf(rows, source)).toList();
  }

  private static FieldsReader readerOf(List<Row> rows, int source) {
    Map<Bytes, Fields> known = new HashMap<>();
    return bytes -> {
      if (known.isEmpty()) {
        rows.stream()
            .filter(row -> row.origin().source() == source)
            .flatMap(row -> Stream.ofNullable(row.fields()))
            .forEach(fields -> known.put(new Bytes(fields.bytes()), fields));
      }
      return Objects.requireNonNull(known.get(new Bytes(bytes)));
    };
  }

  /** The row itself stays as it is. */
  void add(Row row, int entry) {
    current = inOrder ? row : null;
    run.add(row.copy(), entry);
  }

  void finish() {
    run.finish();
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    lines.accept(new Line(row, before(row), true, null, deliveries.get(0).target()));
  }

  @Override
  public void filtered(Row row) {
    remove(row, null);
  }

  @Override
  public void rejected(Row row, Reject reject) {
    remove(row, reject);
  }

  @Override
  public void failed(Row row, Reject reject) {
    remove(
        row,
        new Reject(reject.step(), reject.column(), reject.reason() + "; this would stop the flow"));
  }

  @Override
  public void aggregated(Row row) {}

  private void remove(Row row, @Nullable Reject reject) {
    Row before = before(row);
    lines.accept(new Line(before == null ? row : before, before, false, reject));
  }

  /** A step that holds rows back gives them up in any order, so they are known by their record. */
  private @Nullable Row before(Row row) {
    if (current != null || !row.origin().isRecord()) {
      return current;
    }
    for (; indexed < input.size(); indexed++) {
      List<Object> record = record(input.get(indexed));
      // Rows that an earlier step made of one record cannot be told apart.
      byRecord.put(record, byRecord.containsKey(record) ? null : input.get(indexed));
    }
    return byRecord.get(record(row));
  }

  private static List<Object> record(Row row) {
    return List.of(
        row.origin().source(),
        row.origin().row(),
        Optional.ofNullable(row.fields()).map(fields -> new Bytes(fields.bytes())));
  }
}
