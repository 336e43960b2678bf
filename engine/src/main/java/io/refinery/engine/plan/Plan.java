package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A checked flow, ready to run on a sample, a file or a stream. A row enters at the source that its
 * origin names. Threads may share a plan.
 */
public final class Plan {
  private final CompiledFlow flow;
  private final List<Stage> stages;
  private final List<FlowNode> nodeOfStage = new ArrayList<>();
  private final Wiring wiring;
  private final DeleteRouter deleteRouter;
  private final Traversal traversal;
  private final Forks forks;
  private final List<RowSchema> rowSchemas;
  private final Set<String> datasets;
  private final Meanings meanings;
  private final List<Problem> notes;
  private final Map<Integer, List<Stage>> changeOperators = new ConcurrentHashMap<>();

  private Plan(
      CompiledFlow flow,
      List<Stage> stages,
      Wiring wiring,
      DeleteRouter deleteRouter,
      Forks forks,
      List<CompiledNode> ends) {
    this.flow = flow;
    this.stages = List.copyOf(stages);
    this.wiring = wiring;
    this.deleteRouter = deleteRouter;
    this.forks = forks;
    traversal = new Traversal(wiring, deleteRouter);
    rowSchemas = ends.stream().map(CompiledNode::rowSchema).toList();
    datasets = ends.get(ends.size() - 1).datasets();
    meanings = flow.shared().meanings();
    notes = flow.shared().notes().stream().distinct().toList();
  }

  static Plan of(CompiledFlow flow, DeleteRouter deleteRouter) {
    FlowGraph graph = flow.graph();
    List<CompiledNode> targets = graph.nodes(FlowNode.Kind.TARGET).stream().map(flow::of).toList();
    Plan plan =
        new Plan(
            flow, flow.stages(), Wiring.ofWhole(flow), deleteRouter, new Forks(graph), targets);
    graph
        .nodes()
        .forEach(node -> flow.of(node).stages().forEach(stage -> plan.nodeOfStage.add(node)));
    return plan;
  }

  /** One node alone. See {@link Outline.Part}. */
  static Plan ofPart(CompiledFlow flow, FlowNode node, Forks forks) {
    List<Stage> own = new ArrayList<>();
    flow.of(node).stages().forEach(stage -> own.add(stage.at(own.size())));
    Plan plan =
        new Plan(
            flow,
            own,
            Wiring.ofPart(flow, node, own),
            DeleteRouter.NONE,
            forks,
            List.of(flow.of(node)));
    own.forEach(stage -> plan.nodeOfStage.add(node));
    return plan;
  }

  /**
   * Checks a flow against the columns of each of its sources, or throws a {@code Refusal} with each
   * problem. The stages depend on the flow alone, so every process numbers a version's stages
   * alike.
   */
  public static Plan compile(Flow flow, List<RowSchema> inputs, Environment environment) {
    return Planner.plan(flow, FlowGraph.of(flow), inputs, environment);
  }

  /** The same, where all of its sources have these columns. */
  public static Plan compile(Flow flow, RowSchema input, Environment environment) {
    return compile(flow, Collections.nCopies(flow.sources().size(), input), environment);
  }

  /** What leads to these sources, steps or routes, as a flow with one target that reads them. */
  public static Plan compileUpTo(
      Flow flow, List<String> outputs, List<RowSchema> inputs, Environment environment) {
    return Planner.plan(flow, FlowGraph.upTo(flow, outputs), inputs, environment);
  }

  /** The same for a graph that is at hand, whole or in part. */
  public static Plan compile(
      Flow flow, FlowGraph graph, List<RowSchema> inputs, Environment environment) {
    return Planner.plan(flow, graph, inputs, environment);
  }

  public FlowGraph graph() {
    return flow.graph();
  }

  /** Each comes after all those whose rows can reach it. */
  public List<Stage> stages() {
    return stages;
  }

  public FlowNode nodeOf(Stage stage) {
    return nodeOfStage.get(stage.index());
  }

  /** The places of the sources whose rows can reach one input of a stage. */
  public Set<Integer> sourcesOf(Stage stage, int input) {
    FlowNode node = nodeOf(stage);
    return node.kind() == FlowNode.Kind.SOURCE
        ? Set.of(node.place())
        : FlowGraph.placesOf(nodesBefore(stage, input), FlowNode.Kind.SOURCE);
  }

