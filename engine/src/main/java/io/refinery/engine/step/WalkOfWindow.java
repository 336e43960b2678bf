package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.OrderKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A walk on a topic. It holds a group's rows in their order, until their window's last has come.
 */
record WalkOfWindow(
    RowKey groups,
    @Nullable RowOrder order,
    Walk.Move move,
    long most,
    EventTime eventTime,
    String fingerprint,
    WholeAction bounded)
    implements Operator {
  private static final String ROWS = "rows";

  /** Counting this many rows costs less than holding one. */
  private static final int MOST_COUNTED = 100;

  /** Holds what the move remembers, while a large group goes on in several turns. */
  private static final long SO_FAR = 0;

  @Override
  public byte[] key(Row row, int input) {
    return groups.bytes(row);
  }

  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    TimeColumn column = eventTime.columns().get(0);
    Instant start = column.of(row);
    if (start == null) {
      return column.reject(row);
    } else if (start.toEpochMilli() < context.watermark(0)) {
      return new Outcome.Late(column.name(), PerWindow.LATE);
    }
    ByteSink place = new ByteSink(48).put(order == null ? Regrouping.NOTHING : order.bytes(row));
    place.put(OrderKey.of(MadeRow.placeOf(row, context))).put(OrderKey.of(context.nextNumber()));
    byte[] own = place.toArray();
    SortedState rows = context.sorted(ROWS);
    if (most > MOST_COUNTED || rows.range(Regrouping.NOTHING, own, (int) most).size() < most) {
      rows.put(own, context.park(row));
      context.setTimer(Timer.at(start.toEpochMilli() + 1));
    }
    return Outcome.HELD;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    SortedState rows = context.sorted(ROWS);
    KeyState state = new HeldState(context.slots().get(SO_FAR));
    List<SortedState.Entry> next = rows.first(Timer.ROWS_AT_ONCE);
    for (SortedState.Entry entry : next) {
      Row row = context.restore(entry.value());
      byte[] place = Arrays.copyOf(entry.key(), entry.key().length - 2 * Long.BYTES);
      Outcome outcome = move.apply(row, place, state);
      if (outcome != Outcome.DROP) {
        context.emit(new MadeRow(row, outcome, timer.time() - 1, null, null));
      }
      rows.put(entry.key(), null);
    }
    boolean goesOn = next.size() == Timer.ROWS_AT_ONCE;
    context.slots().put(SO_FAR, goesOn ? state.get() : null);
    if (goesOn) {
      context.setTimer(timer);
    }
  }
}
