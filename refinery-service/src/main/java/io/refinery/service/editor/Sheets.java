package io.refinery.service.editor;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.FlowEdge;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the sheet that leaves each source and step, so that an edit runs only what follows it. */
final class Sheets {
  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final int BYTES_PER_CELL = 32;
  private static final int SHARE_OF_HEAP = 16;
  private static final int FIRST_ROWS = 1_000;

  /** Stands for the samples and the steps that lead to a sheet. */
  private record Key(Object before, @Nullable Object step, Map<String, Integer> datasets) {}

  /** A sheet's key, with the route of it that is read. */
  private record Input(Key from, int route, int side) {}

  private final Editor.EditorContext context;
  private final Samples samples;
  private final Cache<Key, Sheet> sheets = cache(Sheet::weight);

  Sheets(Editor.EditorContext context) {
    this.context = context;
    samples = new Samples(context);
  }

  static <K, V> Cache<K, V> cache(ToIntFunction<V> cells) {
    return Caffeine.newBuilder()
        .expireAfterAccess(KEPT)
        .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / BYTES_PER_CELL)
        .<K, V>weigher((key, value) -> cells.applyAsInt(value))
        .build();
  }

  /** In a flow of one line, the steps past the view run only once they are looked at. */
  DraftRun run(String project, Flow flow, View view) {
    List<Samples.Taken> taken = samples.of(project, flow, view);
    List<Sample> each = taken.stream().map(Samples.Taken::sample).toList();
    Outline outline =
        Outline.of(flow, each.stream().map(Sample::rowSchema).toList(), context.environment(flow));
    FlowGraph graph = outline.graph();
    List<DraftRun.Outlet> viewed = DraftRun.outletsOf(graph, view);
    Set<FlowNode> needed =
        graph.isLine()
            ? graph.upstream(viewed.stream().map(DraftRun.Outlet::node).toList())
            : Set.copyOf(graph.nodes());
    Map<FlowNode, Key> keys = keys(taken, flow, outline);
    boolean ofAllRows = view.sample() == View.Sampling.ALL && !flow.source(0).isStream();

    Map<FlowNode, ChangeTotals> totals =
        ChangeTotals.of(flow, outline, each, context.environment(flow));
    Map<FlowNode, Sheet> known = new HashMap<>();
    for (Outline.Part part : outline.parts()) {
      if (!part.inputs().stream().map(FlowEdge::from).allMatch(known::containsKey)) {
        continue;
      }
      List<Sheet> inputs = DraftRun.inputsOf(part, known);
      showFirstRows(part, inputs);
      Key key = requireNonNull(keys.get(part.node()));
      Sheet sheet = sheets.getIfPresent(key);
      if (sheet == null && needed.contains(part.node())) {
        boolean isSource = part.node().kind() == FlowNode.Kind.SOURCE;
        ChangeTotals ofChanges = totals.get(part.node());
        if (!ofAllRows && ofChanges != null) {
          sheet = sheets.get(key, absent -> Sheet.of(inputs, part, ofChanges.linesOf(each), false));
        } else if (!ofAllRows) {
          sheet =
              sheets.get(
                  key,
                  absent ->
                      isSource
                          ? Sheet.of(each.get(part.node().place()), part.plan())
                          : Sheet.after(inputs, part));
        } else if (!isSource && ofChanges == null && inputs.stream().allMatch(Sheet::isComplete)) {
          sheet = Sheet.after(inputs, part);
        }
        if (sheet == null || (ofAllRows && !sheet.isComplete())) {
          List<Outline.Part> parts =
              outline.parts().stream().filter(own -> needed.contains(own.node())).toList();
          known =
              new BoundedInputs(context)
                  .readAll(project, flow, sources -> WholeRun.of(parts, totals, sources));
          known.forEach((node, whole) -> sheets.put(requireNonNull(keys.get(node)), whole));
          break;
        }
        sheets.put(key, sheet);
      }
      if (sheet != null) {
        known.put(part.node(), sheet);
      }
    }
    outline.notes().addAll(outline.parts().get(0).plan().hidden().unmatched("row of the sample"));
    return new DraftRun(each, outline, known, viewed);
  }

  /** As in a run, a privacy step first learns from some rows which fields are usual. */
  private static void showFirstRows(Outline.Part part, List<Sheet> inputs) {
    if (!inputs.isEmpty() && part.plan().hidden().areHiddenBy(part.id())) {
      IdentityHashMap<Row, Integer> entries = new IdentityHashMap<>();
      List<Row> rows = new ArrayList<>();
      for (int entry = 0; entry < inputs.size(); entry++) {
        for (Row row :
            inputs.get(entry).rows().stream().limit(FIRST_ROWS).map(Row::copy).toList()) {
          entries.put(row, entry);
          rows.add(row);
        }
      }
      var unused = new OutputSampler(part.plan(), rows, row -> entries.getOrDefault(row, 0));
    }
  }

  private Map<FlowNode, Key> keys(List<Samples.Taken> taken, Flow flow, Outline outline) {
    Object settings =
        Arrays.asList(
            flow.constants().value(),
            flow.meanings().isEmpty() ? null : flow.node().nearest("meanings").value());
    Map<FlowNode, Key> keys = new HashMap<>();
    for (Outline.Part part : outline.parts()) {
      Object before =
          part.node().kind() == FlowNode.Kind.SOURCE
              ? List.of(taken.get(part.node().place()).id(), settings)
              : part.inputs().stream()
                  .map(
                      edge ->
                          new Input(
                              requireNonNull(keys.get(edge.from())), edge.output(), edge.input()))
                  .toList();
      // The stages, not the step's text: they also tell of a block's new version, or a problem.
      Plan plan = part.plan();
      keys.put(
          part.node(),
          new Key(
              before,
              plan.stages().stream().map(stage -> stage.step().value()).toList(),
              versions(plan)));
    }
    return keys;
  }

  private Map<String, Integer> versions(Plan plan) {
    Map<String, Integer> versions = new HashMap<>(context.datasets().versions());
    versions.keySet().retainAll(plan.datasets());
    return versions;
  }
}
