package io.refinery.engine.block;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.privacy.HiddenColumn;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Composite;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.TypedOutputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A step that names a block. It compiles to the block's steps. */
public final class BlockUse implements Composite {
  private final Block block;
  private final Node.Mapping step;
  private final Map<String, Integer> names = new HashMap<>();

  public BlockUse(Block block, Node.Mapping step) {
    this.block = block;
    this.step = step;
  }

  /** The step with its block inside, so that a stage's step tells two versions of a block apart. */
  public Node.Mapping withDefinition() {
    return new Nodes(step.span()).with(step, "$block", block.node());
  }

  @Override
  public void expand(Scope scope, Parts parts) {
    int notes = scope.notes().size();
    try {
      Arguments arguments = Arguments.of(block, step);
      add(block.handlers().start(), "start/", arguments, parts);
      if (block.handlers().error().isEmpty() && block.limits().rows() == null) {
        addCode(arguments, parts);
      } else {
        parts.add(inner -> guarded(inner, arguments, parts));
      }
      add(block.handlers().finish(), "finish/", arguments, parts);
    } catch (Refusal refusal) {
      throw new Refusal(refusal.problems().stream().map(this::inFlow).toList());
    } finally {
      scope.notes().subList(notes, scope.notes().size()).replaceAll(this::inFlow);
    }
  }

  private void addCode(Arguments arguments, Parts parts) {
    List<Node.Mapping> body = block.body();
    if (block.technology() != Block.Technology.STEPS) {
      parts.addStep(prepared(body.get(0), arguments), "");
    } else {
      add(body, "", arguments, parts);
    }
    Map<String, Type> outputs = block.outputs();
    if (outputs != null
        && (block.technology() == Block.Technology.STEPS
            || block.technology() == Block.Technology.JAVA)) {
      parts.add(scope -> typed(scope, outputs, arguments));
    }
  }

  private RowAction typed(Scope scope, Map<String, Type> outputs, Arguments arguments) {
    Map<String, Type> named = new LinkedHashMap<>();
    outputs.forEach((name, type) -> named.put(arguments.fill(name), type));
    Span declared = block.node().nearest("outputs").span();
    named.keySet().forEach(name -> scope.column(new ColumnName(name, declared)));
    return new TypedOutputs(scope, named);
  }

  /** The code and its error handler as one action. The columns that leave are those of either. */
  private RowAction guarded(Scope scope, Arguments arguments, Parts parts) {
    RowSchema before = scope.rowSchema();
    int hiddenAbove = HiddenColumns.of(scope).inPlace().size();
    List<Action> code = parts.gather(() -> addCode(arguments, parts));
    int hiddenByCode = HiddenColumns.of(scope).inPlace().size();
    List<Action> handler = List.of();
    if (!block.handlers().error().isEmpty()) {
      RowSchema afterCode = scope.rowSchema();
      // The handler is to know the outputs' types, though the code has given them no value.
      scope.produce(union(before, afterCode));
      scope.supplyConstants(GuardedBlock.ERROR, GuardedBlock.CONSTANTS);
      handler = parts.gather(() -> add(block.handlers().error(), "error/", arguments, parts));
      handler = hidingFirst(handler, HiddenColumns.of(scope).inPlace(), hiddenAbove, hiddenByCode);
      scope.withdrawConstants(GuardedBlock.ERROR);
      scope.produce(union(afterCode, scope.rowSchema()));
    }
    return new GuardedBlock(rowByRow(code), rowByRow(handler), block.limits().rows());
  }

  /** The handler gets the row as it came to the block, so it must hide what the code would have. */
  private static List<Action> hidingFirst(
      List<Action> handler, List<HiddenColumn> hidden, int codeFrom, int codeTo) {
    List<String> byHandler = hidden.stream().skip(codeTo).map(HiddenColumn::name).toList();
    List<Action> actions = new ArrayList<>();
    hidden.subList(codeFrom, codeTo).stream()
        .filter(column -> !byHandler.contains(column.name()))
        .forEach(actions::add);
    actions.addAll(handler);
    return actions;
  }

  private static RowSchema union(RowSchema one, RowSchema other) {
    RowSchema both = other.isClosed() || !one.isClosed() ? one : one.opened();
    for (Column column : other.columns()) {
      Column known = both.find(column.name());
      if (known == null
          || known.type() != column.type()
          || !Objects.equals(known.contents(), column.contents())) {
        both = both.with(known == null ? column : known.or(column));
      }
    }
    return both;
  }

  private List<RowAction> rowByRow(List<Action> actions) {
    if (!actions.stream().allMatch(RowAction.class::isInstance)) {
      throw new Refusal(
          block.code().span(),
          "an error handler or a limit on rows is for steps that take one row at a time",
          "move the step that looks at other rows to the start or finish handler");
    }
    return actions.stream().map(RowAction.class::cast).toList();
  }

  private void add(List<Node.Mapping> steps, String prefix, Arguments arguments, Parts parts) {
    for (Node.Mapping each : steps) {
      Node.Mapping prepared = prepared(each, arguments);
      Node own = prepared.get("id");
      String name = prefix + Scalars.scalar(own == null ? prepared.nearest("op") : own).text();
      int repeat = names.merge(name, 1, Integer::sum);
      parts.addStep(prepared, repeat == 1 ? name : name + "_" + repeat);
    }
  }

  /**
   * A step of the block, with the inputs as constants and the settings of the step that uses it.
   */
  private Node.Mapping prepared(Node.Mapping written, Arguments arguments) {
    Node.Mapping filled = arguments.fill(written);
    Nodes at = new Nodes(filled.span());
    Node.Mapping constants = filled.get("constants") instanceof Node.Mapping own ? own : at.empty();
    for (Map.Entry<String, Node> input : arguments.values().entrySet()) {
      constants = at.with(constants, input.getKey(), input.getValue());
    }
    if (step.get("constants") instanceof Node.Mapping outer) {
      for (Node.Mapping.Entry entry : outer.entries()) {
        constants = at.with(constants, entry.key().text(), entry.value());
      }
    }
    List<Node.Mapping.Entry> others =
        filled.entries().stream().filter(entry -> !entry.key().text().equals("constants")).toList();
    Node.Mapping prepared =
        at.with(new Node.Mapping(others, filled.span()), "constants", constants);
    return at.with(prepared, "on_error", step.get("on_error"));
  }

  /** A problem in a block's own text is shown at the step that uses it. */
  private Problem inFlow(Problem problem) {
    return problem.span().start() < Blocks.ELSEWHERE
        ? problem
        : new Problem(
            step.nearest("op").span(),
            problem.step(),
            "in the block " + block.name() + ": " + problem.message(),
            problem.fix());
  }
}
