package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which targets a refined row goes to. A flow without targets counts as having one. */
final class Router {
  /** One target's {@code when} and {@code key}. */
  record Route(@Nullable Term when, @Nullable Term key) {
    static final Route PLAIN = new Route(null, null);

    /** Leaves the footprint of the key in the scope. */
    static Route of(Target target, Scope scope) {
      if (target.node().get("keys") instanceof Node.Sequence keys && !keys.items().isEmpty()) {
        scope.columns(keys.items().stream().map(ColumnName::read).toList());
      }
      Term when = target.when() == null ? null : Expression.read(target.when()).condition(scope);
      scope.footprints().begin();
      return new Route(
          when, target.key() == null ? null : Expression.read(target.key()).compile(scope));
    }
  }

  private final List<Route> routes;
  private final Deletes deletes;
  private final @Nullable List<Delivery> toAll;

  Router(List<Route> routes, Deletes deletes) {
    this.deletes = deletes;
    this.routes = List.copyOf(routes);
    toAll =
        routes.stream().allMatch(Route.PLAIN::equals)
            ? IntStream.range(0, Math.max(1, routes.size()))
                .mapToObj(target -> new Delivery(target, null))
                .toList()
            : null;
  }

  Deletes deletes() {
    return deletes;
  }

  void route(Row row, RowListener listener) {
    if (toAll != null) {
      listener.refined(row, toAll);
      return;
    }
    List<Delivery> deliveries = new ArrayList<>(routes.size());
    Reject reject;
    try {
      reject = address(row, deliveries);
    } catch (RuntimeException defect) {
      // As for a step: one record must not stop those behind it for good.
      reject =
          new Reject(Reject.TARGET, null, "a target's expression broke on this row: " + defect);
    }
    if (reject != null) {
      listener.rejected(row, reject);
      return;
    }
    deletes.routed(row, deliveries, listener);
    if (deliveries.isEmpty()) {
      listener.filtered(row);
    } else {
      listener.refined(row, deliveries);
    }
  }

  /** A row that one target cannot place goes to none, so that a replay doubles nothing. */
  private @Nullable Reject address(Row row, List<Delivery> deliveries) {
    for (int target = 0; target < routes.size(); target++) {
      Route route = routes.get(target);
      Object wanted = route.when == null ? (Object) true : route.when.evaluate(row);
      if (wanted instanceof Failure failure) {
        return reject("when", target, failure);
      } else if (wanted instanceof Boolean met && met) {
        Object key = route.key == null ? null : route.key.evaluate(row);
        if (key instanceof Failure failure) {
          return reject("key", target, failure);
        }
        deliveries.add(new Delivery(target, key));
      }
    }
    return null;
  }

  private static Reject reject(String parameter, int target, Failure failure) {
    return new Reject(
        Reject.TARGET,
        null,
        "the " + parameter + " of target " + (target + 1) + ": " + failure.reason());
  }
}
