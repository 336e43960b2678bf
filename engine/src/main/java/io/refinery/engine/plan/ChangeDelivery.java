package io.refinery.engine.plan;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.Outcome;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one change event to a plan's {@link ChangeOperator}s, whatever becomes of its rows. */
final class ChangeDelivery extends ForwardingListener implements HandOver {
  private final Plan plan;
  private final HandOver handOver;
  private final IdentityHashMap<Stage, List<Row>> reached = new IdentityHashMap<>(2);
  private boolean wasRejected;

  ChangeDelivery(Plan plan, RowListener listener, HandOver handOver) {
    super(listener);
    this.plan = plan;
    this.handOver = handOver;
  }

  @Override
  public void accept(Row row, Stage stage, int input) {
    if (stage.action() instanceof ChangeOperator) {
      reached.computeIfAbsent(stage, first -> new ArrayList<>(1)).add(row);
    } else {
      handOver.accept(row, stage, input);
    }
  }

  @Override
  public void rejected(Row row, Reject reject) {
    wasRejected = true;
    super.rejected(row, reject);
  }

  @Override
  public void failed(Row row, Reject reject) {
    wasRejected = true;
    super.failed(row, reject);
  }

  /** The row is the source's, and the event null for a tombstone. */
  void finish(List<Stage> stages, Row row, @Nullable ChangeEvent event) {
    Repeat repeat = listener.repeat(row);
    for (Stage stage : stages) {
      if (repeat == null || repeat.followsAny(row, plan.graph().inputsOf(plan.nodeOf(stage)))) {
        Outcome outcome =
            ((ChangeOperator) stage.action())
                .ofEvent(row, event, reached.getOrDefault(stage, List.of()), wasRejected);
        if (outcome instanceof Outcome.Rows changes) {
          changes.rows().forEach(change -> handOver.accept(change, stage, 0));
        } else {
          plan.settle(row, stage, outcome, listener, handOver);
        }
      }
    }
  }
}
