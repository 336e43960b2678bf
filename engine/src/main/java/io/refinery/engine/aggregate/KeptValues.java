package io.refinery.engine.aggregate;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The results that need every value of a group. They read the values once, and hold few. */
final class KeptValues {
  private KeptValues() {}

  static byte[] encode(Object value) {
    ByteSink encoded = new ByteSink(16);
    ValueCodec.write(value, encoded);
    return encoded.toArray();
  }

  /** The values are keys, and equal ones stand together. */
  static long distinct(Iterator<byte[]> kept) {
    long distinct = 0;
    byte[] last = new byte[0];
    while (kept.hasNext()) {
      byte[] next = kept.next();
      distinct += Arrays.equals(next, last) ? 0 : 1;
      last = next;
    }
    return distinct;
  }

  /** Interpolates between the two nearest of the ascending values. */
  static @Nullable Object percentile(BigDecimal share, long count, Iterator<byte[]> kept) {
    if (count == 0) {
      return null;
    }
    BigDecimal position = share.multiply(BigDecimal.valueOf(count - 1));
    for (long skipped = 0; skipped < position.longValue(); skipped++) {
      kept.next();
    }
    BigDecimal fraction = position.subtract(BigDecimal.valueOf(position.longValue()));
    Number below = number(kept.next());
    Number above = fraction.signum() == 0 ? below : number(kept.next());
    BigDecimal low = Numbers.exact(below);
    BigDecimal result =
        low.add(Numbers.exact(above).subtract(low).multiply(fraction).stripTrailingZeros());
    return below instanceof Double || above instanceof Double
        ? (Object) result.doubleValue()
        : Numbers.bounded(result);
  }

  static Object list(long count, Iterator<byte[]> kept) {
    if (count > Limits.LIST_ITEMS) {
      return new Failure("the list has " + count + " items, and the limit is " + Limits.LIST_ITEMS);
    }
    List<@Nullable Object> items = new ArrayList<>();
    long bytes = 0;
    while (kept.hasNext()) {
      byte[] item = kept.next();
      bytes += item.length;
      if (bytes > Limits.RECORD_BYTES) {
        return new Failure(
            "the list is larger than the limit of " + (Limits.RECORD_BYTES >> 20) + " MiB");
      }
      items.add(ValueCodec.read(new ByteSource(item)));
    }
    return Collections.unmodifiableList(items);
  }

  private static Number number(byte[] encoded) {
    return (Number) Objects.requireNonNull(ValueCodec.read(new ByteSource(encoded)));
  }
}
