package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one group's rows in one stretch of time have added up to so far, on a topic. */
final class Pane {
  private final Accumulators accumulators;
  private final PaneValues values;
  private Window.Span span;
  private long place = Long.MAX_VALUE;
  private byte[] label = new byte[0];

  Pane(Summary summary, Window.Span span, WindowAction.Panes panes) {
    this.span = span;
    accumulators = new Accumulators(summary.measures());
    values = new PaneValues(summary.measures(), panes);
  }

  /** The span of a stored pane. */
  static Window.Span spanOf(byte[] stored) {
    return readSpan(new ByteSource(stored));
  }

  /** A pane that says no more than that a session with this span has closed. */
  static byte[] closed(Window.Span span) {
    return writeSpan(span).toArray();
  }

  static boolean isClosed(byte[] stored) {
    ByteSource in = new ByteSource(stored);
    readSpan(in);
    return !in.hasMore();
  }

  void add(byte[] rowLabel, long rowPlace, List<@Nullable Object> arguments) {
    keepEarlier(rowPlace, rowLabel);
    accumulators.add(arguments, rowPlace);
    values.add(arguments, rowPlace);
  }

  /** Takes in a stored pane, if there is one, and widens the span to cover it. */
  Pane with(byte @Nullable [] stored) {
    if (stored != null) {
      ByteSource in = new ByteSource(stored);
      Window.Span its = readSpan(in);
      span =
          new Window.Span(
              its.start().isBefore(span.start()) ? its.start() : span.start(),
              its.end().isAfter(span.end()) ? its.end() : span.end());
      keepEarlier(in.number(), in.block());
      accumulators.merge(in);
      values.merge(in);
    }
    return this;
  }

  byte[] stored() {
    ByteSink out = writeSpan(span).putNumber(place).putBlock(label);
    accumulators.write(out);
    values.write(out);
    return out.toArray();
  }

  /** The label of the group's first row, with the window. */
  byte[] label() {
    return Grouping.label(label, span);
  }

  List<@Nullable Object> results() {
    return values.results(accumulators);
  }

  private void keepEarlier(long otherPlace, byte[] otherLabel) {
    if (otherPlace < place) {
      place = otherPlace;
      label = otherLabel;
    }
  }

  private static ByteSink writeSpan(Window.Span span) {
    ByteSink out = new ByteSink(128);
    ValueCodec.write(span.start(), out);
    ValueCodec.write(span.end(), out);
    return out;
  }

  private static Window.Span readSpan(ByteSource in) {
    return new Window.Span(
        (Instant) requireNonNull(ValueCodec.read(in)),
        (Instant) requireNonNull(ValueCodec.read(in)));
  }
}
