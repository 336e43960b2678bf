package io.refinery.service.editor;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.Limits;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.workspace.Workspace;
import io.refinery.runner.spill.SpillFailure;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import io.refinery.service.editor.SheetReport.StepCounts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes every row of a source through some steps in one pass. Each step's sheet counts them all,
 * and holds a sample's worth of those that it kept and of those that it took out.
 */
final class WholeRun {
  private WholeRun() {}

  /** The first plan is what the source declares, and each other is a step. */
  static List<Sheet> of(List<Plan> plans, RowSource source) {
    List<Tap> taps = new ArrayList<>();
    try (SpillingWorkspace workspace =
            new SpillingWorkspace(SpillSpace.ofThisProcess(), source.reader());
        RowCursor cursor = source.open()) {
      for (Plan plan : plans) {
        taps.add(new Tap(plan, workspace, taps.isEmpty() ? null : taps.get(taps.size() - 1)));
      }
      long number = 0;
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        number++;
        if (reading instanceof Fields fields) {
          taps.get(0).run.add(Line.read(new Row(fields, new Origin.Numbered(number))).row());
        } else if (reading instanceof Reading.Unreadable fault) {
          taps.get(0).take(Line.unreadable(number, fault.reason(), cursor.text()));
        }
      }
      taps.forEach(tap -> tap.run.finish());
    } catch (SpillFailure failure) {
      throw new DataFailure(String.valueOf(failure.getMessage()));
    }
    List<Sheet> sheets = new ArrayList<>();
    for (Tap tap : taps) {
      sheets.add(tap.sheet(sheets.isEmpty() ? null : sheets.get(sheets.size() - 1)));
    }
    return sheets;
  }

  /** Counts lines, and says whether a sample would still hold the next. */
  private static final class Share {
    private long count;
    private long bytes;

    boolean admits(Line line) {
      boolean room = ++count <= Limits.SAMPLE_ROWS && bytes <= Limits.SAMPLE_BYTES;
      Fields fields = line.row().fields();
      bytes += room && fields != null ? fields.bytes().length : 0;
      return room;
    }
  }

  private static final class Tap {
    private final Plan plan;
    private final StepRun run;
    private final boolean isSource;
    private final List<Line> lines = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    private final Share kept = new Share();
    private final Share filtered = new Share();
    private final Share rejected = new Share();
    private @Nullable Tap next;

    Tap(Plan plan, Workspace workspace, @Nullable Tap previous) {
      this.plan = plan;
      isSource = previous == null;
      run = new StepRun(plan, workspace, previous == null ? List.of() : previous.rows, this::take);
      if (previous != null) {
        previous.next = this;
      }
    }

    void take(Line line) {
      Share share = line.kept() ? kept : line.reject() == null ? filtered : rejected;
      if (share.admits(line)) {
        lines.add(isSource ? line.asRead() : line);
        if (line.kept()) {
          rows.add(line.row());
        }
      }
      if (line.kept() && next != null) {
        next.run.add(line.row());
      }
    }

    Sheet sheet(@Nullable Sheet previous) {
      return Sheet.ofAllRows(
          previous, lines, plan, new StepCounts(kept.count, filtered.count, rejected.count));
    }
  }
}
