package io.refinery.engine.block;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.job.Memory;
import io.refinery.engine.step.Category;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A step that users have made, as they wrote it. A flow names it as its {@code op}. */
public record Block(
    @Param("The block's name, which a step gives as its op.") String name,
    @Param("What the block does.") String description,
    @Param(value = "Where it stands in the menu.", otherwise = "code") Category category,
    @Param("What the code is.") Technology technology,
    @Param("Its licence, or whose it is.") @Nullable String licence,
    @Param(value = "What a step that uses it gives, by name.", otherwise = "{}")
        Map<String, BlockInput> inputs,
    @Param("The columns that it writes, with their types.") @Nullable Map<String, Type> outputs,
    @Param("A list of steps, an expression, JavaScript, or the op of a plugin's step.") Node code,
    @Param(value = "Steps around the code.", otherwise = "{}") Handlers handlers,
    @Param(value = "What the code may use for one row.", otherwise = "{}") Allowance limits,
    Node.Mapping node) {

  public enum Technology {
    STEPS,
    EXPRESSION,
    JAVASCRIPT,
    JAVA
  }

  public record Handlers(
      @Param(value = "Steps for each row before the code.", otherwise = "[]")
          List<Node.Mapping> start,
      @Param(value = "Steps for a row that the code rejects, as it was before.", otherwise = "[]")
          List<Node.Mapping> error,
      @Param(value = "Steps for each row that leaves the block.", otherwise = "[]")
          List<Node.Mapping> finish) {}

  public record Allowance(
      @Param("The processor time of JavaScript.") @Nullable Duration time,
      @Param("The memory of JavaScript.") @Nullable Memory memory,
      @Param("The rows that it may make of one.") @Nullable Integer rows) {}

  public Block {
    Names.requireName(node, "name");
    inputs.keySet().forEach(input -> BlockInput.requireName(input, node.nearest("inputs", input)));
    if (technology == Technology.EXPRESSION && (outputs == null || outputs.size() != 1)) {
      throw new Refusal(
          node.nearest("outputs").span(),
          "an expression has exactly one output",
          "write it like outputs: {total: decimal}");
    } else if (limits.rows != null && limits.rows < 1) {
      throw new Refusal(node.nearest("limits", "rows").span(), "rows must be at least 1", null);
    } else if (technology != Technology.JAVASCRIPT
        && (limits.time != null || limits.memory != null)) {
      throw new Refusal(
          node.nearest("limits").span(),
          "only JavaScript runs apart, where time and memory can be enforced",
          "remove them; a script among a block's steps takes its own");
    }
  }

  /** Reads a block and checks all that does not depend on a flow, or throws a {@code Refusal}. */
  public static Block parse(String text) {
    Block block = Binder.bind(Documents.parse(text), Block.class);
    BlockCheck check = new BlockCheck(block);
    Problem taken = check.takenName();
    if (taken != null) {
      throw new Refusal(List.of(taken));
    }
    check.run();
    return block;
  }

  /** Refuses a block that is filed under another name than its own. */
  public void requireName(String filed) {
    if (!name.equals(filed)) {
      throw new Refusal(
          node.nearest("name").span(),
          "the block is kept as \"" + filed + "\"",
          "make the two names agree");
    }
  }

  /** Its inputs, in the form that a built-in step's parameters have. */
  public List<Parameter> parameters() {
    return inputs.entrySet().stream()
        .map(input -> input.getValue().asParameter(input.getKey()))
        .toList();
  }

  /** The steps that its code stands for. */
  List<Node.Mapping> body() {
    Nodes at = new Nodes(code.span());
    Node given = node.get("outputs");
    return switch (technology) {
      case STEPS ->
          (code instanceof Node.Sequence steps ? steps.items() : List.of(code))
              .stream().map(Block::step).toList();
      case EXPRESSION -> {
        Node.Mapping.Entry output = ((Node.Mapping) requireNonNull(given)).entries().get(0);
        Node.Mapping formula = at.step(at.text("formula"));
        formula = at.with(at.with(formula, "column", output.key()), "type", output.value());
        yield List.of(at.with(formula, "expression", code));
      }
      case JAVASCRIPT -> {
        Node.Mapping script = at.with(at.step(at.text("script")), "code", code);
        script =
            at.with(script, "time", limits.time == null ? null : node.nearest("limits", "time"));
        script =
            at.with(
                script, "memory", limits.memory == null ? null : node.nearest("limits", "memory"));
        yield List.of(at.with(script, "outputs", given));
      }
      case JAVA -> {
        Node.Mapping step = at.step(Scalars.scalar(code));
        for (String input : inputs.keySet()) {
          step = at.with(step, input, at.text("$" + input));
        }
        yield List.of(step);
      }
    };
  }

  private static Node.Mapping step(Node node) {
    if (node instanceof Node.Mapping step) {
      return step;
    }
    throw new Refusal(node.span(), "a step is needed here", "write it like {op: trim, column: a}");
  }
}
