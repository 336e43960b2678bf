package io.refinery.engine.plan;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.OwnMeaning;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.BlockUse;
import io.refinery.engine.block.Blocks;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Composite;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.OnError;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.StepSettings;
import io.refinery.engine.step.WindowAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks and compiles a flow's steps in order, gathering every problem on the way. */
final class Planner {
  private static final List<String> SHARED_KEYS = Binder.keysOf(StepSettings.class);

  private final Flow flow;
  private final Compilation compilation;
  private final List<Stage> stages = new ArrayList<>();
  private final KeyTracer tracer = new KeyTracer();
  private final List<Problem> problems = new ArrayList<>();
  private final Set<String> ids = new HashSet<>(Set.of(Reject.SOURCE, Reject.TARGET));
  private final Set<String> givenIds = new HashSet<>();
  private final Map<String, Block> blocks;
  private @Nullable List<Stage> gathered;

  Planner(Flow flow, RowSchema input, Environment environment) {
    this.flow = flow;
    blocks = Blocks.of(flow);
    compilation = new Compilation(environment, flow.constants(), input);
    for (Node.Mapping step : flow.steps()) {
      if (step.get("id") instanceof Node.Scalar id) {
        givenIds.add(id.text());
      }
    }
  }

  Plan plan() {
    addAll(this::attempt);
    Router router = router();
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return new Plan(stages, router, compilation);
  }

  Outline outline() {
    List<Outline.Part> parts = new ArrayList<>();
    addAll((id, compiling) -> parts.add(new Outline.Part(id, alone(id, compiling))));
    var unused = router();
    return new Outline(parts, problems, compilation.notes());
  }

  /** One step as a plan. If it has a problem, the plan does nothing and the columns stay. */
  private Plan alone(String id, Runnable compiling) {
    int first = stages.size();
    int known = problems.size();
    RowSchema before = compilation.columns().rowSchema();
    attempt(id, compiling);
    List<Stage> own = new ArrayList<>();
    if (problems.size() == known) {
      stages.subList(first, stages.size()).forEach(stage -> own.add(stage.at(own.size())));
    } else {
      compilation.columns().advance(before, "mend the step \"" + id + "\" first");
    }
    return new Plan(
        own,
        new Router(List.of(), new Deletes(tracer, List.of(), false, HiddenColumns.of(compilation))),
        compilation);
  }

  private void addAll(BiConsumer<String, Runnable> attempting) {
    flow.meanings().forEach(this::define);
    attempting.accept(
        Reject.SOURCE,
        () -> {
          if (!flow.source().options().columns().isEmpty()) {
            Operation declared = new DeclaredColumns(flow.source());
            add(declared, flow.source().node(), Reject.SOURCE, 0, new OnError.Reject());
          }
        });
    for (int i = 0; i < flow.steps().size(); i++) {
      Node.Mapping step = flow.steps().get(i);
      int number = i + 1;
      String id = identify(step);
      attempting.accept(id, () -> addStep(step, id, number));
    }
  }

  private void define(String name, OwnMeaning definition) {
    Scope scope = new Scope(compilation, definition.node(), name, 0, new OnError.Reject());
    try {
      compilation.ownMeanings().add(OwnMeanings.compile(name, definition, scope));
    } catch (Refusal refusal) {
      problems.addAll(refusal.problems());
    }
  }

  private Router router() {
    DeleteRules rules = new DeleteRules(flow, tracer, compilation);
    List<Router.Route> routes = new ArrayList<>();
    for (Target target : flow.targets()) {
      Scope scope = new Scope(compilation, target.node(), Reject.TARGET, 0, new OnError.Reject());
      attempt(
          Reject.TARGET,
          () -> {
            Router.Route route = Router.Route.of(target, scope);
            Footprint ofKey = scope.footprints().whole();
            rules.check(target, TargetKey.of(routes.size(), target, route.key(), ofKey));
            routes.add(route);
          });
    }
    return new Router(routes, rules.deletes());
  }

