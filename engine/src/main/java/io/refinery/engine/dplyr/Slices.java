package io.refinery.engine.dplyr;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The verbs that pick rows by their place in a group. The groups come out in order. */
final class Slices {
  static final String ON_TOPIC =
      "run it on a file; on a topic, use filter(), or the sample step with a share";
  private static final String SIZE = "..., n = 1, prop = NULL";
  private static final long SEED = 1;

  /**
   * Where a row stands in its group.
   *
   * @param rank the position of the first row that ties with it
   */
  private record Standing(long position, long rank, long count, boolean isMissing) {}

  private Slices() {}

  static List<Verb> all() {
    return List.of(
        new Verb(
            "slice(...)",
            "Keeps the rows at these ascending positions in each group.",
            "slice(${from}:${to})",
            Slices::positions),
        new Verb(
            "slice_head(" + SIZE + ")",
            "Keeps the first rows of each group.",
            "slice_head(n = ${n})",
            Slices::head),
        new Verb(
            "slice_tail(" + SIZE + ")",
            "Keeps the last rows of each group.",
            "slice_tail(n = ${n})",
            call -> {
              LongUnaryOperator size = size(call);
              slice(
                  call,
                  null,
                  false,
                  at -> Outcome.keepIf(at.position > at.count - size.applyAsLong(at.count)));
            }),
        new Verb(
            "slice_max(order_by, " + SIZE + ", with_ties = TRUE)",
            "Keeps the rows with the greatest values in each group.",
            "slice_max(${column}, n = ${n})",
            call -> extremes(call, true)),
        new Verb(
            "slice_min(order_by, " + SIZE + ", with_ties = TRUE)",
            "Keeps the rows with the least values in each group.",
            "slice_min(${column}, n = ${n})",
            call -> extremes(call, false)),
        new Verb(
            "slice_sample(" + SIZE + ")",
            "Keeps random rows of each group.",
            "slice_sample(n = ${n})",
            call -> sample(call, size(call))),
        new Verb(
            "sample_n(size)",
            "Keeps so many random rows of each group.",
            "sample_n(${size})",
            call -> {
              long size = call.whole("size", 0, Integer.MAX_VALUE);
              slice(
                  call,
                  null,
                  true,
                  at ->
                      size > at.count
                          ? new Outcome.Rejected(
                              null,
                              "sample_n() is to take "
                                  + size
                                  + " of "
                                  + at.count
                                  + " rows; slice_sample() would keep them all")
                          : Outcome.keepIf(at.position <= size));
            }),
        new Verb(
            "sample_frac(size = 1)",
            "Keeps a random share of each group's rows.",
            "sample_frac(${share})",
            call -> {
              double share = call.real("size", 0, 1);
              sample(call, count -> (long) Math.rint(share * (double) count));
            }));
  }

  /** How many rows are wanted of a group of some size. A negative n leaves so many out. */
  private static LongUnaryOperator size(Call call) {
    if (call.has("prop")) {
      if (call.has("n")) {
        throw call.refusal("n does not go with prop", "remove one of them");
      }
      double share = call.real("prop", 0, 1);
      return count -> (long) (share * (double) count);
    }
    long n = call.whole("n", -Integer.MAX_VALUE, Integer.MAX_VALUE);
    return count -> n < 0 ? count + n : n;
  }

  private static void head(Call call) {
    LongUnaryOperator size = size(call);
    Table table = call.table();
    if (table.groups().isEmpty() && !call.has("prop") && size.applyAsLong(0) >= 0) {
      table.requireEnd(call, ON_TOPIC);
      table.pass(new FirstRows(RowKey.by(table.scope(), null), size.applyAsLong(0)), call.place());
    } else {
      slice(call, null, false, at -> Outcome.keepIf(at.position <= size.applyAsLong(at.count)));
    }
  }

  private static void positions(Call call) {
    Set<Long> wanted = new HashSet<>();
    long last = 0;
    for (Syntax each : call.restOfAtLeastOne()) {
      for (Object value : call.translator().constants(each)) {
        if (!(value instanceof Number position && position.longValue() > last)) {
          throw each.refusal(
              "only ascending positions from 1 are supported", "use filter() with row_number()");
        }
        last = position.longValue();
        wanted.add(last);
      }
    }
    slice(call, null, false, at -> Outcome.keepIf(wanted.contains(at.position)));
  }

  private static void extremes(Call call, boolean greatest) {
    call.table().requireEnd(call, ON_TOPIC);
    LongUnaryOperator size = size(call);
    boolean ties = call.flag("with_ties");
    Ordering.Key key = Ordering.Key.of(call.get("order_by"), call.translator()).sortable();
    call.translator().spread(call.place());
    slice(
        call,
        greatest ? key.reversed() : key,
        false,
        at ->
            Outcome.keepIf(
                (ties ? at.rank : at.position) <= size.applyAsLong(at.count)
                    && !(ties && at.isMissing)));
  }

  private static void sample(Call call, LongUnaryOperator size) {
    slice(call, null, true, at -> Outcome.keepIf(at.position <= size.applyAsLong(at.count)));
  }

  private static void slice(
      Call call, Ordering.@Nullable Key key, boolean shuffles, Function<Standing, Outcome> rule) {
    Table table = call.table();
    table.requireEnd(call, ON_TOPIC);
    Ordering groups = table.groupOrder(call.place());
    Ordering order = groups.then(key == null ? List.of() : List.of(key));
    boolean recovers = table.scope().recovers();
    WholeAction slicing =
        (workspace, onward) ->
            new WholeAction.Gathering() {
              private final Regrouping rows = new Regrouping(workspace);
              private final SplittableRandom random = new SplittableRandom(SEED);

              @Override
              public void add(Row row) {
                ByteSink place = new ByteSink(32);
                Failure failure = order.write(row, place);
                if (failure != null && !recovers) {
                  onward.pass(row, new Outcome.Rejected(null, failure.reason()));
                  return;
                } else if (shuffles) {
                  place.put(OrderKey.of(random.nextLong()));
                }
                rows.add(groups.bytes(row), place.toArray(), Regrouping.NOTHING, row);
              }

              @Override
              public void finish() {
                rows.finish(group -> visit(group, rule), Regrouping.Leaving.BY_ORDER, onward);
              }
            };
    table.pass(slicing, call.place());
  }

  private static Regrouping.Visit visit(Regrouping.Group group, Function<Standing, Outcome> rule) {
    long count = group.survey(note -> {});
    byte[] missing = new ByteSink(32).put(group.key()).put(OrderKey.ofValue(null)).toArray();
    return new Regrouping.Visit() {
      private long position;
      private long rank;
      private byte @Nullable [] last;

      @Override
      public Outcome apply(Row row, byte[] order) {
        position++;
        rank = Arrays.equals(last, order) ? rank : position;
        last = order;
        return rule.apply(new Standing(position, rank, count, Arrays.equals(order, missing)));
      }
    };
  }
}
