package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Remembers the one value that sorts first. */
final class Pick implements Accumulator {
  private final Measure.Sorting sorting;
  private byte[] key = new byte[0];
  private byte[] picked = new byte[0];

  Pick(Measure.Sorting sorting) {
    this.sorting = sorting;
  }

  Measure.Sorting sorting() {
    return sorting;
  }

  @Override
  public void add(Object value, long place) {
    byte[] candidate = sorting.key(value, place);
    if (wins(candidate)) {
      ByteSink encoded = new ByteSink(16);
      ValueCodec.write(value, encoded);
      key = candidate;
      picked = encoded.toArray();
    }
  }

  @Override
  public void write(ByteSink out) {
    out.putBlock(key).putBlock(picked);
  }

  @Override
  public void merge(ByteSource written) {
    byte[] stored = written.block();
    byte[] value = written.block();
    byte[] candidate = stored.length == 0 ? stored : sorting.restored(stored, value);
    if (candidate.length > 0 && wins(candidate)) {
      key = candidate;
      picked = value;
    }
  }

  @Override
  public @Nullable Object result(Iterator<byte[]> kept) {
    return key.length == 0 ? null : ValueCodec.read(new ByteSource(picked));
  }

  @Override
  public long extraBytes() {
    return (long) key.length + picked.length;
  }

  private boolean wins(byte[] candidate) {
    return key.length == 0 || Arrays.compareUnsigned(candidate, key) < 0;
  }
}
