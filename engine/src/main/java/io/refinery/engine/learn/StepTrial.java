package io.refinery.engine.learn;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.RowListener;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs found steps as a flow would, since only the engine can say what they really give. */
public final class StepTrial implements RowListener {
  private final Plan plan;
  private final Slot column;
  private @Nullable String result;

  /** Throws a {@code Refusal} if the steps do not suit these columns. */
  public StepTrial(List<Map<String, Object>> steps, RowSchema rowSchema, String column) {
    Flow flow =
        Flow.parse(
            Json.write(Map.of("name", "trial", "source", Map.of("file", "given"), "steps", steps)));
    plan = Plan.compile(flow, rowSchema, Environment.bounded(Datasets.of(Map.of())));
    this.column = new Slot(column);
  }

  public @Nullable String resultOf(Row row) {
    result = null;
    plan.runAlone(row.copy(), this);
    return result;
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    result = column.text(row);
  }

  @Override
  public void filtered(Row row) {}

  @Override
  public void rejected(Row row, Reject reject) {}

  @Override
  public void failed(Row row, Reject reject) {}
}
