package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.batch.NumberVector;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.Map;

/** The arithmetic operators, and {@code +} on text. */
final class Calculation {
  private Calculation() {}

  static Term negative(Term term) {
    return term.asNumber().map(term.type(), number -> Arithmetic.negate((Number) number));
  }

  static Term of(Arithmetic operator, List<Term> operands) {
    Term left = operands.get(0);
    Term right = operands.get(1);
    if (operator == Arithmetic.ADD && (mayBeText(left) || mayBeText(right))) {
      return plus(left, right);
    }
    for (Term operand : operands) {
      if (operand.type() != Type.ANY && !operand.type().isNumber()) {
        throw Mismatch.refusal(operand, "a number", Type.DECIMAL);
      }
    }
    return Term.combining(
            operator.type(left.type(), right.type()),
            left,
            right,
            (a, b) ->
                a instanceof Number x && b instanceof Number y
                    ? operator.apply(x, y)
                    : notNumbers(left, a, right, b))
        .withBatches(
            BatchEvaluator.combining(
                left.onBatches(),
                right.onBatches(),
                (batch, a, b) ->
                    a instanceof NumberVector x && b instanceof NumberVector y
                        ? x.apply(batch, operator, y)
                        : null));
  }

  private static boolean mayBeText(Term term) {
    return term.type() == Type.STRING || term.type() == Type.ANY;
  }

  private static boolean isTypedRowByRow(Term term) {
    return term.type() == Type.ANY
        || term.nested() != null
        || (term.column() != null && term.column().typedByRecord());
  }

  private static Term plus(Term left, Term right) {
    refuseAlmostNumeric(left, right);
    refuseAlmostNumeric(right, left);
    Term leftText = Accepts.TEXT.admit(left);
    Term rightText = Accepts.TEXT.admit(right);
    if (!isTypedRowByRow(left) && !isTypedRowByRow(right)) {
      return Term.combining(
          Type.STRING, leftText, rightText, (a, b) -> join((String) a, (String) b));
    }
    boolean joins = left.type() == Type.STRING || right.type() == Type.STRING;
    return Term.combining(
        joins ? Type.STRING : Type.ANY,
        left,
        right,
        (a, b) -> {
          if (a instanceof Number x && b instanceof Number y) {
            return Arithmetic.ADD.apply(x, y);
          }
          return a instanceof String || b instanceof String
              ? joinUnlessInDoubt(left, a, right, b)
              : notNumbers(left, a, right, b);
        });
  }

  private static void refuseAlmostNumeric(Term term, Term other) {
    if (Mismatch.stray(term) != null && (other.column() != null || other.type() != Type.STRING)) {
      throw term.place()
          .refusal(
              term.describe() + Mismatch.because(term) + ", so + would join and not add",
              Mismatch.fix(term, Type.DECIMAL) + "; to join, use concat(…)");
    }
  }

  private static Object joinUnlessInDoubt(Term left, Object a, Term right, Object b) {
    if (a instanceof List || a instanceof Map) {
      return Mismatch.failure(left, a, "text");
    } else if (b instanceof List || b instanceof Map) {
      return Mismatch.failure(right, b, "text");
    } else if (spellsNumber(a) && spellsNumber(b)) {
      return new Failure(
          Values.quote(a)
              + " + "
              + Values.quote(b)
              + " could add or join; convert the text to a number, or use concat");
    } else if (b instanceof Number && isTypedRowByRow(left) && Dates.read(a) != null) {
      return Failure.of(a, "is a date or time; date_add adds to it, and concat joins");
    }
    return join(Values.text(a), Values.text(b));
  }

  private static boolean spellsNumber(Object value) {
    return value instanceof Number
        || (value instanceof String text && NumberText.PLAIN.parse(Text.strip(text)) != null);
  }

  private static Object join(String left, String right) {
    return left.length() + right.length() > Limits.TEXT_LENGTH ? Characters.TOO_LONG : left + right;
  }

  private static Failure notNumbers(Term left, Object a, Term right, Object b) {
    return a instanceof Number
        ? Mismatch.failure(right, b, "a number")
        : Mismatch.failure(left, a, "a number");
  }
}
