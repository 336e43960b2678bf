package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.BlockUse;
import io.refinery.engine.step.Branching;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.InputName;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.StepSettings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step as it was written, with the block or the built-in step that its op names, if any. */
record StepDeclaration(Node.Mapping step, @Nullable Block block, Catalogue.@Nullable Entry entry) {
  private static final List<String> SHARED_KEYS = Binder.keysOf(StepSettings.class);

  static StepDeclaration of(Node.Mapping step, Map<String, Block> blocks) {
    String op = step.get("op") instanceof Node.Scalar scalar ? scalar.text() : "";
    Block block = blocks.get(op);
    return new StepDeclaration(step, block, block == null ? Catalogue.find(op) : null);
  }

  void requireKnown(Collection<String> blocks) {
    if (block == null && entry == null) {
      Node.Scalar op = Catalogue.opOf(step);
      throw new Refusal(
          op.span(),
          "there is no step called \"" + op.text() + "\"",
          Spelling.suggest(
              op.text(), Stream.concat(Catalogue.ops().stream(), blocks.stream()).toList()));
    }
  }

  StepSettings settings() {
    return Binder.bind(withoutOwnKeys(), StepSettings.class, ownKeys());
  }

  /** What is written for one of the keys that every step takes, unless it is left blank. */
  @Nullable Node setting(String key) {
    Node given = withoutOwnKeys().get(key);
    return given == null || given.value() == null ? null : given;
  }

  boolean isDisabled() {
    return setting("disabled") instanceof Node.Scalar given && Boolean.parseBoolean(given.text());
  }

  Operation operation() {
    return block == null
        ? Binder.bind(step, requireNonNull(entry).type(), SHARED_KEYS)
        : new BlockUse(block, step);
  }

  /** The names of its routes, or none for a step that has one output. */
  List<String> routes() {
    return entry != null
            && Branching.class.isAssignableFrom(entry.type())
            && step.get(Branching.ROUTES) instanceof Node.Mapping routes
        ? routes.entries().stream().map(route -> route.key().text()).toList()
        : List.of();
  }

  @Nullable Node secondInput() {
    for (Parameter parameter : entry == null ? List.<Parameter>of() : entry.parameters()) {
      Node given = parameter.type() == InputName.class ? step.get(parameter.name()) : null;
      if (given != null && given.value() != null) {
        return given;
      }
    }
    return null;
  }

  /** A block or a plugin may have a parameter called input or if, which then stays its own. */
  private Node.Mapping withoutOwnKeys() {
    Collection<String> own = ownKeys();
    return new Node.Mapping(
        step.entries().stream()
            .filter(
                each -> {
                  String key = each.key().text();
                  return !(StepSettings.YIELDING.contains(key) && own.contains(key));
                })
            .toList(),
        step.span());
  }

  private Collection<String> ownKeys() {
    if (block != null) {
      return block.inputs().keySet();
    }
    return entry == null ? List.of() : Binder.keysOf(entry.type());
  }
}
