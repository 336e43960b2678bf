package io.refinery.engine.block;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.StepSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with a block whatever its inputs and columns turn out to be. */
record BlockCheck(Block block) {
  /** Where stand-ins for the inputs stand: what is wrong with one of those says nothing. */
  private static final Span NOWHERE = new Span(-1, -1);

  /** Why a new block cannot have this name, if it cannot. */
  @Nullable Problem takenName() {
    return Catalogue.find(block.name()) == null
        ? null
        : new Problem(
            block.node().nearest("name").span(),
            "there is already a step called \"" + block.name() + "\"",
            "choose another name");
  }

  void run() {
    Block.Handlers handlers = block.handlers();
    List<Node.Mapping> steps =
        Stream.of(handlers.start(), block.body(), handlers.error(), handlers.finish())
            .flatMap(List::stream)
            .toList();
    Problem taken = takenName();
    if (taken != null
        && steps.stream().anyMatch(step -> block.name().equals(step.nearest("op").value()))) {
      throw new Refusal(List.of(taken));
    } else if (block.body().isEmpty() || steps.size() > Limits.BLOCK_STEPS) {
      throw new Refusal(
          block.code().span(), "a block has from 1 to " + Limits.BLOCK_STEPS + " steps", null);
    }
    Arguments arguments = standIns();
    List<Problem> problems = new ArrayList<>();
    for (Node.Mapping step : steps) {
      try {
        Node.Mapping filled = arguments.fill(step);
        String op = Scalars.scalar(filled.nearest("op")).text();
        Class<?> type = requireNonNull(Catalogue.find(op)).type();
        Binder.bind(filled, type, Binder.keysOf(StepSettings.class));
        Binder.bind(filled, StepSettings.class, Binder.keysOf(type));
      } catch (Refusal refusal) {
        refusal.problems().stream().filter(each -> each.span().start() >= 0).forEach(problems::add);
      }
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }

  private Arguments standIns() {
    Map<String, Node> values = new LinkedHashMap<>();
    block
        .inputs()
        .forEach(
            (name, input) -> {
              Node otherwise = input.otherwise();
              values.put(
                  name,
                  otherwise != null && otherwise.value() != null
                      ? input.admit(name, otherwise)
                      : new Nodes(NOWHERE)
                          .text(input.choices().isEmpty() ? "1" : input.choices().get(0)));
            });
    return new Arguments(block, values);
  }
}
