package io.refinery.engine.expression;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Findings;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** What to say of a term or a value that is not of the type that its place needs. */
final class Mismatch {
  private Mismatch() {}

  static Refusal refusal(Term term, String wanted, Type convertTo) {
    return term.place()
        .refusal(
            term.describe() + because(term) + ", but " + wanted + " is needed",
            fix(term, convertTo));
  }

  static Failure failure(Term term, Object value, String wanted) {
    String column = term.column() == null ? "" : " in " + term.column().name();
    String type = Values.describe(Values.typeOf(value));
    return new Failure(Values.quote(value) + column + " is " + type + ", not " + wanted);
  }

  /** Names the value that keeps a column of numbers text, if there is one. */
  static String because(Term term) {
    String stray = stray(term);
    return stray == null ? "" : ", because of values such as " + Values.quote(stray);
  }

  static @Nullable String stray(Term term) {
    return term.column() == null ? null : term.column().stray();
  }

  static @Nullable String fix(Term term, Type wanted) {
    boolean temporal = Order.alike(term.type(), Type.DATE) || term.type() == Type.TIME;
    if (wanted.isNumber() && temporal) {
      return "date_add and date_diff calculate with dates and times";
    } else if (term.type() == Type.LIST && wanted != Type.OBJECT) {
      return "any(…), all(…), map(…) and the list_ functions go through its items, as in any(list, i -> i > 0)"
          + (wanted == Type.STRING ? "; to_json(…) gives it as text" : "");
    } else if (wanted == Type.BOOLEAN) {
      return "compare it with something, as in x > 0 or x is not null, or use to_boolean(…)";
    } else if (wanted == Type.STRING) {
      return "to_json(…) gives any value as text";
    } else if (term.type().isNumber() && Order.alike(wanted, Type.DATE)) {
      return "convert it with a format such as epoch_seconds; for a spreadsheet's days, use date_add('1899-12-30', x, 'day')";
    } else if (term.type() != Type.STRING || wanted == Type.ANY) {
      return null;
    } else if (term.column() != null) {
      return Findings.conversion(term.column(), wanted, "convert it first: %s");
    }
    return switch (wanted) {
      case LIST, OBJECT -> "parse_json(…) reads text as a list or an object";
      case DATE, TIME, TIMESTAMP -> "write it like '2026-01-31', '09:30' or '2026-01-31T09:30:00Z'";
      default ->
          term.isConstant()
              ? "a number takes no quotes, and a column's name takes backticks"
              : "convert it with to_" + wanted + "(…)";
    };
  }
}
