package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Sweep.Course;
import io.refinery.engine.dplyr.Sweep.Rule;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Order;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Functions that give each row a value which depends on the other rows of its group. */
final class WindowFunctions {
  private WindowFunctions() {}

  /** Where a value stands among those of its group that are not NA. */
  private static final class Standing {
    long count;
    long position;
    long rank;
    long denseRank;
    @Nullable Object last;
  }

  static List<Builtin> all() {
    return List.of(
        window(
            "row_number(x = NULL)",
            "The row's number, or its rank by x with ties in row order.",
            WindowFunctions::rowNumber),
        window(
            "min_rank(x)",
            "The rank, with gaps after ties.",
            call -> ranking(call, Type.INTEGER, false, at -> at.rank)),
        window(
            "dense_rank(x)",
            "The rank, without gaps.",
            call -> ranking(call, Type.INTEGER, false, at -> at.denseRank)),
        window(
            "percent_rank(x)",
            "The rank, scaled from 0 to 1.",
            call ->
                ranking(call, Type.DOUBLE, false, at -> (at.rank - 1) / (double) (at.count - 1))),
        window(
            "cume_dist(x)",
            "The share of the values that are not greater.",
            call ->
                ranking(
                    call, Type.DOUBLE, true, at -> (at.count - at.rank + 1) / (double) at.count)),
        window(
            "ntile(x, n)",
            "Which of n buckets of about equal size the value is in.",
            WindowFunctions::ntile),
        window(
            "lag(x, n = 1, default = NA)",
            "The value n rows earlier.",
            call -> shift(call, Course.FORWARDS)),
        window(
            "lead(x, n = 1, default = NA)",
            "The value n rows later.",
            call -> shift(call, Course.BACKWARDS)),
        window(
            "cumsum(x)",
            "The sum so far. It is NA from the first NA on.",
            call -> total(call, false)),
        window("cummean(x)", "The mean so far.", call -> total(call, true)),
        window("cummin(x)", "The least value so far.", call -> extreme(call, -1)),
        window("cummax(x)", "The greatest value so far.", call -> extreme(call, 1)),
        window("cumany(x)", "Whether some value so far is true.", call -> quantifier(call, true)),
        window(
            "cumall(x)", "Whether every value so far is true.", call -> quantifier(call, false)));
  }

  private static Builtin window(String signature, String help, Function<Call, Rule> rule) {
    return new Builtin(
        signature, help, call -> call.translator().window(call, () -> rule.apply(call)));
  }

  private static Rule rowNumber(Call call) {
    return call.has("x")
        ? ranking(call, Type.INTEGER, false, at -> at.position)
        : running(
            call.translator().rows(),
            Type.INTEGER,
            Measure.Missing.COUNTS,
            Folds.counting((count, kept) -> count));
  }

  private static Rule ranking(
      Call call, Type type, boolean reversed, Function<Standing, Object> result) {
    Ordering.Key key = Ordering.Key.of(call.get("x"), call.translator()).sortable();
    return new Rule(
        key.term(),
        type,
        key.descending() == reversed ? Course.ASCENDING : Course.DESCENDING,
        count -> {
          Standing at = new Standing();
          at.count = count;
          return (value, row) -> {
            if (value == null) {
              return null;
            }
            at.position++;
            if (at.last == null || Order.compare(at.last, value) != 0) {
              at.rank = at.position;
              at.denseRank++;
            }
            at.last = value;
            return result.apply(at);
          };
        });
  }

  /** The buckets that are one larger come first. */
  private static Rule ntile(Call call) {
    long buckets = call.whole("n", 1, Integer.MAX_VALUE);
    return ranking(
        call,
        Type.INTEGER,
        false,
        at -> {
          long size = at.count / buckets;
          long larger = at.count % buckets;
          long before = at.position - 1;
          return 1
              + (before < larger * (size + 1) ? before / (size + 1) : (before - larger) / size);
        });
  }

  private static Rule shift(Call call, Course course) {
    long offset = call.whole("n", 0, Limits.ROW_OFFSET);
    Term x = call.term("x");
    Translator.Sized fallback = call.translator().sized(() -> call.term("default"));
    if (fallback.perRow()) {
      throw call.get("default")
          .refusal("default takes one value, and this has one for each row", "write first(x)");
    }
    List<Term> alike = ChoiceFunctions.unify(List.of(x, fallback.term()), false);
    return new Rule(
        alike.get(0),
        alike.get(0).type(),
        course,
        count -> {
          Deque<Optional<Object>> waiting = new ArrayDeque<>();
          return (value, row) -> {
            waiting.add(Optional.ofNullable(value));
            return waiting.size() > offset
                ? waiting.remove().orElse(null)
                : alike.get(1).evaluate(row);
          };
        });
  }

  private static Rule total(Call call, boolean isMean) {
    Term x = call.number("x");
    return running(
        x,
        isMean ? Type.DOUBLE : x.type(),
        Measure.Missing.SPOILS,
        () -> new Folds.Total(x.type(), isMean));
  }

  private static Rule extreme(Call call, int sign) {
    Term x = call.number("x");
    return running(
        x,
        x.type(),
        Measure.Missing.SPOILS,
        Folds.reducing(null, (best, next) -> SummaryFunctions.further(best, next, sign)));
  }

  private static Rule quantifier(Call call, boolean deciding) {
    return running(
        call.logical("x"),
        Type.BOOLEAN,
        Measure.Missing.COUNTS,
        Folds.reducing(null, (soFar, next) -> SummaryFunctions.decide(soFar, next, deciding)));
  }

  /** A summary of the rows so far. */
  private static Rule running(
      Term x, Type type, Measure.Missing missing, Supplier<Measure.Fold> folds) {
    Measure measure = new Measure(x, type, missing, Measure.Keeping.NOTHING, folds);
    return new Rule(
        x,
        type,
        Course.FORWARDS,
        count -> {
          Measure.Fold fold = measure.begin();
          return (value, row) -> {
            fold.add(value);
            return fold.result(Collections.emptyIterator());
          };
        });
  }
}
