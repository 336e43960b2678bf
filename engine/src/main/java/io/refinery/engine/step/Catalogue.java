package io.refinery.engine.step;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.plugin.Declarations;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every declared {@link Step}, by its {@code op}. */
public final class Catalogue {
  /** A step as it is declared. */
  public record Entry(Step step, Class<? extends Operation> type) {
    public List<Parameter> parameters() {
      return Parameter.allOf(type);
    }
  }

  private static final Map<String, Entry> ENTRIES = load();

  private Catalogue() {}

  public static @Nullable Entry find(String op) {
    return ENTRIES.get(op);
  }

  /** The op that a step gives, or a {@code Refusal}. */
  public static Node.Scalar opOf(Node.Mapping step) {
    if (step.get("op") instanceof Node.Scalar op) {
      return op;
    }
    throw new Refusal(step.span(), "\"op\" is missing", "write it like {op: trim, column: name}");
  }

  public static Set<String> ops() {
    return ENTRIES.keySet();
  }

  public static Collection<Entry> entries() {
    return ENTRIES.values();
  }

  private static Map<String, Entry> load() {
    Map<String, Entry> entries = new TreeMap<>();
    for (Class<?> type : Declarations.annotated(Step.class)) {
      Step step = type.getAnnotation(Step.class);
      if (entries.put(step.op(), new Entry(step, type.asSubclass(Operation.class))) != null) {
        throw new IllegalStateException("two steps are called " + step.op());
      }
    }
    return Collections.unmodifiableMap(entries);
  }
}
