package io.refinery.service.editor;

import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Bytes;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a sheet's rows through one step, noting what becomes of each. */
final class StepRun implements BoundedRun.Listener {
  private final List<Line> lines = new ArrayList<>();
  private final List<Row> input;
  private final long mostLines;
  private final Map<List<Object>, @Nullable Row> byRecord = new HashMap<>();
  private @Nullable Row current;

  private StepRun(List<Row> input, long mostLines) {
    this.input = input;
    this.mostLines = mostLines;
  }

  /** Stops early once the step has made this many rows. */
  static List<Line> of(Plan step, List<Row> input, FieldsReader reader, long mostLines) {
    StepRun listener = new StepRun(input, mostLines);
    boolean inOrder = step.stages().stream().allMatch(stage -> stage.action() instanceof RowAction);
    try (SpillingWorkspace workspace = new SpillingWorkspace(SpillSpace.ofThisProcess(), reader)) {
      BoundedRun run = new BoundedRun(step, workspace, listener);
      for (int i = 0; i < input.size() && listener.lines.size() < mostLines; i++) {
        listener.current = inOrder ? input.get(i) : null;
        run.add(input.get(i).copy());
      }
      run.finish();
    }
    return listener.lines;
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    add(new Line(row, before(row), true, null));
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
    add(new Line(before == null ? row : before, before, false, reject));
  }

  private void add(Line line) {
    if (lines.size() < mostLines) {
      lines.add(line);
    }
  }

  /** A step that holds rows back gives them up in any order, so they are known by their record. */
  private @Nullable Row before(Row row) {
    if (current != null || !row.origin().isRecord()) {
      return current;
    } else if (byRecord.isEmpty()) {
      Set<List<Object>> repeated = new HashSet<>();
      for (Row each : input) {
        if (byRecord.put(record(each), each) != null) {
          repeated.add(record(each));
        }
      }
      // Rows that an earlier step made of one record cannot be told apart.
      repeated.forEach(record -> byRecord.put(record, null));
    }
    return byRecord.get(record(row));
  }

  private static List<Object> record(Row row) {
    return List.of(
        row.origin().row(),
        Optional.ofNullable(row.fields()).map(fields -> new Bytes(fields.bytes())));
  }
}
