package io.refinery.engine.plan;

import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Row;
import java.util.List;
import java.util.stream.IntStream;

/** Decides which targets a refined row goes to. A flow without targets counts as having one. */
final class Router {
  private final List<Delivery> toAll;

  Router(List<Target> targets) {
    toAll =
        IntStream.range(0, Math.max(1, targets.size()))
            .mapToObj(target -> new Delivery(target, null))
            .toList();
  }

  void route(Row row, Endings endings) {
    endings.refined(row, toAll);
  }
}
