package io.refinery.engine.expression;

import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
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
    RowAction onRows =
        row -> {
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
    return RowAction.withBatches(onRows, batch -> assign(batch, terms, outputs));
  }

  private static boolean assign(RowBatch batch, Term[] terms, Output[] outputs) {
    List<Vector> results = new ArrayList<>();
    for (Term term : terms) {
      Vector result = term.onBatches() == null ? null : term.onBatches().evaluate(batch);
      if (result == null) {
        return false;
      }
      results.add(result);
    }
    for (int i = 0; i < outputs.length; i++) {
      if (!outputs[i].set(batch, results.get(i), null)) {
        return false;
      }
    }
    return true;
  }
}
