package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.BlockUse;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Branching;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Composite;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.OnError;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.StepSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles one step, or what one source declares, to stages. A fault is thrown as a refusal. */
final class NodeCompiler {
  private final FlowNode node;
  private final Compilation compilation;
  private final Compilation secondInput;
  private final Map<String, Block> blocks;
  private final int firstIndex;

  private final List<Stage> stages = new ArrayList<>();
  private final List<KeyTracer.Move> moves = new ArrayList<>();
  private @Nullable List<Stage> gathered;
  private int joining = -1;

  /**
   * Begins a node.
   *
   * @param firstIndex the number of its first stage in the plan
   */
  NodeCompiler(
      FlowNode node,
      Compilation compilation,
      Compilation secondInput,
      Map<String, Block> blocks,
      int firstIndex) {
    this.node = node;
    this.compilation = compilation;
    this.secondInput = secondInput;
    this.blocks = blocks;
    this.firstIndex = firstIndex;
  }

  void addSource(Source source) {
    if (!source.options().columns().isEmpty()) {
      add(new DeclaredColumns(source), source.node(), Reject.SOURCE, new OnError.Reject());
    }
  }

  void addStep() {
    addStep(StepDeclaration.of(node.written(), blocks), node.id());
  }

  /** Forgets the stages of a node that has a problem. */
  void discard() {
    stages.clear();
    moves.clear();
    joining = -1;
  }

  CompiledNode result() {
    return new CompiledNode(
        node,
        compilation,
        compilation.columns().rowSchema(),
        List.copyOf(stages),
        List.copyOf(moves),
        joining < 0 ? null : stages.get(joining),
        Set.copyOf(compilation.datasetsUsed()));
  }

  private void addStep(StepDeclaration step, String id) {
    step.requireKnown(blocks.keySet());
    StepSettings settings = step.settings();
    if (settings.disabled()) {
      return;
    }
    Operation operation = step.operation();
    Node.Mapping written = operation instanceof BlockUse use ? use.withDefinition() : step.step();
    Runnable adding = () -> add(operation, written, id, settings.onError());
    Node.Scalar condition = settings.condition();
    if (condition == null) {
      adding.run();
    } else if (operation instanceof Branching) {
      throw new Refusal(
          condition.span(), "a route step takes no if", "make it part of each route's condition");
    } else {
      addIf(condition, written, id, settings.onError(), adding);
    }
  }

  private void addPart(Node.Mapping part, String id) {
    StepDeclaration step = StepDeclaration.of(part, blocks);
    if (step.setting("input") != null || step.secondInput() != null || !step.routes().isEmpty()) {
      throw new Refusal(
          part.nearest("op").span(),
          "the steps of a block are one line, so none can route rows or name an input",
          "move this step to the flow, or use if");
    }
    addStep(step, id);
  }

  private void addIf(
      Node.Scalar condition, Node.Mapping step, String id, OnError onError, Runnable adding) {
    Scope scope = scopeOf(step, id, onError);
    List<Stage> into = gathered == null ? stages : gathered;
    if (gathered == null) {
      scope.footprints().begin();
    }
    Term term = Expression.read(condition).condition(scope);
    Footprint footprint = scope.footprints().whole();
    RowSchema before = scope.rowSchema();
    int first = into.size();
    int firstMove = moves.size();
    // The gate's place is kept, as only the step's stages say how far it leads.
    into.add(stage(first, id, new ConditionStage(term, 0), onError, step));
    HiddenColumns.of(scope).forSomeRows(adding);
    List<Stage> guarded = into.subList(first + 1, into.size());
    if (!guarded.stream().allMatch(stage -> stage.action() instanceof RowAction)) {
      throw new Refusal(
          condition.span(),
          "if is for a step that works row by row, and this one looks at other rows",
          "send those rows to it with a route step, and merge the others in below it");
    }
    compilation.columns().advanceSomeRows(Merge.ofEither(before, scope.rowSchema()));
    ConditionStage gate = new ConditionStage(term, guarded.size());
    if (gathered == null) {
      stages.set(first, stage(first, id, gate, onError, step));
      moves.add(
          firstMove, KeyTracer.Move.of(stages.get(first), new Footprint.Part(gate, footprint)));
    } else {
      RowAction whole =
          gate.around(guarded.stream().map(each -> (RowAction) each.action()).toList());
      boolean failsRun =
          onError instanceof OnError.Fail || guarded.stream().anyMatch(Stage::failsRun);
      guarded.clear();
      into.set(first, new Stage(first, id, whole, failsRun, step));
    }
  }

  private void add(Operation operation, Node.Mapping step, String id, OnError onError) {
    Scope scope = scopeOf(step, id, onError);
    if (operation instanceof Composite composite) {
      composite.expand(
          scope,
          new Composite.Parts() {
            @Override
            public void add(Operation part) {
              NodeCompiler.this.add(part, step, id, onError);
            }

            @Override
            public void addStep(Node.Mapping part, String name) {
              addPart(part, name.isEmpty() ? id : id + "/" + name);
            }

            @Override
            public List<Action> gather(Runnable adding) {
              return NodeCompiler.this.gather(adding, scope, onError);
            }
          });
      return;
    }
    List<Stage> aside = gathered;
    if (aside != null) {
      aside.add(stage(aside.size(), id, scope.compile(operation), onError, step));
      return;
    }
    RowSchema before = scope.rowSchema();
    scope.footprints().begin();
    Step declared = operation.getClass().getAnnotation(Step.class);
    if (declared != null && declared.category() == Category.COLUMNS) {
      scope.mark(Footprint.Trait.ARRANGES);
    }
    Action action = scope.compile(operation);
    DeleteRules.refuseFigures(action, scope);
    Stage stage = stage(stages.size(), id, action, onError, step);
    stages.add(stage);
    for (Footprint.Part part : scope.footprints().finish(action, before, scope.rowSchema())) {
      moves.add(KeyTracer.Move.of(stage, part));
    }
  }

  private List<Action> gather(Runnable adding, Scope whole, OnError onError) {
    List<Stage> parts = new ArrayList<>();
    gathered = parts;
    try {
      adding.run();
    } finally {
      gathered = null;
    }
    if (!(onError instanceof OnError.Fail) && parts.stream().anyMatch(Stage::failsRun)) {
      throw whole.refusal(
          "op",
          "its parts run as one, so none of them can have on_error: fail",
          "give that to the whole step");
    }
    return parts.stream().map(Stage::action).toList();
  }

  private Stage stage(int place, String id, Action action, OnError onError, Node.Mapping step) {
    return new Stage(firstIndex + place, id, action, onError instanceof OnError.Fail, step);
  }

  private Scope scopeOf(Node.Mapping step, String id, OnError onError) {
    int number = node.kind() == FlowNode.Kind.STEP ? node.place() + 1 : 0;
    return new Scope(compilation, step, id, number, onError)
        .withSecondInput(
            () -> {
              joining = stages.size();
              return secondInput;
            });
  }
}
