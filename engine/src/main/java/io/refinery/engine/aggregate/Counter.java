package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Counts values, for the functions that need no more, or that read the kept values at the end. */
final class Counter implements Accumulator {
  /** Works out a result from the number of values, and the values where they were kept. */
  @FunctionalInterface
  interface Finish {
    @Nullable Object apply(long count, Iterator<byte[]> kept);
  }

  private final Finish finish;
  private long count;

  Counter(Finish finish) {
    this.finish = finish;
  }

  @Override
  public void add(Object value, long place) {
    count++;
  }

  @Override
  public void write(ByteSink out) {
    out.putNumber(count);
  }

  @Override
  public void merge(ByteSource written) {
    count += written.number();
  }

  @Override
  public @Nullable Object result(Iterator<byte[]> kept) {
    return finish.apply(count, kept);
  }
}
