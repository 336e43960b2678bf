package io.refinery.engine.aggregate;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.aggregate.Moments.Figure;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.expression.Term;
import io.refinery.engine.expression.Vocabulary;
import io.refinery.engine.step.Findings;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.OrderKey;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A function over the rows of a group. All of them skip nulls. */
public final class AggregateFunction {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** Every aggregate function, in the order of the reference. */
  public static final List<AggregateFunction> ALL =
      List.of(
          new AggregateFunction(
              "count([x])",
              "The number of rows, or of those where x is not null.",
              "count(x) over [5, null, 5] → 2",
              AggregateFunction::count),
          new AggregateFunction(
              "count_distinct(x)",
              "The exact number of different values. 42, 42.0 and \"42\" are one.",
              "count_distinct(x) over [42, \"42\", null, 7] → 2",
              AggregateFunction::distinct),
          new AggregateFunction(
              "sum(x)",
              "The exact sum, or null where there is no value. One too large for an integer is a decimal.",
              "sum(x) over [0.1, null, 0.2] → 0.3",
              moments(Figure.SUM)),
          new AggregateFunction(
              "mean(x)",
              "The arithmetic mean. It is also called avg.",
              "mean(x) over [1, 2, null] → 1.5",
              moments(Figure.MEAN)),
          new AggregateFunction(
              "min(x)",
              "The value that sort would put first.",
              "min(x) over [10, 9.5, null] → 9.5",
              (call, x) -> extreme(x, false)),
          new AggregateFunction(
              "max(x)",
              "The value that a descending sort would put first.",
              "max(x) over [\"b\", \"a\", null] → \"b\"",
              (call, x) -> extreme(x, true)),
          new AggregateFunction(
              "min_by(x, key, [count])",
              "The x of the row with the least key, even if that x is null. Of rows that tie, the first counts. With a count, it is a list of so many, the least first.",
              "min_by(x, length(x)) over [\"ccc\", null, \"b\", \"a\"] → \"b\"",
              (call, x, ofRows) -> ranking(call, x, call.argument(1, ofRows), false)),
          new AggregateFunction(
              "max_by(x, key, [count])",
              "As min_by, for the greatest key.",
              "max_by(x, abs(x), 2) over [3, -9, null, 5] → [-9,5]",
              (call, x, ofRows) -> ranking(call, x, call.argument(1, ofRows), true)),
          new AggregateFunction(
              "stddev(x)",
              "The standard deviation of a sample: it divides by n − 1, and is null for one value.",
              "stddev(x) over [1, 3, 5] → 2.0",
              moments(Figure.STDDEV)),
          new AggregateFunction(
              "stddev_population(x)",
              "The standard deviation of a whole population: it divides by n.",
              "stddev_population(x) over [1, 4] → 1.5",
              moments(Figure.STDDEV_POPULATION)),
          new AggregateFunction(
              "variance(x)",
              "The variance of a sample: it divides by n − 1, and is null for one value.",
              "variance(x) over [1, 3, 5] → 4",
              moments(Figure.VARIANCE)),
          new AggregateFunction(
              "variance_population(x)",
              "The variance of a whole population: it divides by n.",
              "variance_population(x) over [1, 4] → 2.25",
              moments(Figure.VARIANCE_POPULATION)),
          new AggregateFunction(
              "median(x)",
              "The middle number, or the mean of the two in the middle.",
              "median(x) over [10, 1, 3, 2] → 2.5",
              (call, x) -> percentile(x, HALF)),
          new AggregateFunction(
              "percentile(x, share)",
              "The number below which this share of the values lie, from 0 to 1. It interpolates linearly between the two nearest.",
              "percentile(x, 0.9) over [0, 10, 20] → 18",
              (call, x) -> percentile(x, share(call))),
          new AggregateFunction(
              "first(x)",
              "The first value in the order of the rows.",
              "first(x) over [null, 7, 3] → 7",
              (call, x) -> pick(x, (value, place) -> OrderKey.of(place))),
          new AggregateFunction(
              "last(x)",
              "The last value in the order of the rows.",
              "last(x) over [7, 3, null] → 3",
              (call, x) -> pick(x, (value, place) -> OrderKey.of(-place))),
          new AggregateFunction(
              "list(x)",
              "The values in the order of the rows.",
              "list(x) over [7, null, 3, 7] → [7,3,7]",
              AggregateFunction::list));

  private final String signature;
  private final String help;
  private final String example;
  private final Definition measure;

  /** Makes the measure of a call. The vocabulary is for further arguments that read the row. */
  private interface Definition {
    Measure apply(Call call, Term x, Vocabulary ofRows);
  }

  private AggregateFunction(
      String signature, String help, String example, BiFunction<Call, Term, Measure> measure) {
    this(signature, help, example, (call, x, ofRows) -> measure.apply(call, x));
  }

  private AggregateFunction(String signature, String help, String example, Definition measure) {
    this.signature = signature;
    this.help = help;
    this.example = example;
    this.measure = measure;
  }

