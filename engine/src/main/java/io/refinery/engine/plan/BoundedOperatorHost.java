package io.refinery.engine.plan;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.HeapContext;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.time.Instant;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Hosts an operator on bounded input. Rows are sorted by key and time, so one key's state at a time
 * is enough, and the watermark is each row's own time. What comes of them leaves in their order.
 */
final class BoundedOperatorHost implements WholeAction.Gathering {

  private static final int PASSED = 0;
  private static final int ENDED = 1;
  private static final int HELD = 2;

  /** The places of the second input's rows follow all those of the first. */
  private static final long SECOND_INPUT = 1L << 62;

  private final Stage stage;
  private final Operator operator;
  private final @Nullable EventTime eventTime;
  private final Workspace workspace;
  private final WholeAction.Onward onward;
  private final Sorter waiting;
  private final Sorter leaving;
  private long rows;
  private boolean summarizes;

  BoundedOperatorHost(Stage stage, Workspace workspace, WholeAction.Onward onward) {
    this.stage = stage;
    this.workspace = workspace;
    this.onward = onward;
    operator = (Operator) stage.action();
    eventTime = operator.eventTime();
    waiting = workspace.sorter();
    leaving = workspace.sorter();
  }

  @Override
  public void add(Row row) {
    add(row, 0);
  }

  @Override
  public void add(Row row, int input) {
    long place = ++rows + input * SECOND_INPUT;
    byte[] key;
    try {
      key = operator.key(row, input);
    } catch (RuntimeException defect) {
      onward.pass(row, Plan.broken(defect));
      return;
    }
    if (key == null) {
      leave(place, PASSED, row);
      return;
    }
    long time = timeOf(row, input);
    byte[] parked = workspace.park(row);
    // Of rows with one time, those of the second input come first.
    waiting.add(
        new ByteSink(key.length + 12).putBlock(key).put(OrderKey.of(time)).put(1 - input).toArray(),
        new ByteSink(parked.length + 20).putNumber(place).putNumber(time).put(parked).toArray());
  }

  @Override
  public void finish() {
    for (Cursor cursor = waiting.read(); cursor.hasEntry(); ) {
      byte[] prefix = new ByteSink(40).putBlock(new ByteSource(cursor.key()).block()).toArray();
      OneKey key = new OneKey();
      for (; cursor.keyStartsWith(prefix); cursor.advance()) {
        ByteSource stored = new ByteSource(cursor.value());
        key.take(stored.number(), stored.number(), workspace.restore(stored.rest()));
      }
      key.advance(Long.MAX_VALUE, Long.MAX_VALUE);
    }
    waiting.close();
    passOn();
  }

  private long timeOf(Row row, int input) {
    Instant time = eventTime == null ? null : operator.time(row, input);
    return eventTime == null || time == null
        ? Long.MIN_VALUE
        : time.toEpochMilli() - input * eventTime.lead();
  }

  private void leave(long place, int how, Row row) {
    leaving.add(new ByteSink(9).put(OrderKey.of(place)).put(how).toArray(), workspace.park(row));
  }

  /** A row that was held ends as the rows that were made of it, or else on its own. */
  private void passOn() {
    byte[] lastPassed = null;
    for (Cursor cursor = leaving.read(); cursor.hasEntry(); cursor.advance()) {
      byte[] place = Arrays.copyOf(cursor.key(), Long.BYTES);
      if (cursor.key()[Long.BYTES] == ENDED) {
        lastPassed = place;
      } else if (cursor.key()[Long.BYTES] == PASSED) {
        lastPassed = place;
        onward.pass(workspace.restore(cursor.value()), Outcome.KEEP);
      } else if (!Arrays.equals(place, lastPassed)) {
        Row row = workspace.restore(cursor.value());
        if (summarizes || Arrays.compareUnsigned(place, OrderKey.of(SECOND_INPUT)) > 0) {
          onward.aggregated(row);
        } else {
          onward.pass(row, Outcome.DROP);
        }
      }
    }
    leaving.close();
  }

  private final class OneKey extends HeapContext {
    /** Of the rows that the operator has in hand. */
    private final IdentityHashMap<Origin, Long> places = new IdentityHashMap<>(4);

    private long place;
    private boolean hasLeft;

    OneKey() {
      super(operator);
    }

    void take(long itsPlace, long time, Row row) {
      int input = itsPlace > SECOND_INPUT ? 1 : 0;
      if (eventTime == null) {
        advance(Long.MIN_VALUE, input == 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
      } else if (time != Long.MIN_VALUE) {
        advance(time, time + eventTime.lead() + 1 - input);
      }
      place = itsPlace;
      hasLeft = false;
      places.clear();
      places.put(row.origin(), place);
      Outcome outcome = operator.process(row, input, this);
      if (outcome == Outcome.KEEP) {
        leave(place, PASSED, row);
      } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
        many.rows().forEach(each -> leave(place, PASSED, each));
      } else if (outcome != Outcome.HELD) {
        onward.pass(row, outcome);
      } else if (!hasLeft) {
        leave(place, HELD, row);
      }
      if (bytes() > Limits.KEY_ROWS_BYTES) {
        throw new Refusal(
            stage.step().span(),
            "the rows of one key that this step must hold at once take more than the limit of %d MiB"
                .formatted(Limits.KEY_ROWS_BYTES >> 20),
            "shorten its span of time, add a key, or drop columns in a step before");
      }
    }

    @Override
    public void emit(MadeRow made) {
      Long own = places.get(made.row().origin());
      summarizes |= own == null;
      hasLeft |= own != null && own == place;
      if (made.outcome() == Outcome.KEEP) {
        leave(own == null ? SECOND_INPUT : own, PASSED, made.row());
      } else if (!made.deletes()) {
        onward.pass(made.row(), made.outcome());
        if (own != null) {
          leaving.add(new ByteSink(9).put(OrderKey.of(own)).put(ENDED).toArray(), new byte[0]);
        }
      }
    }

    @Override
    public byte[] park(Row row) {
      byte[] parked = workspace.park(row);
      return new ByteSink(parked.length + 10).putNumber(place).put(parked).toArray();
    }

    @Override
    public Row restore(byte[] parked) {
      ByteSource stored = new ByteSource(parked);
      long itsPlace = stored.number();
      Row row = workspace.restore(stored.rest());
      places.put(row.origin(), itsPlace);
      return row;
    }

    @Override
    public long place() {
      return place;
    }
  }
}
