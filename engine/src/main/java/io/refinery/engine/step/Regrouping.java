package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets a step visit its rows group by group, however many, and then passes them on in order. */
public final class Regrouping {
  public static final byte[] NOTHING = new byte[0];

  private final Workspace workspace;
  private final Sorter grouped;
  private final Sorter kept;
  private long rows;

  /** What a step does with each row of one group. */
  @FunctionalInterface
  public interface Visit {
    Outcome apply(Row row, byte[] order);
  }

  /** The order in which the rows that are kept go on. */
  public enum Leaving {
    AS_THEY_CAME,
    BY_ORDER
  }

  /** The rows that have one key. */
  public interface Group {
    byte[] key();

    /** Looks ahead at the note of each row, and counts them. It can be done once. */
    long survey(Consumer<byte[]> notes);
  }

  public Regrouping(Workspace workspace) {
    this.workspace = workspace;
    grouped = workspace.sorter();
    kept = workspace.sorter();
  }

  /**
   * Holds a row back.
   *
   * @param order sorts the rows of a group, which otherwise keep their order
   * @param note what {@link Group#survey} needs to know of the row
   */
  public void add(byte[] key, byte[] order, byte[] note, Row row) {
    byte[] parked = workspace.park(row);
    ByteSink value = new ByteSink(note.length + parked.length + 16);
    grouped.add(
        new ByteSink(key.length + order.length + 1).putBlock(key).put(order).toArray(),
        value.putBlock(note).putNumber(rows++).putBlock(parked).toArray());
  }

  /** Holds back a row that belongs to no group, so that it keeps its place. */
  public void addUnchanged(Row row) {
    kept.add(OrderKey.of(rows++), workspace.park(row));
  }

  /** Shows each group once, before any row is visited. Each must be surveyed. */
  public void preview(Consumer<Group> viewer) {
    Scout scout = new Scout();
    while (scout.cursor().hasEntry()) {
      scout.moveTo(scout.cursor().key());
      viewer.accept(scout);
    }
  }

  public void finish(Function<Group, Visit> visits, Leaving leaving, WholeAction.Onward onward) {
    Scout scout = new Scout();
    for (Cursor cursor = grouped.read(); cursor.hasEntry(); ) {
      byte[] prefix = scout.moveTo(cursor.key());
      Visit visit = visits.apply(scout);
      for (; cursor.keyStartsWith(prefix); cursor.advance()) {
        byte[] order = Arrays.copyOfRange(cursor.key(), prefix.length, cursor.key().length);
        ByteSource value = new ByteSource(cursor.value());
        value.block();
        byte[] place = OrderKey.of(value.number());
        Row row = workspace.restore(value.block());
        Outcome outcome = visit.apply(row, order);
        if (leaving == Leaving.BY_ORDER) {
          place = new ByteSink(order.length + place.length).put(order).put(place).toArray();
        }
        settle(row, outcome, place, onward);
      }
    }
    grouped.close();
    passOn(kept, workspace, onward);
  }

  /** Passes on the parked rows that are a sorter's values, and closes it. */
  public static void passOn(Sorter parkedRows, Workspace workspace, WholeAction.Onward onward) {
    for (Cursor cursor = parkedRows.read(); cursor.hasEntry(); cursor.advance()) {
      onward.pass(workspace.restore(cursor.value()), Outcome.KEEP);
    }
    parkedRows.close();
  }

  private void settle(Row row, Outcome outcome, byte[] place, WholeAction.Onward onward) {
    if (outcome == Outcome.KEEP) {
      kept.add(place, workspace.park(row));
    } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      many.rows().forEach(each -> kept.add(place, workspace.park(each)));
    } else {
      onward.pass(row, outcome);
    }
  }

  /** Reads ahead of the visits with a cursor of its own, which is opened only if it is needed. */
  private final class Scout implements Group {
    private @Nullable Cursor cursor;
    private byte[] key = NOTHING;
    private byte[] prefix = NOTHING;

    byte[] moveTo(byte[] entryKey) {
      key = new ByteSource(entryKey).block();
      prefix = new ByteSink(key.length + 1).putBlock(key).toArray();
      return prefix;
    }

    Cursor cursor() {
      if (cursor == null) {
        cursor = grouped.read();
      }
      return cursor;
    }

    @Override
    public byte[] key() {
      return key;
    }

    @Override
    public long survey(Consumer<byte[]> notes) {
      Cursor ahead = cursor();
      while (ahead.hasEntry() && !ahead.keyStartsWith(prefix)) {
        ahead.advance();
      }
      long count = 0;
      for (; ahead.keyStartsWith(prefix); ahead.advance()) {
        notes.accept(new ByteSource(ahead.value()).block());
        count++;
      }
      return count;
    }
  }
}
