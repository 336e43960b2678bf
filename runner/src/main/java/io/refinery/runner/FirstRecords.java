package io.refinery.runner;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows a flow's privacy steps the start of their input, as publishing shows them a topic's end.
 */
public final class FirstRecords {
  private static final int RECORDS = 1_000;
  private static final long BYTES = 8 << 20;

  private FirstRecords() {}

  /** Refuses the flow if that was all of the input, and a step matched nothing in it. */
  public static void showTo(Plan plan, RowSource source) {
    if (plan.hidden().isEmpty()) {
      return;
    }
    List<Row> rows = new ArrayList<>();
    Reading reading;
    try (RowCursor cursor = source.open()) {
      long bytes = 0;
      for (reading = cursor.next();
          reading != null && rows.size() < RECORDS && bytes < BYTES;
          reading = cursor.next()) {
        if (reading instanceof Fields fields
            && !(fields instanceof ChangeEvent event && event.kind() != ChangeEvent.Kind.ROW)) {
          rows.add(new Row(fields, new Origin.Numbered(rows.size() + 1L)));
          bytes += fields.bytes().length;
        }
      }
    }
    var unused = new OutputSampler(plan, rows);
    if (reading == null) {
      requireMatched(plan);
    }
  }

  /** For a plan that has seen all of its input. */
  static void requireMatched(Plan plan) {
    plan.hidden().requireMatched("record");
  }
}