  /** The stages whose rows can reach one input of this one. */
  public List<Stage> stagesBefore(Stage stage, int input) {
    Set<FlowNode> before = nodesBefore(stage, input);
    if (input == 0) {
      before.add(nodeOf(stage));
    }
    return stages.subList(0, stage.index()).stream()
        .filter(each -> before.contains(nodeOf(each)))
        .toList();
  }

  /** The stages that this one's rows can reach. */
  public List<Stage> stagesAfter(Stage stage) {
    Set<FlowNode> after = graph().downstream(List.of(nodeOf(stage)));
    return stages.stream()
        .skip(stage.index() + 1L)
        .filter(each -> after.contains(nodeOf(each)))
        .toList();
  }

  /** The places of the targets that a stage's rows can reach. */
  public Set<Integer> targetsOf(Stage stage) {
    return graph().targetsOf(nodeOf(stage));
  }

  /**
   * The {@link OutputMetadata} of a delete that goes to the target in this place, or a {@code
   * Failure}. The origin must hide whatever the flow does.
   */
  public Object metadataOfDelete(int target, Origin origin) {
    for (Router.Route route : flow.routes().values()) {
      if (route.target() == target) {
        return route.metadata().evaluateWithoutRow(origin);
      }
    }
    return OutputMetadata.NONE;
  }

  /** The columns that the target in this place gets. */
  public RowSchema rowSchema(int target) {
    return rowSchemas.get(target);
  }

  /** The columns of the first target, or of the output of a flow that has none. */
  public RowSchema rowSchema() {
    return rowSchema(0);
  }

  /** The names of the datasets that the steps read. */
  public Set<String> datasets() {
    return datasets;
  }

  /** Those that this node, or one before it in {@link FlowGraph#nodes}, reads. */
  public Set<String> datasetsUpTo(FlowNode node) {
    return flow.of(node).datasets();
  }

  /** Whether the rows get all of a dataset's columns, and not just some that a step names. */
  public boolean takesEveryColumnOf(String dataset) {
    return flow.shared().datasetsTakenWhole().contains(dataset);
  }

  /** The places of the targets that can delete, and whose keys do not follow from this record's. */
  public List<Integer> targetsKeyedOtherwise(Origin origin) {
    return deleteRouter.targetsKeyedOtherwise(origin);
  }

  /** What compaction would do to the topic target in this place. */
  public Compaction compactionOf(int target) {
    return deleteRouter.compactionOf(target);
  }

  /** The built-in meanings and the flow's own. */
  public Meanings meanings() {
    return meanings;
  }

  /** What the privacy steps hide, in any branch. */
  public HiddenColumns hidden() {
    return flow.hidden();
  }

  /** What the plan learns from its records. It is the one thing in a plan that changes. */
  public Observations observations() {
    return hidden().observations();
  }

  /** What the user should know, though it is no reason to refuse the flow. */
  public List<Problem> notes() {
    return notes;
  }

  /** The branch in which a row has ended. */
  public Branch branchOf(Row row) {
    return forks.branchOf(row);
  }

  /** For {@link RowListener#repeat}. The branches may be those of another version of the flow. */
  public Repeat repeat(Collection<Branch> branches) {
    return new Repeat(graph(), branches);
  }

  /** The places of the targets that a source's record can reach if it repeats this branch. */
  public Set<Integer> targetsOf(int source, Branch branch) {
    Repeat repeat = repeat(List.of(branch));
    Row record = Row.of(Shape.EMPTY, List.of(), new Origin.Numbered(source, 1));
    Set<FlowNode> reached = new HashSet<>(Set.of(graph().nodes().get(source)));
    for (FlowNode node : graph().nodes()) {
      if (graph().inputsOf(node).stream()
          .anyMatch(edge -> reached.contains(edge.from()) && repeat.follows(record, edge))) {
        reached.add(node);
      }
    }
    return FlowGraph.placesOf(reached, FlowNode.Kind.TARGET);
  }

  /** Takes a stream's row as far as it can go without state. Other input has {@link BoundedRun}. */
  public void run(Row row, StreamListener listener) {
    deleteRouter.observe(row);
    begin(row, row.origin().source(), listener, toKeys(listener));
  }

