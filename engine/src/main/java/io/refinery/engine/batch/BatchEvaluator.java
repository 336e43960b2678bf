package io.refinery.engine.batch;

import org.jspecify.annotations.Nullable;

/** Works out an expression for a batch. Threads may share it. */
@FunctionalInterface
public interface BatchEvaluator {
  /** Sets aside the rows that it cannot work out. Null if it cannot work on such columns at all. */
  @Nullable Vector evaluate(RowBatch batch);

  /** An evaluator of the vectors of two others, or null where one of them is missing. */
  static @Nullable BatchEvaluator combining(
      @Nullable BatchEvaluator left, @Nullable BatchEvaluator right, Combination combination) {
    if (left == null || right == null) {
      return null;
    }
    return batch -> {
      Vector a = left.evaluate(batch);
      Vector b = a == null ? null : right.evaluate(batch);
      return a == null || b == null ? null : combination.apply(batch, a, b);
    };
  }

  /** Gives null for vectors of types that it cannot combine. */
  @FunctionalInterface
  interface Combination {
    @Nullable Vector apply(RowBatch batch, Vector left, Vector right);
  }
}
