package io.refinery.engine.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Stored accumulators carry labels, so that each outlasts an edit of the others. */
final class FigureLabels {
  /** Stands where state without labels has a count or a length. */
  static final int LABELLED = -1;

  private FigureLabels() {}

  /** Always negative, and so never the position that stood in its place in release 0.1. */
  static long of(String figure) {
    Checksum sum = new CRC32C();
    sum.update(figure.getBytes(UTF_8));
    return (int) sum.getValue() | Integer.MIN_VALUE;
  }

  /** Reads the mark of labelled state, or else nothing. */
  static boolean skipMark(ByteSource in) {
    int first = in.next();
    boolean labelled = first == 1;
    in.skip(labelled ? 0 : -1);
    return labelled;
  }

  static List<String> unlabelled(Summary summary, StateReader reader) {
    List<String> figures = reader.unlabelled();
    return figures == null ? summary.figures() : figures;
  }

  /** Reads accumulators as release 0.1 stored them, and gives each under its label. */
  static Map<Long, byte[]> readUnlabelled(ByteSource in, List<String> figures) {
    Map<Long, byte[]> labelled = new LinkedHashMap<>();
    for (String figure : figures) {
      Accumulator accumulator =
          switch (String.valueOf(((List<?>) requireNonNull(Json.parse(figure))).get(1))) {
            case "count", "count_distinct", "median", "percentile", "list" ->
                new Counter((count, kept) -> count);
            case "min", "max", "first", "last" -> new Pick((value, place) -> Regrouping.NOTHING);
            default -> new Moments(Moments.Figure.SUM);
          };
      accumulator.merge(in);
      labelled.put(of(figure), bytesOf(accumulator));
    }
    return labelled;
  }

  static byte[] bytesOf(Accumulator accumulator) {
    ByteSink out = new ByteSink(32);
    accumulator.write(out);
    return out.toArray();
  }
}