  /** Takes a row through a plan whose stages all work row by row. */
  public void runAlone(Row row, RowListener listener) {
    begin(row, row.origin().source(), listener, Plan::refuseToWait);
  }

  private static void refuseToWait(Row row, Stage stage, int input) {
    throw new IllegalStateException("the step " + stage.id() + " needs other rows");
  }

  /** Finds the rows that a record without a value deletes. */
  public void tombstone(Origin origin, RowListener listener) {
    tombstone(
        origin,
        listener,
        listener instanceof StreamListener stream ? toKeys(stream) : Plan::refuseToWait);
  }

  void tombstone(Origin origin, RowListener listener, HandOver handOver) {
    deleteRouter.tombstone(origin, listener);
    List<Stage> told = changeOperatorsOf(origin.source());
    if (!told.isEmpty()) {
      new ChangeDelivery(this, listener, handOver)
          .finish(told, Row.of(Shape.EMPTY, List.of(), origin), null);
    }
  }

  /** Takes a row onwards from a stage whose outcome the caller has worked out. */
  public void follow(Row row, Stage stage, Outcome outcome, StreamListener listener) {
    settle(row, stage, outcome, listener, toKeys(listener));
  }

  /** Deletes a row that this stage has made from the targets below it. */
  public void deleteAfter(Row row, Stage stage, RowListener listener) {
    new MadeRowDelete(this, listener).walk(row, wiring.after(stage));
  }

  /** The keys under which the targets would hold a row that leaves this stage. */
  public Set<Deletion> keysAfter(Row row, Stage stage) {
    return deleteRouter.keysAfter(row, stage);
  }

  Wiring wiring() {
    return wiring;
  }

  DeleteRouter deleteRouter() {
    return deleteRouter;
  }

  void begin(Row row, int entry, RowListener listener, HandOver handOver) {
    if (!(row.fields() instanceof ChangeEvent change)) {
      traversal.enter(row, wiring.entry(entry), listener, handOver);
      return;
    }
    List<Stage> told = changeOperatorsOf(row.origin().source());
    if (told.isEmpty()) {
      beginEvent(row, change, entry, listener, handOver);
    } else {
      ChangeDelivery delivery = new ChangeDelivery(this, listener, handOver);
      beginEvent(row.copy(), change, entry, delivery, delivery);
      delivery.finish(told, row, change);
    }
  }

  private void beginEvent(
      Row row, ChangeEvent change, int entry, RowListener listener, HandOver handOver) {
    if (deleteRouter.admit(row, change, listener)) {
      traversal.advance(row, wiring.entry(entry), listener, handOver);
    }
  }

  private List<Stage> changeOperatorsOf(int source) {
    return changeOperators.computeIfAbsent(
        source,
        first ->
            stages.stream()
                .filter(stage -> stage.action() instanceof ChangeOperator)
                .filter(stage -> sourcesOf(stage, 0).contains(source))
                .toList());
  }

  /** As {@link #runAlone}, for a row that has come this far. */
  void advanceAlone(Row row, Hop from, RowListener listener) {
    traversal.advance(row, from, listener, Plan::refuseToWait);
  }

  void settle(Row row, Stage stage, Outcome outcome, RowListener listener, HandOver handOver) {
    traversal.settle(row, stage, outcome, listener, handOver);
  }

  /** One record that trips a step must not stop the records behind it for good. */
  static Outcome broken(RuntimeException defect) {
    return new Outcome.Rejected(null, "the step broke on this row: " + defect);
  }

  private Set<FlowNode> nodesBefore(Stage stage, int input) {
    return graph()
        .upstream(graph().inputsOf(nodeOf(stage), input).stream().map(FlowEdge::from).toList());
  }

  private HandOver toKeys(StreamListener listener) {
    return (row, stage, input) -> {
      Operator action = (Operator) stage.action();
      Outcome outcome = Outcome.KEEP;
      byte[] key = null;
      try {
        key = action.key(row, input);
      } catch (RuntimeException defect) {
        outcome = broken(defect);
      }
      if (key == null) {
        follow(row, stage, outcome, listener);
      } else {
        listener.keyed(row, stage, input, key);
      }
    };
  }
}
