package io.refinery.engine.expression;

import io.refinery.engine.row.Column;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes terms to columns. Every term sees the row, and its types, as they were before. */
public final class Assignments {
  /** What a term gives for a cell that is to stay untouched. */
  public static final Object UNCHANGED = new Object();

  private Assignments() {}

  public static RowAction of(
      Scope scope, List<ColumnName> columns, Function<ColumnName, Term> termFor) {
    if (columns.isEmpty()) {
      throw scope.refusal("columns", "no column is named", "name at least one");
    }
    Term[] terms = columns.stream().map(termFor).toArray(Term[]::new);
    Output[] outputs = new Output[terms.length];
    Arrays.setAll(outputs, i -> scope.write(columns.get(i).text(), terms[i].type()));
    for (int i = 0; i < terms.length; i++) {
      Column written = scope.column(columns.get(i));
      scope.produce(scope.rowSchema().with(written.holding(terms[i].as("").contents())));
    }
    // Now that they all exist, this finds any that is named twice.
    scope.columns(columns);
    return row -> {
      @Nullable Object[] results = new Object[terms.length];
      for (int i = 0; i < terms.length; i++) {
        results[i] = terms[i].evaluate(row);
      }
      Outcome outcome = Outcome.KEEP;
      for (int i = 0; outcome == Outcome.KEEP && i < terms.length; i++) {
        outcome = UNCHANGED.equals(results[i]) ? outcome : outputs[i].set(row, results[i]);
      }
      return outcome;
    };
  }
}
