package io.refinery.engine.step;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Regrouping.Leaving;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.OrderKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a step that goes through each group's rows, remembering a little on the way.
 */
public record Walk(
    @Shown(value = "Within each group of", hint = "Leave it empty to take all rows as one group.")
        @Param("The columns that make a group. The default is one group of all rows.")
        @Nullable List<ColumnName> by,
    @Shown(value = "In the order of", hint = "Leave it empty for the order that the rows have.")
        @Param("The order within a group, with -name for descending. The default is the input's.")
        @Nullable List<SortColumn> order) {

  /** What the step does with one row. The order is empty where none was given. */
  @FunctionalInterface
  public interface Move {
    Outcome apply(Row row, byte[] order, KeyState state);
  }

  /** Checks the columns, before the step declares what it writes. */
  public Route route(Scope scope, String op) {
    scope.requireEnd(op, "run it on a file; on a topic, lag and running look at earlier rows");
    return routeOnAnyInput(scope, op);
  }

  /**
   * As {@link #route}, for a step that can also run on a topic, on the rows of each window above.
   */
  public Route routeOfGroups(Scope scope, String op) {
    EventTime ofWindows = PerWindow.timeOf(scope, by);
    if (ofWindows == null) {
      scope.requireEnd(
          op,
          PerWindow.orElse(
              scope,
              "run it on a file, or below an aggregate by windows with window_start in by; on a topic, lag and running look at earlier rows"));
    }
    return new Route(
        op,
        RowKey.by(scope, by),
        order == null ? null : new RowOrder(scope, "order", order),
        ofWindows);
  }

  /** As {@link #route}, for a step that only looks back, and so can run on a topic. */
  public Route routeOnAnyInput(Scope scope, String op) {
    if (order != null && scope.isStream()) {
      throw scope.refusal(
          "order",
          "order needs input that has an end, and a topic has none",
          "remove it, and the rows are taken as they come");
    }
    return new Route(
        op, RowKey.by(scope, by), order == null ? null : new RowOrder(scope, "order", order), null);
  }

  /** A walk that has been checked. It has an event time if it goes through windows on a topic. */
  public record Route(
      String op, RowKey key, @Nullable RowOrder order, @Nullable EventTime ofWindows) {
    public Action forwards(Move move) {
      return forwards(move, Leaving.AS_THEY_CAME);
    }

    public Action forwards(Move move, Leaving leaving) {
      return forwards(move, leaving, Long.MAX_VALUE);
    }

    /**
     * In the input's own order, no row has to wait.
     *
     * @param most the move drops all of a group's rows after so many
     */
    public Action forwards(Move move, Leaving leaving, long most) {
      if (ofWindows != null) {
        String meaning =
            op + " " + key.fingerprint() + (order == null ? "" : " " + order.fingerprint());
        return new WalkOfWindow(
            key, order, move, most, ofWindows, meaning, sorted(move, false, leaving));
      }
      return order == null ? new AsTheyCome(this, move) : sorted(move, false, leaving);
    }

    public Action backwards(Move move) {
      return sorted(move, true, Leaving.AS_THEY_CAME);
    }

    private WholeAction sorted(Move move, boolean backwards, Leaving leaving) {
      return (workspace, onward) ->
          new WholeAction.Gathering() {
            private final Regrouping rows = new Regrouping(workspace);
            private final RowOrder.@Nullable Pass pass = order == null ? null : order.pass();
            private long count;

            @Override
            public void add(Row row) {
              byte[] place = pass == null ? Regrouping.NOTHING : pass.bytes(row);
              rows.add(
                  key.bytes(row),
                  backwards ? reversed(place, count++) : place,
                  Regrouping.NOTHING,
                  row);
            }

            @Override
            public void finish() {
              if (pass != null) {
                pass.finish();
              }
              rows.finish(
                  group -> {
                    KeyState state = new HeldState(null);
                    return (row, place) -> move.apply(row, place, state);
                  },
                  leaving,
                  onward);
            }
          };
    }

    private static byte[] reversed(byte[] place, long number) {
      ByteSink reversed = new ByteSink(place.length + Long.BYTES);
      for (byte each : place) {
        reversed.put(~each);
      }
      return reversed.put(OrderKey.of(-number)).toArray();
    }
  }

  private record AsTheyCome(Route route, Move move) implements KeyedAction {
    @Override
    public byte[] key(Row row) {
      return route.key.bytes(row);
    }

    @Override
    public Outcome apply(Row row, KeyState state) {
      return move.apply(row, Regrouping.NOTHING, state);
    }

    @Override
    public String fingerprint() {
      return route.op + " " + route.key.fingerprint();
    }
  }
}
