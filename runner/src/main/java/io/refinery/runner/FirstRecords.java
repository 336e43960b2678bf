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
  public static void showTo(Plan plan, RunSources sources) {
    if (plan.hidden().isEmpty()) {
      return;
    }
    sources.types().confirm();
    List<Row> rows = new ArrayList<>();
    boolean isAll = true;
    for (int place : sources.places()) {
      isAll &= take(place, sources.get(place), rows);
    }
    var unused = new OutputSampler(plan, rows);
    if (isAll) {
      requireMatched(plan);
    }
  }

  /** Says whether these were all of the source's records. */
  private static boolean take(int place, RowSource source, List<Row> rows) {
    try (RowCursor cursor = source.open()) {
      long taken = 0;
      long bytes = 0;
      Reading reading = cursor.next();
      for (; reading != null && taken < RECORDS && bytes < BYTES; reading = cursor.next()) {
        if (reading instanceof Fields fields
            && !(fields instanceof ChangeEvent event && event.kind() != ChangeEvent.Kind.ROW)) {
          rows.add(new Row(fields, new Origin.Numbered(place, ++taken)));
          bytes += fields.bytes().length;
        }
      }
      return reading == null;
    }
  }

  /** For a plan that has seen all of its input. */
  static void requireMatched(Plan plan) {
    plan.hidden().requireMatched("record");
  }
}
