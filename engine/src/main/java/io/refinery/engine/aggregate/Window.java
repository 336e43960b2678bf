package io.refinery.engine.aggregate;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.WaitSettings;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stretches of time by which an aggregate groups its rows. */
public record Window(
    @Shown("Time column") @Param("The column that holds each row's time.") ColumnName time,
    @Shown("Length of a period")
        @Param("The length of a window. Windows are counted from 1970-01-01 in UTC.")
        @Nullable Duration size,
    @Shown(
            value = "Start a period every",
            hint = "Only for periods that overlap.",
            use = Shown.Use.RARE)
        @Param("For windows that overlap: how often one starts. The default is their size.")
        @Nullable Duration every,
    @Shown(value = "Or end a session after a pause of", use = Shown.Use.RARE)
        @Param("In place of size, for sessions: one ends after this long without a row.")
        @Nullable Duration gap,
    @Shown(value = "Wait for late rows for", use = Shown.Use.TOPIC)
        @Param(
            "On a topic: how long after its end a window waits for late rows. The default is 10s.")
        @Nullable Duration grace,
    @Shown(value = "Wait for a silent partition for", use = Shown.Use.RARE_TOPIC)
        @Param(
            "On a topic: how long a partition that is read to its end and brings no row holds windows open. The default is 10s.")
        @Nullable Duration idle,
    @Shown(value = "Close the last periods after a silence of", use = Shown.Use.RARE_TOPIC)
        @Param(
            "On a topic: after this long without any row, the clock closes the last windows. The default is 5m.")
        @Nullable Duration quiet) {
  static final List<Column> COLUMNS =
      List.of(
          new Column(TimeColumn.WINDOW_START, Type.TIMESTAMP),
          new Column("window_end", Type.TIMESTAMP));

  /** From its start up to, but not including, its end. */
  record Span(Instant start, Instant end) {}

  public Window {
    Duration length = size == null ? gap : size;
    if (length == null || (gap != null && (size != null || every != null))) {
      throw new IllegalArgumentException(
          "a window takes either size, with every if windows overlap, or gap");
    } else if (length.isZero() || (every != null && every.isZero())) {
      throw new IllegalArgumentException("a window cannot last no time");
    } else if (every != null && every.compareTo(length) > 0) {
      throw new IllegalArgumentException(
          "every is longer than size, so some rows would be in no window");
    } else if (every != null && length.compareTo(every.multipliedBy(Limits.WINDOWS_PER_ROW)) > 0) {
      throw new IllegalArgumentException(
          "each row would be in more windows than the limit of " + Limits.WINDOWS_PER_ROW);
    } else if (Stream.of(length, grace, idle, quiet)
        .anyMatch(each -> each != null && each.toDays() > Limits.WINDOW_DAYS)) {
      throw new IllegalArgumentException(
          "a window can last or wait at most " + Limits.WINDOW_DAYS + " days");
    }
  }

  public boolean overlaps() {
    return every != null && !every.equals(size);
  }

  /** What the windows are, without how long they wait. */
  String fingerprint() {
    return "%s %s %s %s"
        .formatted(size, overlaps() ? every : size, gap, Json.write(Text.fold(time.text())));
  }

  WaitSettings waitSettings() {
    return WaitSettings.DEFAULT.with(grace, idle, quiet);
  }

  /** The windows of a fixed size that hold this moment. */
  List<Span> around(Instant moment) {
    long length = Objects.requireNonNull(size).toMillis();
    long step = every == null ? length : every.toMillis();
    long at = moment.toEpochMilli();
    List<Span> spans = new ArrayList<>();
    for (long start = at - Math.floorMod(at, step); start > at - length; start -= step) {
      spans.add(new Span(Instant.ofEpochMilli(start), Instant.ofEpochMilli(start + length)));
    }
    return spans;
  }
}
