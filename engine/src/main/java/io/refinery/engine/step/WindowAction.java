package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate by windows on a topic. The caller keeps each group's panes, and says up to when
 * windows have closed: one has if it ends then or before. Times are milliseconds since 1970.
 */
public interface WindowAction extends KeyedAction {
  /** How long windows wait: for late rows, for a silent partition, and for a silent topic. */
  record Patience(Duration grace, Duration idle, Duration quiet) {}

  /** What is kept for one group. A pane holds the rows of one window, or of part of a session. */
  interface Panes {
    byte @Nullable [] get(long slot);

    /** Null removes the pane. */
    void put(long slot, byte @Nullable [] pane);

    /** Asks for a call of {@link #look} once windows have closed up to this time. */
    void remind(long time, long slot);

    /** Keeps values apart from their pane, and gives a number to find them by. */
    long putAside(byte[] values);

    byte[] aside(long number);

    void dropAside(long number);

    /** The first of the group's written windows that ends after this time, if it is still kept. */
    byte @Nullable [] writtenAfter(long time);

    /** Keeps the pane of a written window, for corrections. Null removes it. */
    void putWritten(long end, byte @Nullable [] pane);

    StateReader reader();
  }

  /**
   * The row of a closed window.
   *
   * @param outcome a reject if a value could not be worked out; the row then lacks that column
   * @param group its one value under {@code by}, or several as an object
   * @param revision null for a window that is written in its time
   */
  record Result(Row row, Outcome outcome, @Nullable Object group, @Nullable Revision revision) {}

  /**
   * How the row of a corrected window stands to those that were written before it.
   *
   * @param number from 1
   * @param replaced the rows of the sessions that it has grown out of, if their times differ
   * @param inNext the row with the times of its group's next window, if that has been written
   */
  record Revision(int number, List<Row> replaced, @Nullable Row inNext) {}

  /** How long a written window is kept for corrections. */
  Duration correctable();

  Patience patience();

  String timeColumn();

  /** The time by which each window that holds this time or an earlier one has ended. */
  long lastEnd(long time);

  /** Whether the row belongs in a closed window. */
  boolean isLate(Row row, long closed, Panes panes);

  /** Whether one of the row's windows has been written, and is still kept. */
  boolean isInWritten(Row row, Panes panes);

  /** Whether all that was written of the row's windows is kept, if those up to then may be gone. */
  boolean canCorrect(Row row, long forgotten, Panes panes);

  /** Counts a late row in. Its closed windows get reminders that are due at once. */
  Outcome correct(Row row, long place, long closed, Panes panes);

  /** Counts the row in, unless it is rejected. The place orders it among its group's rows. */
  Outcome add(Row row, long place, Panes panes);

  /** Answers a reminder, with the row of a window if one has closed. They come by time and slot. */
  @Nullable Result look(long slot, long closed, Panes panes);

  /** Gives the columns of a result that was kept as JSON their types again. */
  Outcome restore(Row written);

  /** The step for input that has an end after all, such as a sample. */
  WholeAction toTheEnd();

  /** Without panes, a row can only be tried as if it were alone in its window. */
  @Override
  Outcome apply(Row row, KeyState state);

  /** The windows bound the state. */
  @Override
  default @Nullable Duration retention() {
    return null;
  }
}
