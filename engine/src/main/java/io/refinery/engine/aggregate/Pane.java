package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.engine.step.SlotState;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What one group's rows in one stretch of time have added up to so far, on a topic. */
final class Pane implements SlotState.Decoded {
  static final int TIMELY_ROWS = 1;
  private static final int LATE_ROWS = 2;
  private static final int OVERHEAD = 400;

  private final Summary summary;
  private final StateReader reader;
  private final Accumulators accumulators;

  /** The measures that an edit added after the first row, whose figures would be too small. */
  private final BitSet partial = new BitSet();

  private int kindsOfRows;
  private int revision;
  private final PaneValues values;
  private Window.Span span;
  private long place = Long.MAX_VALUE;
  private byte[] label = new byte[0];
  private long figureBytes;

  Pane(Summary summary, Window.Span span, Panes panes) {
    this.summary = summary;
    this.span = span;
    reader = panes.context().reader();
    accumulators = new Accumulators(summary.measures());
    values = new PaneValues(summary, reader);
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

  /** Drops what was put aside for the pane of a written window. */
  static void forget(byte[] stored, Panes panes) {
    ByteSource in = new ByteSource(stored);
    readSpan(in);
    in.number();
    in.block();
    // The mark, the kinds of rows and the revision.
    in.skip(2).number();
    for (int left = in.count(); left > 0; left--) {
      in.number();
      in.skip(in.count());
    }
    PaneValues.forget(in, panes);
  }

  /** Drops what was put aside for this one. */
  void forget(Panes panes) {
    values.dropAll(panes.context().slots());
  }

  /** Whether it has the figures of this version of its step. */
  boolean isOf(Summary other) {
    return summary.equals(other);
  }

  /** Whether it is sure to stay within the limit with a row that brings at most so many bytes. */
  boolean hasRoomFor(long bytes) {
    return figureBytes + label.length + values.numberBytes() + bytes < Limits.KEY_STATE_BYTES / 2;
  }

  @Override
  public long heapBytes() {
    return OVERHEAD + figureBytes + label.length + values.heapBytes();
  }

  void add(PaneLayout.Spot spot, byte[] rowLabel, long rowPlace, List<@Nullable Object> arguments) {
    kindsOfRows |= spot.isLate() ? LATE_ROWS : TIMELY_ROWS;
    widen(spot.span());
    keepEarlier(rowPlace, rowLabel);
    accumulators.add(arguments, rowPlace);
    values.add(arguments, rowPlace);
    figureBytes = accumulators.bytes();
  }

  /** Takes in a stored pane, if there is one, and widens the span to cover it. */
  Pane with(byte @Nullable [] stored) {
    if (stored != null) {
      ByteSource in = new ByteSource(stored);
      widen(readSpan(in));
      keepEarlier(in.number(), in.block());
      in = FigureMigration.pane(in, summary, reader);
      mergeFigures(in);
      values.merge(in);
      figureBytes = accumulators.bytes();
    }
    return this;
  }

  /** Takes in the pane of a window that was written in this revision. */
  void revise(byte[] written, int itsRevision) {
    with(written);
    revision = Math.max(revision, itsRevision + 1);
  }

  boolean hasLateRows() {
    return (kindsOfRows & LATE_ROWS) != 0;
  }

  /** From 1 for a corrected window, and for one that only late rows have made. Otherwise 0. */
  int revision() {
    return kindsOfRows == LATE_ROWS ? Math.max(1, revision) : revision;
  }

  Window.Span span() {
    return span;
  }

  @Override
  public byte[] encode(SlotState slots) {
    ByteSink out = writeSpan(span).putNumber(place).putBlock(label);
    out.putNumber(FigureLabels.LABELLED).put(kindsOfRows).putNumber(revision);
    int measures = summary.measures().size();
    out.putNumber(measures - partial.cardinality());
    ByteSink figure = new ByteSink(64);
    for (int i = partial.nextClearBit(0); i < measures; i = partial.nextClearBit(i + 1)) {
      figure.clear();
      accumulators.of(i).write(figure);
      out.putNumber(summary.label(i))
          .putNumber(figure.size())
          .put(figure.array(), 0, figure.size());
    }
    values.write(out, slots);
    return out.toArray();
  }

  /** Where the group's first row stood. */
  long place() {
    return place;
  }

  byte[] label() {
    return label;
  }

  /** The label of the group's first row, with a window. */
  byte[] labelIn(Window.Span other) {
    return Grouping.label(label, other);
  }

  /** For each value, the results of the measures, or null if one of its own has missed rows. */
  IntFunction<@Nullable List<@Nullable Object>> results(Panes panes) {
    List<@Nullable Object> results = values.results(accumulators, partial, panes.context().slots());
    return value ->
        !partial.isEmpty() && Arrays.stream(summary.partsOf(value)).anyMatch(partial::get)
            ? null
            : results;
  }

  private void mergeFigures(ByteSource in) {
    kindsOfRows |= in.next();
    revision = Math.max(revision, in.count());
    int measures = summary.measures().size();
    BitSet missing = new BitSet(measures);
    missing.set(0, measures);
    for (int i = 0, count = in.count(); i < count; i++) {
      int measure = summary.measureOf(in.number(), i);
      int length = in.count();
      if (measure < 0) {
        in.skip(length);
      } else {
        accumulators.of(measure).merge(in);
        missing.clear(measure);
      }
    }
    partial.or(missing);
  }

  private void widen(Window.Span other) {
    boolean isEarlier = other.start().isBefore(span.start());
    boolean isLater = other.end().isAfter(span.end());
    if (isEarlier || isLater) {
      span = new Window.Span((isEarlier ? other : span).start(), (isLater ? other : span).end());
    }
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
