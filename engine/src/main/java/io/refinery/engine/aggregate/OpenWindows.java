package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Heading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate by windows on a topic. It gives the rows that {@link Aggregation} would. */
public final class OpenWindows implements WindowAction {
  private static final String LATE = "the row is late: its window has closed";

  private final Grouping grouping;
  private final Summary summary;
  private final Window window;
  private final Paning paning;
  private final Heading heading;

  /** The heading is that of the rows that it makes. */
  public OpenWindows(Grouping grouping, Summary summary, Heading heading) {
    this.grouping = grouping;
    this.summary = summary;
    this.heading = heading;
    window = requireNonNull(grouping.window());
    paning = Paning.of(window, summary);
  }

  @Override
  public byte[] key(Row row) {
    return grouping.key(row);
  }

  @Override
  public @Nullable Instant time(Row row) {
    return grouping.moment(row) instanceof Instant moment ? moment : null;
  }

  @Override
  public String fingerprint() {
    return "aggregate " + grouping.fingerprint() + " " + summary.fingerprint();
  }

  @Override
  public Patience patience() {
    return window.patience();
  }

  @Override
  public String timeColumn() {
    return grouping.time().name();
  }

  @Override
  public long lastEnd(long time) {
    Instant latest = Instant.ofEpochMilli(time).plusNanos(999_999);
    return Paning.end(paning.spots(latest).get(0).span());
  }

  @Override
  public Outcome.@Nullable Rejected lateness(Row row, long closed, Panes panes) {
    Instant moment = time(row);
    return moment != null && paning.isLate(moment, closed, panes)
        ? new Outcome.Rejected(timeColumn(), LATE)
        : null;
  }

  @Override
  public Outcome add(Row row, long place, Panes panes) {
    Object moment = requireNonNull(grouping.moment(row));
    if (moment instanceof Failure failure) {
      return new Outcome.Rejected(timeColumn(), failure.reason());
    }
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    byte[] label = grouping.label(row);
    for (Paning.Spot spot : paning.spots((Instant) moment)) {
      byte[] stored = panes.get(spot.slot());
      if (stored == null) {
        panes.remind(Paning.end(spot.span()), spot.slot());
      }
      Pane pane = new Pane(summary, spot.span(), panes).with(stored);
      pane.add(label, place, arguments);
      panes.put(spot.slot(), pane.stored());
    }
    return Outcome.KEEP;
  }

  @Override
  public @Nullable Result look(long slot, long closed, Panes panes) {
    byte[] stored = paning.close(slot, closed, panes);
    if (stored == null) {
      return null;
    }
    Pane pane = new Pane(summary, Pane.spanOf(stored), panes).with(stored);
    return result(pane.label(), pane.results());
  }

  @Override
  public Outcome apply(Row row, KeyState state) {
    Instant moment = time(row);
    List<@Nullable Object> arguments = new ArrayList<>();
    if (moment == null || summary.read(row, arguments) != Outcome.KEEP) {
      return Outcome.DROP;
    }
    Accumulators alone = new Accumulators(summary.measures());
    alone.add(arguments, 0);
    Window.Span span = paning.spots(moment).get(0).span();
    List<@Nullable Object> results =
        alone.results(
            measure ->
                Stream.ofNullable(arguments.get(measure)).map(KeptValues::encode).iterator());
    Result result = result(Grouping.label(grouping.label(row), span), results);
    return result.outcome() == Outcome.KEEP
        ? new Outcome.Rows(List.of(result.row()))
        : result.outcome();
  }

  @Override
  public Outcome restore(Row written) {
    for (Column column : heading.columns()) {
      int position = written.shape().find(column.name());
      if (position == Shape.ABSENT) {
        return new Outcome.Rejected(
            column.name(), "the window closed without this value; add it to the record");
      }
      Object typed = Conversion.to(column.type()).apply(written.get(position));
      if (typed instanceof Failure failure) {
        return new Outcome.Rejected(column.name(), failure.reason());
      }
      written.set(position, typed);
    }
    return Outcome.KEEP;
  }

  @Override
  public WholeAction toTheEnd() {
    return Aggregation.toRows(grouping, summary);
  }

  private Result result(byte[] label, List<@Nullable Object> results) {
    Row group = grouping.row(label, 1);
    List<@Nullable Object> values = new ArrayList<>(group.toObject().values());
    Outcome outcome = summary.evaluate(group, results, values);
    Shape shape = heading.shape();
    if (outcome instanceof Outcome.Rejected rejected) {
      List<String> names = new ArrayList<>(heading.names());
      int failed = names.indexOf(rejected.column());
      names.remove(failed);
      values.remove(failed);
      shape = Shape.of(names);
    }
    return new Result(Row.of(shape, values, group.origin()), outcome, grouping.name(group));
  }
}
