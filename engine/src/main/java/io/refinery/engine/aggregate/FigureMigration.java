package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings figures that release 0.1 stored by their positions into today's form, which has labels.
 * Nothing else reads the old one. It works as each entry is read, since a transaction has no time
 * to rewrite them all.
 */
final class FigureMigration {
  private FigureMigration() {}

  /** The state of {@link RunningFigures}, after its mark. */
  static ByteSource running(ByteSource in, Summary summary, StateReader reader) {
    if (skipMark(in)) {
      return in;
    }
    ByteSink out = new ByteSink(64).putNumber(in.number()).putNumber(0);
    labelled(in, summary, reader)
        .forEach(
            (label, figure) -> out.putNumber(label).putNumber(0).putNumber(0).putBlock(figure));
    return new ByteSource(out.toArray());
  }

  /** The rest of a {@link Pane}, after its mark. */
  static ByteSource pane(ByteSource in, Summary summary, StateReader reader) {
    if (skipMark(in)) {
      return in;
    }
    Map<Long, byte[]> figures = labelled(in, summary, reader);
    ByteSink out = new ByteSink(64).put(Pane.TIMELY_ROWS).putNumber(0).putNumber(figures.size());
    figures.forEach((label, figure) -> out.putNumber(label).putBlock(figure));
    return new ByteSource(out.put(in.rest()).toArray());
  }

  /** The label of a value that a pane keeps. */
  static long label(long stored, Summary summary, StateReader reader) {
    return stored < 0 ? stored : FigureLabels.of(figures(summary, reader).get((int) stored));
  }

  /** Reads the mark of labelled state, or else nothing. */
  private static boolean skipMark(ByteSource in) {
    boolean labelled = in.next() == 1;
    in.skip(labelled ? 0 : -1);
    return labelled;
  }

  private static List<String> figures(Summary summary, StateReader reader) {
    List<String> figures = reader.unlabelled();
    return figures == null ? summary.figures() : figures;
  }

  private static Map<Long, byte[]> labelled(ByteSource in, Summary summary, StateReader reader) {
    Map<Long, byte[]> labelled = new LinkedHashMap<>();
    for (String figure : figures(summary, reader)) {
      Accumulator accumulator =
          switch (String.valueOf(((List<?>) requireNonNull(Json.parse(figure))).get(1))) {
            case "count", "count_distinct", "median", "percentile", "list" ->
                new Counter((count, kept) -> count);
            case "min", "max", "first", "last" -> new Pick((value, place) -> Regrouping.NOTHING);
            default -> new Moments(Moments.Figure.SUM);
          };
      accumulator.merge(in);
      labelled.put(FigureLabels.of(figure), FigureLabels.bytesOf(accumulator));
    }
    return labelled;
  }
}
