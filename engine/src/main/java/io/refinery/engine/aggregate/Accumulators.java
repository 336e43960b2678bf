package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One group's accumulator for each measure of a step. */
final class Accumulators {
  private static final int BYTES_EACH = 160;

  private final List<Accumulator> each = new ArrayList<>();

  Accumulators(List<Measure> measures) {
    measures.forEach(measure -> each.add(measure.start().get()));
  }

  void add(List<@Nullable Object> arguments, long place) {
    for (int i = 0; i < each.size(); i++) {
      Object value = arguments.get(i);
      if (value != null) {
        each.get(i).add(value, place);
      }
    }
  }

  void write(ByteSink out) {
    each.forEach(accumulator -> accumulator.write(out));
  }

  void merge(ByteSource written) {
    each.forEach(accumulator -> accumulator.merge(written));
  }

  /** Each measure's value, null or failure, given the values that were kept for it. */
  List<@Nullable Object> results(IntFunction<Iterator<byte[]>> kept) {
    List<@Nullable Object> results = new ArrayList<>();
    for (int i = 0; i < each.size(); i++) {
      results.add(result(i, kept.apply(i)));
    }
    return results;
  }

  @Nullable Object result(int measure, Iterator<byte[]> kept) {
    return each.get(measure).result(kept);
  }

  List<@Nullable Object> results() {
    return results(measure -> Collections.emptyIterator());
  }

  Accumulator of(int measure) {
    return each.get(measure);
  }

  long bytes() {
    long bytes = 0;
    for (Accumulator accumulator : each) {
      bytes += BYTES_EACH + accumulator.extraBytes();
    }
    return bytes;
  }
}
