package io.refinery.connectors.protobuf;

import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Which of the fields that a record's schema does not declare are written again. */
public enum UnknownFields {
  ALL,
  /** Those inside the row's columns, but not those beside them. */
  NESTED,
  NONE;

  /** No step can look into such a field, so one may hold what a flow hides or leaves out. */
  public static UnknownFields keptBy(Plan plan, int target) {
    if (!plan.hidden().isEmpty()) {
      return NONE;
    }
    UnknownFields kept =
        plan.rowSchema(target).extent() == RowSchema.Extent.COMPLETE ? NESTED : ALL;
    for (Stage stage : plan.stages()) {
      Map<String, Object> step = stage.step().value();
      if ("select".equals(step.get("op")) && plan.targetsOf(stage).contains(target)) {
        Object named = step.getOrDefault("columns", step.get("column"));
        if ((named instanceof List<?> list ? list.stream() : Stream.of(named))
            .anyMatch(name -> ColumnPath.parse(String.valueOf(name)) != null)) {
          return NONE;
        }
        kept = NESTED;
      }
    }
    return kept;
  }
}
