package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Failure;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a summary such as {@code mean(x)} is worked out over a group. */
record Measure(Term argument, Type type, Missing missing, Keeping keeping, Supplier<Fold> folds) {
  /** What an NA among the values does. */
  enum Missing {
    SKIPPED,
    SPOILS,
    COUNTS
  }

  /** Whether the result needs the values again, which then go to disk, and in which order. */
  enum Keeping {
    NOTHING,
    BY_VALUE,
    BY_ROW
  }

  /** What is remembered of one group, in a fixed amount of memory. */
  interface Fold {
    void add(@Nullable Object value);

    /** A value, null or a failure. */
    @Nullable Object result(Iterator<Object> kept);
  }

  Fold begin() {
    Fold fold = folds.get();
    return new Fold() {
      private boolean spoilt;
      private @Nullable Object spoiler = Double.NaN;

      @Override
      public void add(@Nullable Object value) {
        if (takes(value)) {
          fold.add(value);
        } else if (missing == Missing.SPOILS) {
          spoilt = true;
          spoiler = value == null || keeping != Keeping.NOTHING ? null : spoiler;
        }
      }

      @Override
      public @Nullable Object result(Iterator<Object> kept) {
        return spoilt ? spoiler : fold.result(kept);
      }
    };
  }

  boolean takes(@Nullable Object value) {
    return missing == Missing.COUNTS || !Coercion.isMissing(value);
  }

  /** The summary of what is already one value, such as an earlier summary. */
  Term ofOneValue() {
    return Term.derived(
        type,
        List.of(argument),
        row -> {
          Object value = argument.evaluate(row);
          if (value instanceof Failure) {
            return value;
          }
          Fold fold = begin();
          fold.add(value);
          return fold.result(Stream.ofNullable(value).filter(this::takes).iterator());
        });
  }
}
