package io.refinery.service.editor;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.engine.plan.FlowEdge;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.row.ChangeEvent;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes every row of a flow's sources through some steps in one pass. Each step's sheet counts them
 * all, and holds a sample's worth of those that it kept and of those that it took out.
 */
final class WholeRun {
  private WholeRun() {}

  /** Each part comes after all that it reads. */
  static Map<FlowNode, Sheet> of(
      List<Outline.Part> parts, Map<FlowNode, ChangeTotals> totals, List<RowSource> sources) {
    Map<FlowNode, Tap> taps = new LinkedHashMap<>();
    try (SpillingWorkspace workspace =
        new SpillingWorkspace(
            SpillSpace.ofThisProcess(), sources.stream().map(RowSource::reader).toList())) {
      for (Outline.Part part : parts) {
        ChangeTotals ofChanges = totals.get(part.node());
        Tap tap = new Tap(part, ofChanges, workspace);
        for (int entry = 0; ofChanges == null && entry < part.inputs().size(); entry++) {
          FlowEdge edge = part.inputs().get(entry);
          requireNonNull(taps.get(edge.from())).readers.add(new Reader(tap, entry, edge));
        }
        taps.put(part.node(), tap);
      }
      taps.forEach(
          (node, tap) -> {
            if (node.kind() == FlowNode.Kind.SOURCE) {
              read(
                  sources.get(node.place()),
                  node.place(),
                  tap,
                  totals.keySet().stream().map(taps::get).filter(Objects::nonNull).toList());
            }
            tap.run.finish();
          });
    } catch (SpillFailure failure) {
      throw new DataFailure(String.valueOf(failure.getMessage()));
    }
    Map<FlowNode, Sheet> sheets = new HashMap<>();
    taps.forEach((node, tap) -> sheets.put(node, tap.sheet(DraftRun.inputsOf(tap.part, sheets))));
    return sheets;
  }

  /** The numbers of a source's rows that any step rejects, as far as a sample could hold them. */
  static Set<Long> rejectedRows(Outline outline, List<RowSource> sources, int place) {
    return of(outline.parts(), Map.of(), sources).values().stream()
        .flatMap(sheet -> sheet.lines().stream())
        .filter(line -> line.reject() != null)
        .map(line -> line.row().origin())
        .filter(origin -> origin.isRecord() && origin.source() == place)
        .map(Origin::row)
        .collect(Collectors.toSet());
  }

  private static void read(RowSource source, int place, Tap tap, List<Tap> ofChanges) {
    try (RowCursor cursor = source.open()) {
      long number = 0;
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        Origin origin = new Origin.Numbered(place, ++number);
        if (reading instanceof Fields fields) {
          Row row = Line.read(new Row(fields, origin)).row();
          tap.run.add(row, 0);
          if (fields instanceof ChangeEvent) {
            ofChanges.forEach(each -> each.run.add(row, place));
          }
        } else if (reading instanceof Reading.Unreadable fault) {
          tap.take(Line.unreadable(origin, fault.reason(), cursor.text()));
        }
      }
    }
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

  private record Reader(Tap tap, int entry, FlowEdge edge) {}

  private static final class Tap {
    private final Outline.Part part;
    private final StepRun run;
    private final List<Reader> readers = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();

    /** Those of its own input that a sheet holds. */
    private final List<Row> received = new ArrayList<>();

    private final List<Share> kept;
    private final Share filtered = new Share();
    private final Share rejected = new Share();

    Tap(Outline.Part part, @Nullable ChangeTotals ofChanges, Workspace workspace) {
      this.part = part;
      kept = Stream.generate(Share::new).limit(Math.max(1, part.node().routes().size())).toList();
      run =
          new StepRun(
              ofChanges == null ? part.plan() : ofChanges.plan(),
              workspace,
              received,
              line -> {
                if (ofChanges == null || ofChanges.isOwn(line)) {
                  take(line);
                }
              });
    }

    void take(Line line) {
      Share share =
          line.kept() ? kept.get(line.route()) : line.reject() == null ? filtered : rejected;
      boolean isHeld = share.admits(line);
      if (isHeld) {
        lines.add(part.node().kind() == FlowNode.Kind.SOURCE ? line.asRead() : line);
      }
      for (Reader reader : readers) {
        if (line.kept() && reader.edge.output() == line.route()) {
          if (isHeld && reader.edge.input() == 0) {
            reader.tap.received.add(line.row());
          }
          reader.tap.run.add(line.row(), reader.entry);
        }
      }
    }

    Sheet sheet(List<Sheet> inputs) {
      List<Long> byRoute = kept.stream().map(share -> share.count).toList();
      long rows = byRoute.stream().mapToLong(Long::longValue).sum();
      return Sheet.ofAllRows(
          inputs, part, lines, new StepCounts(rows, filtered.count, rejected.count), byRoute);
    }
  }
}
