package io.refinery.service.editor;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Outline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A draft's check, and its data after some of its steps.")
public record SheetReport(
    @Schema(description = "Null if the source could not be read.", nullable = true)
        @Nullable SampleReport sample,
    @Schema(description = "The first source, then each step.") List<StepReport> steps,
    List<StepReport> sources,
    @Schema(description = "Of the rows that were asked for.", nullable = true)
        @Nullable StepCounts viewed,
    @Schema(description = "A step with a problem is left out of the data.") List<Remark> problems,
    List<Remark> notes,
    Grid grid) {

  /** For a draft that cannot be run at all. */
  static SheetReport of(Refusal refusal, @Nullable Node document) {
    return new SheetReport(
        null,
        List.of(),
        List.of(),
        null,
        remarks(refusal.problems().stream(), document, List.of()),
        List.of(),
        Grid.EMPTY);
  }

  static SheetReport of(
      DraftRun run, Grid.Window window, Lens lens, List<Problem> ofText, Node document) {
    Outline outline = run.outline();
    Sheet sheet = run.sheet();
    List<StepReport> sources = reports(run, FlowNode.Kind.SOURCE);
    List<Sample> samples =
        run.sources().stream().map(source -> run.samples().get(source.place())).toList();
    List<String> notes = new ArrayList<>();
    samples.forEach(sample -> notes.addAll(sample.notes()));
    if (sheet.isCut()) {
      notes.add("the steps make more rows than a preview holds, so it shows only the first");
    }
    return new SheetReport(
        new SampleReport(
            run.sources().stream().mapToLong(source -> run.sheetOf(source).received()).sum(),
            samples.stream().allMatch(Sample::whole) || sheet.isComplete(),
            notes),
        Stream.concat(sources.stream().limit(1), reports(run, FlowNode.Kind.STEP).stream())
            .toList(),
        sources,
        sheet.counts(),
        remarks(
            Stream.concat(outline.problems().stream(), ofText.stream()),
            document,
            deadEnds(outline.graph())),
        remarks(outline.notes().stream(), document, List.of()),
        Grid.of(sheet, window, lens));
  }

  /** In the order in which they are written. */
  private static List<StepReport> reports(DraftRun run, FlowNode.Kind kind) {
    return run.outline().parts().stream()
        .filter(part -> part.node().kind() == kind)
        .sorted(Comparator.comparingInt(part -> part.node().place()))
        .map(part -> StepReport.of(part, run.sheets().get(part.node())))
        .toList();
  }

  private static List<Problem> deadEnds(FlowGraph graph) {
    return graph.problems().stream()
        .filter(
            problem ->
                graph.nodes().stream()
                    .anyMatch(
                        node ->
                            node.written().span().equals(problem.span())
                                && graph.targetsOf(node).isEmpty()))
        .toList();
  }

  private static List<Remark> remarks(
      Stream<Problem> problems, @Nullable Node document, List<Problem> unfinished) {
    return problems.map(each -> Remark.of(each, document, unfinished.contains(each))).toList();
  }

  @Schema(description = "The sample that a draft is tried on.")
  public record SampleReport(
      long records,
      @Schema(description = "Whether the grid holds all that the source gives.") boolean whole,
      @Schema(description = "What reading it found.") List<String> notes) {}

  @Schema(description = "What one step makes of the sample.")
  public record StepReport(
      String id,
      @Schema(description = "The columns that are known to leave it.") int columns,
      @Schema(description = "Null for a step past the view that has not run yet.", nullable = true)
          @Nullable StepCounts counts,
      @Schema(description = "The rows that came to it.") long received,
      @Schema(description = "The rows that take each of its routes.") Map<String, Long> routes,
      @Schema(
              description =
                  "Whether it sums up, orders or matches rows, and saw only some of the source's.")
          boolean partial) {
    static StepReport of(Outline.Part part, @Nullable Sheet sheet) {
      int columns = part.plan().rowSchema().columns().size();
      if (sheet == null) {
        return new StepReport(part.id(), columns, null, 0, Map.of(), false);
      }
      Map<String, Long> routes = new LinkedHashMap<>();
      part.node().routes().forEach(route -> routes.put(route, sheet.rowsOfRoute(routes.size())));
      return new StepReport(
          part.id(), columns, sheet.counts(), sheet.received(), routes, sheet.isPartial());
    }
  }

  @Schema(description = "What became of the sample's rows at one step.")
  public record StepCounts(long rows, long filtered, long rejected) {
    static StepCounts of(List<Line> lines) {
      long rows = 0;
      long rejected = 0;
      for (Line line : lines) {
        rows += line.kept() ? 1 : 0;
        rejected += line.reject() == null ? 0 : 1;
      }
      return new StepCounts(rows, lines.size() - rows - rejected, rejected);
    }
  }
}
