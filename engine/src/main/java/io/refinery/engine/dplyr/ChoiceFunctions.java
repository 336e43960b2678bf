package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Branches;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests of a value, and choices among values. */
final class ChoiceFunctions {
  private ChoiceFunctions() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "ifelse(test, yes, no)",
            "One of two values, or NA where the test is NA.",
            ChoiceFunctions::ifelse),
        new Builtin(
            "if_else(condition, true, false, missing = NA)",
            "One of two values of the same kind.",
            call ->
                choice(
                    call.logical("condition"),
                    List.of(call.term("true"), call.term("false"), call.term("missing")),
                    false)),
        new Builtin(
            "case_when(..., .default = NA)",
            "The value after the first true condition ~ value.",
            ChoiceFunctions::caseWhen),
        new Builtin("coalesce(...)", "The first value that is not NA.", ChoiceFunctions::coalesce),
        new Builtin("na_if(x, y)", "NA where x equals y, and otherwise x.", ChoiceFunctions::naIf),
        new Builtin(
            "between(x, left, right)",
            "Whether x lies between two values, both included.",
            ChoiceFunctions::between),
        new Builtin(
            "is.na(x)",
            "Whether x is NA or NaN.",
            call -> test(call.term("x"), Coercion::isMissing)),
        new Builtin(
            "is.nan(x)",
            "Whether x is NaN.",
            call -> test(call.term("x"), x -> x != null && Coercion.isMissing(x))),
        new Builtin(
            "is.finite(x)",
            "Whether x is a number other than NA, NaN and Inf.",
            call -> test(call.number("x"), x -> x != null && Double.isFinite(Coercion.real(x)))),
        new Builtin(
            "is.infinite(x)",
            "Whether x is Inf or -Inf.",
            call -> test(call.number("x"), x -> x != null && Double.isInfinite(Coercion.real(x)))),
        new Builtin(
            "xor(x, y)",
            "Whether exactly one of the two is true.",
            call ->
                Term.combining(
                    Type.BOOLEAN, call.logical("x"), call.logical("y"), (x, y) -> !x.equals(y))),
        new Builtin(
            "pmin(..., na.rm = FALSE)",
            "The least of several values in a row.",
            call -> extreme(call, -1)),
        new Builtin(
            "pmax(..., na.rm = FALSE)",
            "The greatest of several values in a row.",
            call -> extreme(call, 1)));
  }

  /** A test that has an answer for NA too. */
  static Term test(Term term, Predicate<@Nullable Object> test) {
    return Term.derived(
        Type.BOOLEAN,
        List.of(term),
        row -> {
          Object value = term.evaluate(row);
          return value instanceof Failure ? value : test.test(value);
        });
  }

  /** The branches are for true, false and NA. */
  static Term choice(Term condition, List<Term> branches, boolean mixesText) {
    List<Term> alike = unify(branches, mixesText);
    return Term.derived(
        alike.get(0).type(),
        Stream.concat(Stream.of(condition), alike.stream()).toList(),
        row -> {
          Object truth = condition.evaluate(row);
          return truth instanceof Failure
              ? truth
              : alike.get(truth == null ? 2 : (boolean) truth ? 0 : 1).evaluate(row);
        });
  }

  /**
   * The terms in the one type that holds them all. Only base R turns numbers into text for that.
   */
  static List<Term> unify(List<Term> terms, boolean mixesText) {
    Type common = null;
    for (Term term : terms) {
      if (!term.isConstant() || term.type() != Type.ANY) {
        common = common == null ? term.type() : wider(common, term, mixesText);
      }
    }
    Type type = common == null ? Type.ANY : common;
    return terms.stream().map(term -> term.type() == type ? term : widened(term, type)).toList();
  }

  private static Type wider(Type known, Term term, boolean mixesText) {
    Type own = term.type();
    if (known == own || known == Type.ANY || own == Type.ANY) {
      return known.or(own);
    } else if ((known.isNumber() || known == Type.BOOLEAN)
        && (own.isNumber() || own == Type.BOOLEAN)) {
      return Coercion.numeric(known).or(Coercion.numeric(own));
    } else if (mixesText && (known == Type.STRING || own == Type.STRING)) {
      return Type.STRING;
    }
    throw term.place()
        .refusal(
            Translator.describe(term) + ", but a value before it is " + Values.describe(known),
            "give them one type, as with as.character()");
  }

  private static Term widened(Term term, Type type) {
    return term.map(
        type,
        value ->
            switch (type) {
              case STRING -> Coercion.pasted(value);
              case INTEGER -> Coercion.number(value);
              case DOUBLE ->
                  Coercion.number(value) instanceof Number number
                      ? (Object) number.doubleValue()
                      : value;
              default -> value;
            });
  }

  private static Term ifelse(Call call) {
    Translator translator = call.translator();
    Translator.Sized test = translator.sized(() -> call.logical("test"));
    List<Term> branches = new ArrayList<>();
    for (String name : List.of("yes", "no")) {
      Translator.Sized branch = translator.sized(() -> call.term(name));
      if (branch.perRow() && !test.perRow()) {
        throw call.refusal(
            "the test is one value, so ifelse() would give every row the first row's result",
            "write if (test) yes else no");
      } else if (Order.alike(branch.term().type(), Type.DATE)) {
        throw call.refusal("ifelse() turns dates into numbers", "use if_else()");
      }
      branches.add(branch.term());
    }
    branches.add(Term.constant(null));
    return choice(test.term(), branches, true);
  }

  private static Term caseWhen(Call call) {
    List<Term> conditions = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    for (Syntax each : call.restOfAtLeastOne()) {
      if (!each.calls("~", 2)) {
        throw each.refusal("a case is written condition ~ value", "the last may be TRUE ~ value");
      }
      conditions.add(call.translator().logical(each.operand(0)));
      values.add(call.translator().term(each.operand(1)));
    }
    values.add(call.term(".default"));
    List<Term> alike = unify(values, false);
    return Term.derived(
        alike.get(0).type(),
        Stream.concat(conditions.stream(), alike.stream()).toList(),
        Branches.firstTrue(conditions, alike));
  }

  private static Term coalesce(Call call) {
    List<Term> terms =
        unify(call.restOfAtLeastOne().stream().map(call.translator()::term).toList(), false);
    return Term.derived(
        terms.get(0).type(),
        terms,
        row -> {
          Object value = null;
          for (int i = 0; i < terms.size() && Coercion.isMissing(value); i++) {
            value = terms.get(i).evaluate(row);
          }
          return value;
        });
  }

  private static Term naIf(Call call) {
    Term x = call.term("x");
    Term y = call.term("y");
    return Term.derived(
        x.type(),
        List.of(x, y),
        row -> {
          Object value = x.evaluate(row);
          Object marker = y.evaluate(row);
          if (value == null
              || marker == null
              || value instanceof Failure
              || marker instanceof Failure) {
            return marker instanceof Failure ? marker : value;
          }
          return Coercion.compare(value, marker) instanceof Integer order && order == 0
              ? null
              : value;
        });
  }

  /** Both comparisons read one evaluation of x, so that nesting does not double the work. */
  private static Term between(Call call) {
    Term x = call.term("x");
    if (x.type() == Type.STRING) {
      throw x.place()
          .refusal(
              Translator.describe(x) + ", but between() takes numbers or dates",
              "convert it with as.numeric()");
    }
    List<Term> all = List.of(x, call.term("left"), call.term("right"));
    return NumberFunctions.ofAll(
        Type.BOOLEAN,
        all,
        values -> {
          Object low = Coercion.compare(values[0], values[1]);
          Object high = Coercion.compare(values[0], values[2]);
          return low instanceof Integer a
              ? high instanceof Integer b ? (Object) (a >= 0 && b <= 0) : high
              : low;
        });
  }

  private static Term extreme(Call call, int sign) {
    List<Term> terms =
        unify(call.restOfAtLeastOne().stream().map(call.translator()::term).toList(), true);
    boolean skips = call.flag("na.rm");
    return Term.derived(
        terms.get(0).type(),
        terms,
        row -> {
          Object best = null;
          for (Term term : terms) {
            Object value = term.evaluate(row);
            if (value instanceof Failure || (Coercion.isMissing(value) && !skips)) {
              return value;
            } else if (value != null && !Coercion.isMissing(value)) {
              Object order = best == null ? (Object) sign : Coercion.compare(value, best);
              if (!(order instanceof Integer known)) {
                return order;
              }
              best = Integer.signum(known) == sign ? value : best;
            }
          }
          return best;
        });
  }
}
