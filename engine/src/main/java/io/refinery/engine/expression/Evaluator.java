package io.refinery.engine.expression;

import io.refinery.engine.row.Row;
import org.jspecify.annotations.Nullable;

/** Works out a value, null or a {@link Failure} for a row. Threads may share it. */
@FunctionalInterface
public interface Evaluator {
  @Nullable Object evaluate(Row row);
}
