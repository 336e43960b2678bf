package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.batch.BooleanVector;
import io.refinery.engine.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operators that give true, false or null. */
public final class Conditions {
  /**
   * With more, a row alone is quicker, as it stops at the first that decides or looks its value up.
   */
  private static final int MOST_OPERANDS_ON_BATCHES = 16;

  private Conditions() {}

  static Term comparison(Relation relation, List<Term> operands) {
    Term left = operands.get(0);
    Term right = operands.get(1);
    Comparison comparison =
        relation.orders() ? Comparison.ordering(left, right) : Comparison.equality(left, right);
    Evaluator first = left.evaluator();
    Evaluator second = right.evaluator();
    return Term.derived(
            Type.BOOLEAN,
            operands,
            row -> holds(relation, comparison.compare(first.evaluate(row), second.evaluate(row))))
        .withBatches(comparison.onBatches(relation));
  }

  static Term not(Term operand) {
    BatchEvaluator given = operand.onBatches();
    return operand
        .asCondition()
        .map(Type.BOOLEAN, truth -> !(boolean) truth)
        .withBatches(
            given == null
                ? null
                : batch ->
                    given.evaluate(batch) instanceof BooleanVector truths ? truths.not() : null);
  }

  /** And, which false decides, or or, which true decides. What follows that is not worked out. */
  public static Term until(boolean deciding, List<Term> operands) {
    Evaluator[] conditions =
        operands.stream().map(each -> each.asCondition().evaluator()).toArray(Evaluator[]::new);
    return Term.derived(
            Type.BOOLEAN,
            operands,
            row -> {
              boolean unknown = false;
              for (Evaluator condition : conditions) {
                Object truth = condition.evaluate(row);
                if (truth == null) {
                  unknown = true;
                } else if (!(truth instanceof Boolean known) || known == deciding) {
                  return truth;
                }
              }
              return unknown ? null : (Object) !deciding;
            })
        .withBatches(untilOnBatches(deciding, operands.stream().map(Term::onBatches).toList()));
  }

  /**
   * It works out every operand for every row. A row that one of them fails on is only set aside.
   */
  private static @Nullable BatchEvaluator untilOnBatches(
      boolean deciding, List<@Nullable BatchEvaluator> operands) {
    if (operands.isEmpty() || operands.size() > MOST_OPERANDS_ON_BATCHES) {
      return null;
    }
    BatchEvaluator all = batch -> Vector.of(!deciding, batch);
    for (BatchEvaluator operand : operands) {
      all =
          BatchEvaluator.combining(
              all,
              operand,
              (batch, a, b) ->
                  a instanceof BooleanVector x && b instanceof BooleanVector y
                      ? x.until(deciding, y)
                      : null);
    }
    return all;
  }

  static Term between(List<Term> operands) {
    Term subject = operands.get(0);
    Term low = operands.get(1);
    Term high = operands.get(2);
    Comparison withLow = Comparison.ordering(subject, low);
    Comparison withHigh = Comparison.ordering(subject, high);
    return Term.derived(
            Type.BOOLEAN,
            operands,
            row -> {
              Object value = subject.evaluate(row);
              Object above = holds(Relation.AT_LEAST, withLow.compare(value, low.evaluate(row)));
              if (above != null && !above.equals(true)) {
                return above;
              }
              Object below = holds(Relation.AT_MOST, withHigh.compare(value, high.evaluate(row)));
              return Objects.equals(below, true) ? above : below;
            })
        .withBatches(
            untilOnBatches(
                false,
                Arrays.asList(
                    withLow.onBatches(Relation.AT_LEAST), withHigh.onBatches(Relation.AT_MOST))));
  }

  static Term in(List<Term> operands) {
    Term subject = operands.get(0);
    Choices choices = new Choices(subject, operands.subList(1, operands.size()));
    return Term.derived(
            Type.BOOLEAN,
            operands,
            row -> {
              Object found = choices.find(subject.evaluate(row), row);
              return found instanceof Integer index ? (Object) (index != Choices.NONE) : found;
            })
        .withBatches(untilOnBatches(true, choices.onBatches()));
  }

  private static @Nullable Object holds(Relation relation, @Nullable Object order) {
    return order instanceof Integer known ? (Object) relation.holds(known) : order;
  }
}