  /** A default id does not count other steps, so that inserting one leaves state in place. */
  private String identify(Node.Mapping step) {
    if (step.get("id") instanceof Node.Scalar id && !id.text().isEmpty()) {
      if (!ids.add(id.text())) {
        problems.add(
            new Problem(id.span(), "the id \"" + id.text() + "\" is taken", "choose another"));
      }
      return id.text();
    }
    String op = step.get("op") instanceof Node.Scalar scalar ? scalar.text() : "step";
    String id = op;
    for (int repeat = 2; givenIds.contains(id) || !ids.add(id); repeat++) {
      id = op + "_" + repeat;
    }
    return id;
  }

  private void addStep(Node.Mapping step, String id, int number) {
    Block block = step.get("op") instanceof Node.Scalar op ? blocks.get(op.text()) : null;
    if (block != null) {
      addBlock(block, step, id, number);
      return;
    }
    Catalogue.Entry entry = declarationOf(step);
    StepSettings settings = Binder.bind(step, StepSettings.class, Binder.keysOf(entry.type()));
    if (!settings.disabled()) {
      add(Binder.bind(step, entry.type(), SHARED_KEYS), step, id, number, settings.onError());
    }
  }

  private void addBlock(Block block, Node.Mapping step, String id, int number) {
    StepSettings settings = Binder.bind(step, StepSettings.class, block.inputs().keySet());
    if (!settings.disabled()) {
      BlockUse use = new BlockUse(block, step);
      add(use, use.withDefinition(), id, number, settings.onError());
    }
  }

  private Catalogue.Entry declarationOf(Node.Mapping step) {
    Node.Scalar op = Catalogue.opOf(step);
    Catalogue.Entry entry = Catalogue.find(op.text());
    if (entry == null) {
      throw new Refusal(
          op.span(),
          "there is no step called \"" + op.text() + "\"",
          Spelling.suggest(
              op.text(),
              Stream.concat(Catalogue.ops().stream(), blocks.keySet().stream()).toList()));
    }
    return entry;
  }

  private void add(Operation operation, Node.Mapping node, String id, int number, OnError onError) {
    Scope scope = new Scope(compilation, node, id, number, onError);
    if (operation instanceof Composite composite) {
      composite.expand(
          scope,
          new Composite.Parts() {
            @Override
            public void add(Operation part) {
              Planner.this.add(part, node, id, number, onError);
            }

            @Override
            public void addStep(Node.Mapping step, String name) {
              Planner.this.addStep(step, name.isEmpty() ? id : id + "/" + name, number);
            }

            @Override
            public List<Action> gather(Runnable adding) {
              return Planner.this.gather(adding, scope, onError);
            }
          });
      return;
    }
    List<Stage> aside = gathered;
    if (aside != null) {
      aside.add(
          new Stage(
              aside.size(), id, operation.compile(scope), onError instanceof OnError.Fail, node));
      return;
    }
    RowSchema before = scope.rowSchema();
    scope.footprints().begin();
    Step declared = operation.getClass().getAnnotation(Step.class);
    if (declared != null && declared.category() == Category.COLUMNS) {
      scope.mark(Footprint.Trait.ARRANGES);
    }
    Action action = operation.compile(scope);
    if (action instanceof WindowAction
        && stages.stream().anyMatch(earlier -> earlier.action() instanceof WindowAction)) {
      throw new Refusal(
          node.nearest("window").span(),
          "a flow on a topic can aggregate by windows only once",
          "write the first windows to a topic, and aggregate that in a second flow");
    }
    if (flow.source().envelope() != null) {
      DeleteRules.refuseFigures(action, scope);
    }
    Stage stage = new Stage(stages.size(), id, action, onError instanceof OnError.Fail, node);
    stages.add(stage);
    tracer.add(stage, scope.footprints().finish(action, before, scope.rowSchema()));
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

  private void attempt(String id, Runnable compiling) {
    try {
      compiling.run();
    } catch (Refusal refusal) {
      refusal.problems().forEach(problem -> problems.add(problem.inStep(id)));
      // What the step would have made is unknown, so later steps get the benefit of the doubt.
      compilation.columns().loseTrack();
    }
  }
}
