package io.refinery.engine.aggregate;

import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.Timer;
import io.refinery.engine.value.OrderKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is kept for one group. A pane holds the rows of one window, or of part of a session. */
record Panes(OperatorContext context) {
  /** The state without a name, where written windows have always been. */
  private static final String WRITTEN = "";

  byte @Nullable [] get(long slot) {
    return context.slots().get(slot);
  }

  /** Null removes the pane. */
  void put(long slot, byte @Nullable [] pane) {
    context.slots().put(slot, pane);
  }

  /** Has the slot looked at once windows have closed up to this time. */
  void remind(long time, long slot) {
    context.setTimer(new Timer(0, time, slot));
  }

  /** The first of the group's written windows that ends after this time, if it is still kept. */
  byte @Nullable [] writtenAfter(long time) {
    List<SortedState.Entry> next = context.sorted(WRITTEN).between(time + 1, Long.MAX_VALUE, 1);
    return next.isEmpty() ? null : next.get(0).value();
  }

  byte @Nullable [] written(long end) {
    return context.sorted(WRITTEN).get(OrderKey.of(end));
  }

  /** Keeps the pane of a written window, for corrections. Null removes it. */
  void putWritten(long end, byte @Nullable [] pane) {
    context.sorted(WRITTEN).put(OrderKey.of(end), pane);
    if (pane != null) {
      context.retain(end);
    }
  }
}
