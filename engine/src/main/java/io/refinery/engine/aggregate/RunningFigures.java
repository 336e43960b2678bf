package io.refinery.engine.aggregate;

import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group's figures so far, as the versions of a flow hand them on.
 *
 * <p>A figure counts from the row at which an edit added it, and ends with the first row that it
 * misses. A value is made only of figures that began at the same row: a new {@code sum(x) /
 * count()} gets a sum of its own beside an older {@code sum(x)}.
 */
final class RunningFigures {
  private static final int IN_USE = Integer.MAX_VALUE;

  private final Summary summary;
  private final int version;
  private final List<Figure> figures = new ArrayList<>();
  private long rows;

  /** Rows of the version before an edit may still come after the first of the new one. */
  private int newestVersion;

  private static final class Figure {
    final long label;
    final long start;
    int endedIn;
    byte[] stored;
    boolean hasRow;
    @Nullable Object result;

    Figure(long label, long start, int endedIn, byte[] stored) {
      this.label = label;
      this.start = start;
      this.endedIn = endedIn;
      this.stored = stored;
    }
  }

  RunningFigures(Summary summary, KeyState state) {
    this.summary = summary;
    version = state.reader().version();
    newestVersion = version;
    byte[] stored = state.get();
    if (stored == null) {
      return;
    }
    ByteSource in = FigureMigration.running(new ByteSource(stored), summary, state.reader());
    rows = in.number();
    newestVersion = Math.max(version, in.count());
    while (in.hasMore()) {
      figures.add(new Figure(in.number(), in.number(), IN_USE - in.count(), in.block()));
    }
  }

  /** Counts the row in the figures of one value, and gives their results by measure. */
  List<@Nullable Object> count(int value, List<@Nullable Object> arguments) {
    int[] parts = summary.partsOf(value);
    long start = earliestStart(parts);
    List<@Nullable Object> results = Arrays.asList(new @Nullable Object[arguments.size()]);
    for (int measure : parts) {
      Figure figure = find(measure, start);
      if (figure == null) {
        int endedIn = version < newestVersion ? newestVersion : IN_USE;
        figure = new Figure(summary.label(measure), start, endedIn, Regrouping.NOTHING);
        figures.add(figure);
      }
      if (!figure.hasRow) {
        add(figure, summary.measures().get(measure), arguments.get(measure));
      }
      results.set(measure, figure.result);
    }
    return results;
  }

  /** The state with the row counted. */
  byte[] stored() {
    ByteSink out =
        new ByteSink(64)
            .putNumber(FigureLabels.LABELLED)
            .putNumber(rows + 1)
            .putNumber(newestVersion);
    for (Figure figure : figures) {
      if (!figure.hasRow && version == newestVersion) {
        figure.endedIn = Math.min(figure.endedIn, version);
      }
      if (figure.endedIn >= newestVersion) {
        out.putNumber(figure.label).putNumber(figure.start).putNumber(IN_USE - figure.endedIn);
        out.putBlock(figure.stored);
      }
    }
    return out.toArray();
  }

  private void add(Figure figure, Measure measure, @Nullable Object argument) {
    Accumulator accumulator = measure.start().get();
    if (figure.stored.length > 0) {
      accumulator.merge(new ByteSource(figure.stored));
    }
    if (argument != null) {
      accumulator.add(argument, rows);
    }
    figure.result = accumulator.result(Collections.emptyIterator());
    figure.stored = FigureLabels.bytesOf(accumulator);
    figure.hasRow = true;
  }

  private long earliestStart(int[] parts) {
    long earliest = rows;
    for (Figure figure : figures) {
      boolean shared = figure.start < earliest;
      for (int i = 0; shared && i < parts.length; i++) {
        shared = find(parts[i], figure.start) != null;
      }
      earliest = shared ? figure.start : earliest;
    }
    return earliest;
  }

  private @Nullable Figure find(int measure, long start) {
    for (Figure figure : figures) {
      if (figure.label == summary.label(measure)
          && figure.start == start
          && version < figure.endedIn) {
        return figure;
      }
    }
    return null;
  }
}
