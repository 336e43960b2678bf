package io.refinery.engine.expression;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.value.Failure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads patterns, formats and zones that come from a column once each, not once a row. */
final class RecentSettings {
  private static final int MOST_REMEMBERED = 64;

  private final Class<?> type;
  private final Map<String, Object> known = new ConcurrentHashMap<>();

  RecentSettings(Class<?> type) {
    this.type = type;
  }

  /** The setting, or a {@link Failure}. */
  Object read(String text) {
    if (known.size() > MOST_REMEMBERED) {
      known.clear();
    }
    return known.computeIfAbsent(text, this::bind);
  }

  private Object bind(String text) {
    try {
      return Binder.bind(Node.Scalar.of(text), type);
    } catch (Refusal refusal) {
      Problem problem = refusal.problems().get(0);
      return new Failure(problem.message() + (problem.fix() == null ? "" : "; " + problem.fix()));
    }
  }
}
