package io.refinery.engine.expression;

import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.Map;

/** An expression tried on one row of JSON, through the step formula. */
public final class Evaluation {
  private Evaluation() {}

  public static String of(String expression) {
    return of(expression, "{}");
  }

  /** The result as JSON, or "rejected: " and the reason. Types are known only row by row. */
  public static String of(String expression, String row) {
    String flow =
        Trial.flow(formula(expression) + "\n- {op: select, columns: [result]}")
            + "constants: {limits: {most: 10}, tags: [a, b]}\n";
    Trial trial = Trial.run(flow, RowSchema.UNKNOWN, Datasets.of(Map.of()), row);
    if (trial.output.isEmpty()) {
      return "rejected: " + trial.reasons().get(0);
    }
    String output = trial.output.get(0);
    return output.substring("{\"result\":".length(), output.length() - 1);
  }

  static String formula(String expression) {
    return "- {op: formula, column: result, expression: " + Json.write(expression) + "}";
  }
}
