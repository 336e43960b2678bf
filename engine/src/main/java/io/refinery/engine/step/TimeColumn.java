package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.TextOrder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The column that holds each row's time.
 *
 * @param isOfVersions whether it says since when a row holds, as of a price. Such times come in any
 *     order, and may lie far ahead of the clock
 * @param dates how its texts are read as dates
 */
public record TimeColumn(Slot slot, boolean isOfVersions, TextOrder dates) {
  public static final String WINDOW_START = "window_start";

  private static final Takes<Object> TIMES = Takes.only(Type.TIMESTAMP, Type.DATE, Type.STRING);
  private static final Conversion TO_TIMESTAMP = Conversion.to(Type.TIMESTAMP);

  /** Far beyond any calendar, and safe to count in milliseconds. */
  private static final long MOST_SECONDS = 100_000_000_000_000L;

  public static TimeColumn of(Scope scope, ColumnName name) {
    Column column = TIMES.column(scope, name);
    return new TimeColumn(new Slot(column.name()), false, Findings.dates(column, name.span()));
  }

  public TimeColumn ofVersions() {
    return new TimeColumn(slot, true, dates);
  }

  /** The value as an instant, or a {@link Failure}. */
  private Object moment(@Nullable Object value) {
    Object moment = TO_TIMESTAMP.apply(value, dates);
    if (moment instanceof Instant instant && Math.abs(instant.getEpochSecond()) > MOST_SECONDS) {
      return Failure.of(value, "is too far from today to go by");
    }
    return moment == null ? new Failure("the time is missing") : moment;
  }

  public String name() {
    return slot.name();
  }

  public Object read(Row row) {
    return moment(slot.get(row));
  }

  /** Null for a row whose time is missing or cannot be read. */
  public @Nullable Instant of(Row row) {
    return read(row) instanceof Instant time ? time : null;
  }

  /** The reject of such a row. */
  public Outcome reject(Row row) {
    return new Outcome.Rejected(name(), ((Failure) read(row)).reason());
  }

  public boolean isWindowStart() {
    return name().equalsIgnoreCase(WINDOW_START);
  }
}
