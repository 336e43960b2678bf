package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Measure.Fold;
import io.refinery.engine.dplyr.Measure.Keeping;
import io.refinery.engine.dplyr.Measure.Missing;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.OrderKey;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Functions that give one value for a group. Without {@code na.rm}, one NA makes that NA. */
final class SummaryFunctions {
  private static final String ONE = "(x, ..., na.rm = FALSE)";

  private SummaryFunctions() {}

  static List<Builtin> all() {
    return List.of(
        summary("n()", "The number of rows.", call -> count(call.translator().rows())),
        summary("length(x)", "The number of values, NA too.", call -> count(call.term("x"))),
        summary(
            "n_distinct(..., na.rm = FALSE)",
            "The number of different values. NA is one.",
            SummaryFunctions::distinct),
        summary("sum" + ONE, "The sum.", call -> total(call, false)),
        summary("mean" + ONE, "The arithmetic mean.", call -> total(call, true)),
        summary(
            "min" + ONE, "The least value, or Inf where there is none.", call -> extreme(call, -1)),
        summary(
            "max" + ONE,
            "The greatest value, or -Inf where there is none.",
            call -> extreme(call, 1)),
        summary(
            "sd(x, na.rm = FALSE)",
            "The standard deviation of a sample.",
            call -> variance(call, Math::sqrt)),
        summary("var" + ONE, "The variance of a sample.", call -> variance(call, x -> x)),
        summary(
            "median(x, na.rm = FALSE)",
            "The middle value.",
            call -> quantiles(call, at -> at[0], 0.5)),
        summary(
            "quantile(x, probs, na.rm = FALSE)",
            "The value below which one share of the values lie.",
            call -> quantiles(call, at -> at[0], call.real("probs", 0, 1))),
        summary(
            "IQR(x, na.rm = FALSE)",
            "The distance between the quartiles.",
            call -> quantiles(call, at -> at[1] - at[0], 0.25, 0.75)),
        summary("any" + ONE, "Whether some value is true.", call -> quantifier(call, true)),
        summary("all" + ONE, "Whether every value is true.", call -> quantifier(call, false)),
        summary(
            "first(x)",
            "The first value, even if it is NA.",
            call -> pick(call, (earlier, later) -> earlier)),
        summary(
            "last(x)",
            "The last value, even if it is NA.",
            call -> pick(call, (earlier, later) -> later)),
        summary(
            "nth(x, n)",
            "The value at a position, from the end if that is negative.",
            SummaryFunctions::nth));
  }

  private static Builtin summary(String signature, String help, Function<Call, Measure> measure) {
    return new Builtin(
        signature, help, call -> call.translator().summary(call, () -> measure.apply(call)));
  }

  private static Measure folding(Call call, Term x, Type type, Supplier<Fold> folds) {
    return new Measure(x, type, missing(call), Keeping.NOTHING, folds);
  }

  private static Missing missing(Call call) {
    return call.flag("na.rm") ? Missing.SKIPPED : Missing.SPOILS;
  }

  private static Measure count(Term x) {
    return new Measure(
        x, Type.INTEGER, Missing.COUNTS, Keeping.NOTHING, Folds.counting((count, kept) -> count));
  }

  private static Measure distinct(Call call) {
    List<Term> terms = call.restOfAtLeastOne().stream().map(call.translator()::term).toList();
    boolean skips = call.flag("na.rm");
    Term key =
        Term.derived(
            Type.BYTES,
            terms,
            row -> {
              ByteSink bytes = new ByteSink(24);
              for (Term term : terms) {
                Object value = term.evaluate(row);
                if (value instanceof Failure || (skips && Coercion.isMissing(value))) {
                  return value instanceof Failure ? value : null;
                }
                OrderKey.write(value, false, bytes);
              }
              return new Bytes(bytes.toArray());
            });
    return new Measure(
        key,
        Type.INTEGER,
        Missing.SKIPPED,
        Keeping.BY_VALUE,
        Folds.counting((count, kept) -> Folds.distinct(kept)));
  }

  private static Measure total(Call call, boolean isMean) {
    Term x = call.number("x");
    return folding(
        call, x, isMean ? Type.DOUBLE : x.type(), () -> new Folds.Total(x.type(), isMean));
  }

  private static Measure variance(Call call, DoubleUnaryOperator finish) {
    Term x = call.number("x").map(Type.DOUBLE, value -> Coercion.isMissing(value) ? null : value);
    return folding(call, x, Type.DOUBLE, () -> new Folds.Variance(finish));
  }

  private static Measure extreme(Call call, int sign) {
    Term given = call.term("x");
    boolean numeric = given.type().isNumber() || given.type() == Type.BOOLEAN;
    Term x = numeric ? Translator.number(given) : given;
    Object ofNothing =
        numeric || given.type() == Type.ANY ? -sign * Double.POSITIVE_INFINITY : null;
    return folding(
        call, x, x.type(), Folds.reducing(ofNothing, (best, next) -> further(best, next, sign)));
  }

  /** The one of two values that lies further in a direction. */
  static @Nullable Object further(@Nullable Object best, @Nullable Object next, int sign) {
    return best != null && next != null && Integer.signum(Order.compare(next, best)) == sign
        ? next
        : best;
  }

  private static Measure quantiles(Call call, ToDoubleFunction<double[]> finish, double... shares) {
    return new Measure(
        call.number("x"),
        Type.DOUBLE,
        missing(call),
        Keeping.BY_VALUE,
        Folds.counting(
            (count, kept) ->
                count == 0 ? null : finish.applyAsDouble(Folds.quantiles(count, kept, shares))));
  }

  private static Measure quantifier(Call call, boolean deciding) {
    return new Measure(
        call.logical("x"),
        Type.BOOLEAN,
        call.flag("na.rm") ? Missing.SKIPPED : Missing.COUNTS,
        Keeping.NOTHING,
        Folds.reducing(!deciding, (soFar, next) -> decide(soFar, next, deciding)));
  }

  /** The or, or the and, of two truths that may be NA. */
  static @Nullable Object decide(@Nullable Object soFar, @Nullable Object next, boolean deciding) {
    if (Objects.equals(soFar, deciding) || Objects.equals(next, deciding)) {
      return deciding;
    }
    return soFar == null ? null : next;
  }

  private static Measure pick(Call call, BinaryOperator<@Nullable Object> choice) {
    Term x = call.term("x");
    return new Measure(x, x.type(), Missing.COUNTS, Keeping.NOTHING, Folds.reducing(null, choice));
  }

  private static Measure nth(Call call) {
    Term x = call.term("x");
    long n = call.whole("n", Integer.MIN_VALUE, Integer.MAX_VALUE);
    // A kept value cannot be null, so each travels in a list of its own.
    Term boxed =
        Term.derived(
            Type.LIST,
            List.of(x),
            row -> {
              Object value = x.evaluate(row);
              return value instanceof Failure ? value : Collections.singletonList(value);
            });
    return new Measure(
        boxed,
        x.type(),
        Missing.COUNTS,
        Keeping.BY_ROW,
        Folds.counting(
            (count, kept) -> {
              long place = n < 0 ? count + n + 1 : n;
              for (long read = 1; kept.hasNext(); read++) {
                Object value = ((List<?>) kept.next()).get(0);
                if (read == place) {
                  return value;
                }
              }
              return null;
            }));
  }
}
