package io.refinery.engine.row;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives records that spell their names alike the same shape. One cache serves one thread. */
public final class ShapeCache {
  private static final int MOST_BYTES_REMEMBERED = 128 * 1024;

  private final Map<Bytes, Shape> shapes = new HashMap<>();
  private int bytesRemembered;
  private byte[] lastSpelling = new byte[0];
  private @Nullable Shape last;

  public Shape of(ByteSink spelling, Supplier<Shape> ifNew) {
    Shape shape = last;
    if (shape != null
        && Arrays.equals(
            lastSpelling, 0, lastSpelling.length, spelling.array(), 0, spelling.size())) {
      return shape;
    }
    Bytes key = new Bytes(spelling.toArray());
    shape = shapes.get(key);
    if (shape == null) {
      shape = ifNew.get();
      if (bytesRemembered > MOST_BYTES_REMEMBERED) {
        shapes.clear();
        bytesRemembered = 0;
      }
      bytesRemembered += spelling.size();
      shapes.put(key, shape);
    }
    lastSpelling = key.array();
    last = shape;
    return shape;
  }
}
