package io.refinery.service.editor;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.aggregate.AggregateFunction;
import io.refinery.engine.block.StepsBlock;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.dplyr.DplyrEditor;
import io.refinery.engine.expression.Completion;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.value.Json;
import io.refinery.runner.FirstRecords;
import io.refinery.runner.RejectSink;
import io.refinery.runner.Run;
import io.refinery.runner.RunMeter;
import io.refinery.runner.RunSources;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.PartStore;
import io.refinery.service.project.ProjectRules;
import io.refinery.service.reject.RejectService;
import io.refinery.service.usage.DraftText;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers the studio's questions about a draft. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class Editor {
  /** What the editor needs of the server. */
  @Singleton
  public record EditorContext(
      CatalogFollower follower,
      Cluster cluster,
      SchemaRegistry registry,
      ServerConnections connections,
      PartStore parts,
      Datasets datasets,
      RejectService rejectService) {

    /** An analysis of a topic is of its sample alone, so it may sort and summarize. */
    Environment environment(Flow flow) {
      boolean endless = flow.source(0).isStream() && !flow.targets().isEmpty();
      return new Environment(
          endless ? Environment.Mode.STREAM : Environment.Mode.BOUNDED,
          datasets,
          Clock.systemUTC(),
          Secrets.in(connections.variables()));
    }
  }

  private final EditorContext context;
  private final Sheets sheets;

  public Editor(EditorContext context) {
    this.context = context;
    sheets = new Sheets(context);
  }

  /** A draft that is at fault is an answer here, not an error. */
  public SheetReport preview(String project, View view, Grid.Window window) {
    return preview(project, view, window, Lens.PLAIN);
  }

  public SheetReport preview(String project, View view, Grid.Window window, Lens lens) {
    ProjectRules.require(context.follower.current(), project);
    Node document = null;
    try {
      document = Documents.parse(view.flow());
      DraftText draft = DraftText.read(document).withBlocksOf(project, context.follower.current());
      return SheetReport.of(run(project, draft, view), window, lens, draft.problems(), document);
    } catch (Refusal refusal) {
      return SheetReport.of(refusal, document);
    }
  }

  /** The sample after the view's steps. */
  public Sheet sheet(String project, View view) {
    return with(project, view, draft -> run(project, draft, view).sheet());
  }

  public SampleProfile profile(String project, View view) {
    return with(
        project,
        view,
        draft -> {
          DraftRun run = run(project, draft, view);
          Sheet sheet = run.sheet();
          return SampleProfile.of(
              run.sources().stream().findFirst().map(run::sheetOf).orElse(sheet),
              sheet,
              draft.flow().source(0).isStream());
        });
  }

  /** Names that the sheet lacks are passed over. */
  public List<ColumnSummary> summaries(String project, View view, List<String> columns) {
    Sheet sheet = sheet(project, view);
    return columns.stream()
        .flatMap(name -> Stream.ofNullable(sheet.rowSchema().at(name)))
        .map(sheet::summary)
        .toList();
  }

  public Advice advise(
      String project, View view, String column, boolean forCell, @Nullable String text) {
    Sheet sheet = sheet(project, view);
    Column found = require(sheet, column);
    // The advice goes by the meaning that the header shows.
    Column meant = found.describedAs(sheet.summary(found).meaning(), null);
    return Advice.of(ColumnSample.of(meant, sheet.rows()), sheet, forCell, text);
  }

  /** How often each text occurs in a column. */
  public Map<String, Long> values(String project, View view, String column) {
    Sheet sheet = sheet(project, view);
    Map<String, Long> counts = new LinkedHashMap<>();
    ColumnSample.of(require(sheet, column), sheet.rows())
        .counts()
        .forEach((cell, count) -> counts.merge(cell.text(), count, Long::sum));
    return counts;
  }

  public Facets facets(String project, View view, String column, String search) {
    Sheet sheet = sheet(project, view);
    return Facets.of(ColumnSample.of(require(sheet, column), sheet.rows()), search);
  }

  /** For the part of a cell's text between two offsets. */
  public List<TextOffer> offersFor(
      String project, View view, String column, String text, int start, int end) {
    if (start < 0 || end <= start || end > text.length() || text.length() > Grid.LONGEST_CELL + 1) {
      throw DeclinedException.refused("editor", "select a part of the text that the cell shows");
    }
    Sheet sheet = sheet(project, view);
    return TextOffer.of(sheet, require(sheet, column).name(), text, start, end);
  }

  /** What these of a draft's steps give of a block, as JSON. They count from 0. */
  public String blockOf(String project, View view, List<Integer> indexes) {
    return with(
        project,
        view,
        draft -> {
          List<Node.Mapping> all = draft.flow().steps();
          List<Node.Mapping> steps =
              IntStream.range(0, all.size()).filter(indexes::contains).mapToObj(all::get).toList();
          List<String> columns = run(project, draft, view).sheet().rowSchema().names();
          return Json.write(StepsBlock.of(steps, columns));
        });
  }

  public List<Completion> complete(
      String project, View view, String expression, int cursor, boolean aggregates) {
    return with(
        project,
        view,
        draft ->
            new ExpressionEditor(
                    run(project, draft, view).sheet().rowSchema(), draft.flow().constants(), null)
                .complete(expression, cursor, aggregates ? AggregateFunction.offers() : List.of()));
  }

  public List<Completion> completeDplyr(String project, View view, String code, int cursor) {
    List<String> datasets =
        context.follower.current().all(EntryKind.DATASET).stream()
            .map(StoredDataset::getName)
            .toList();
    return with(
        project,
        view,
        draft ->
            new DplyrEditor(
                    run(project, draft, view).sheet().rowSchema(),
                    context.environment(draft.flow()),
                    datasets)
                .complete(code, cursor));
  }

  /** All of an input that has an end, or a topic's sample. */
  public Download download(String project, View view, Download.Kind kind) {
    return with(
        project,
        view,
        draft -> {
          Flow flow = draft.flow();
          List<String> outlets =
              DraftRun.outletsOf(FlowGraph.of(flow), view).stream()
                  .map(DraftRun.Outlet::name)
                  .toList();
          if (flow.source(0).isStream()) {
            DraftRun run = run(project, draft, view);
            // The preview leaves out a step that has a problem; a file must not.
            Plan.compileUpTo(
                flow,
                outlets,
                run.samples().stream().map(Sample::rowSchema).toList(),
                context.environment(flow.withTargets(List.of())));
            return Download.of(kind, run);
          }
          return new BoundedInputs(context)
              .readAll(
                  project, flow, sources -> download(flow, outlets, RunSources.of(sources), kind));
        });
  }

  private Download download(
      Flow flow, List<String> outlets, RunSources sources, Download.Kind kind) {
    Plan plan = Plan.compileUpTo(flow, outlets, sources.rowSchemas(), context.environment(flow));
    FirstRecords.showTo(plan, sources);
    return Download.of(
        kind,
        plan.rowSchema(),
        sink ->
            new Run(sources, List.of(sink), RejectSink.NONE, new RunMeter())
                .through(plan, SpillSpace.ofThisProcess())
                .rejected());
  }

  public FileReading reading(String project, View view) {
    return with(project, view, draft -> FileReading.of(context, project, draft.flow()));
  }

  public List<String> topics() {
    return new StreamInputs(context).topics();
  }

  public TopicFormatFinder.Found formatOf(String topic) {
    return new StreamInputs(context).formatOf(topic);
  }

  private DraftRun run(String project, DraftText draft, View view) {
    try {
      return sheets.run(project, draft.flow(), view);
    } catch (DataRefusal | DataFailure fault) {
      throw new Refusal(
          draft.flow().source(0).node().span(), String.valueOf(fault.getMessage()), null);
    }
  }

  private <T> T with(String project, View view, Function<DraftText, T> answer) {
    ProjectRules.require(context.follower.current(), project);
    try {
      return answer.apply(
          DraftText.read(Documents.parse(view.flow()))
              .withBlocksOf(project, context.follower.current()));
    } catch (Refusal refusal) {
      // The studio has no text in sight to point into, so the message is the words alone.
      List<Finding> problems = Finding.in(view.flow(), refusal.problems());
      Finding first = problems.get(0);
      String words = first.message() + (first.fix() == null ? "" : "; " + first.fix());
      throw new DeclinedException(
          new Verdict("draft", Verdict.Outcome.REFUSED, null, words, problems, List.of()));
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused("draft", String.valueOf(refusal.getMessage()));
    }
  }

  private static Column require(Sheet sheet, String name) {
    Column column = sheet.rowSchema().at(name);
    if (column == null) {
      throw DeclinedException.unknown("column", name, sheet.rowSchema().names());
    }
    return column;
  }
}