  /** All of them, for completion. */
  public static List<ExpressionEditor.Offer> offers() {
    return ALL.stream()
        .map(each -> new ExpressionEditor.Offer(each.name(), each.signature, each.help))
        .toList();
  }

  public String name() {
    return signature.substring(0, signature.indexOf('('));
  }

  public String signature() {
    return signature;
  }

  public String help() {
    return help;
  }

  /** Each is a call, " over ", the values of x as JSON, " → " and the result. They run as tests. */
  public List<String> examples() {
    return List.of(example);
  }

  static @Nullable AggregateFunction find(String name) {
    String usual = name.equals("avg") ? "mean" : name;
    return ALL.stream().filter(function -> function.name().equals(usual)).findFirst().orElse(null);
  }

  Measure measure(Call call, Vocabulary ofRows) {
    int most = signature.split(",", -1).length;
    int least = signature.contains("[") ? most - 1 : most;
    int given = call.argumentCount();
    if (given > most || given < least) {
      throw call.place()
          .refusal(
              name() + " is given too " + (given < most ? "few" : "many") + " arguments",
              "write " + signature);
    }
    return measure.apply(call, given == 0 ? Term.constant(true) : call.argument(0, ofRows), ofRows);
  }

  private static Measure count(Call call, Term x) {
    return new Measure(x, Type.INTEGER, () -> new Counter((count, kept) -> count), null);
  }

  private static Measure distinct(Call call, Term x) {
    if (x.column() != null) {
      Findings.requireKey(x.column(), x.place().span());
    }
    return new Measure(
        x.map(Type.BYTES, value -> new Bytes(Keys.of(List.of(Keys.composed(value)), false))),
        Type.INTEGER,
        () -> new Counter((count, kept) -> KeptValues.distinct(kept)),
        Measure.DISTINCT);
  }

  private static Measure list(Call call, Term x) {
    return new Measure(
        x, Type.LIST, () -> new Counter(KeptValues::list), (value, place) -> OrderKey.of(place));
  }

  private static BiFunction<Call, Term, Measure> moments(Figure figure) {
    return (call, x) ->
        new Measure(finite(x), figure.type(x.type()), () -> new Moments(figure), null);
  }

  private static Measure percentile(Term x, BigDecimal share) {
    return new Measure(
        finite(x),
        x.type().or(Type.DECIMAL),
        () -> new Counter((count, kept) -> KeptValues.percentile(share, count, kept)),
        (value, place) -> OrderKey.ofValue(value));
  }

  private static BigDecimal share(Call call) {
    Term given = call.argument(1);
    if (given.constantValue() instanceof Number share
        && share.doubleValue() >= 0
        && share.doubleValue() <= 1) {
      return Numbers.exact(share).min(BigDecimal.ONE).max(BigDecimal.ZERO);
    }
    throw given
        .place()
        .refusal("a percentile's share is a fixed number from 0 to 1", "write the 95th as 0.95");
  }

  private static Measure extreme(Term x, boolean descending) {
    Extreme order = orderOf(x, descending);
    return new Measure(order.admit(x), x.type(), () -> new Pick(order), null);
  }

  private static Extreme orderOf(Term x, boolean descending) {
    return new Extreme(Findings.orderOfExtremes(x.column(), x.place().span()), descending);
  }

  private static Measure ranking(Call call, Term x, Term key, boolean descending) {
    Extreme order = orderOf(key, descending);
    Term admitted = order.admit(key);
    Term pair =
        Term.of(
            Type.LIST,
            row -> {
              Object its = admitted.evaluate(row);
              if (its == null || its instanceof Failure) {
                return its;
              }
              Object value = x.evaluate(row);
              return value instanceof Failure ? value : Arrays.asList(its, value);
            });
    Integer count = call.argumentCount() == 2 ? null : fixedCount(call.argument(2));
    return new Measure(
        pair, count == null ? x.type() : Type.LIST, () -> new Ranking(order, count), null);
  }

  private static int fixedCount(Term given) {
    if (given.constantValue() instanceof Long count && count >= 1 && count <= Limits.LIST_ITEMS) {
      return count.intValue();
    }
    throw given
        .place()
        .refusal(
            "the count is a fixed whole number from 1 to " + Limits.LIST_ITEMS,
            "write the best three as 3");
  }

  /** Refuses a function that remembers too little for a row to be taken out of it again. */
  public static void requireRetractable(Call call, String rowsThatLeave) {
    if (call.name().equals("min_by") || call.name().equals("max_by")) {
      throw call.place()
          .refusal(
              call.name() + " cannot take back " + rowsThatLeave,
              "use min or max of a list that starts with the key, as in max([price, bidder])[1]");
    }
  }

  private static Measure pick(Term x, Measure.Sorting sorting) {
    return new Measure(x, x.type(), () -> new Pick(sorting), null);
  }

  private static Term finite(Term x) {
    return x.asNumber().map(x.type(), value -> Moments.finite((Number) value));
  }
}
