package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that an operator emits. One that was processed or restored, or is a copy of such a row,
 * keeps its record's key, headers and timestamp.
 *
 * @param outcome a reject if a value could not be worked out; a drop if the row is to be deleted
 * @param time the earliest of the times in it that a later step may go by
 * @param group the key of a row that is made of many: one value, or several as an object
 * @param revision null unless the row stands in place of one that was emitted before
 */
public record MadeRow(
    Row row, Outcome outcome, long time, @Nullable Object group, @Nullable Revision revision) {
  /** The constant that orders the rows of windows as a file would. No flow can name it. */
  private static final String PLACE = "\0place";

  /** What the origin of an operator's rows begins with. */
  public enum Kind {
    WINDOW,
    GROUP,
    STEP
  }

  /**
   * How a row stands to those that were emitted before it.
   *
   * @param number from 1 for the correction of a window, and otherwise 0
   * @param replaced the rows that it stands in place of, under whatever keys they were written
   * @param inNext the row with the times of its group's next window, if that has been written
   */
  public record Revision(int number, List<Row> replaced, @Nullable Row inNext) {}

  public static MadeRow of(Row row, long time) {
    return new MadeRow(row, Outcome.KEEP, time, null, null);
  }

  /** See {@link OperatorContext#place}. The row of a window stands where its first row did. */
  public static long placeOf(Row row, OperatorContext context) {
    return row.origin().constants().get(PLACE) instanceof Long place ? place : context.place();
  }

  /**
   * This, with the place of the first row that went into it, if a later step could ask for that.
   */
  public MadeRow placed(long place, OperatorContext context) {
    return context.isRememberedBelow()
        ? new MadeRow(
            row.copy(row.origin().with(Map.of(PLACE, place))), outcome, time, group, revision)
        : this;
  }

  public boolean deletes() {
    return outcome == Outcome.DROP;
  }
}
