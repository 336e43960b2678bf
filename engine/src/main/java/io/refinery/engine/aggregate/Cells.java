package io.refinery.engine.aggregate;

import java.util.ArrayList;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;
import io.refinery.engine.value.ValueCodec;

/** Lists of values as bytes. Unlike a row's, these may be failures. */
final class Cells {
  private Cells() {}

  static ByteSink write(List<? extends @Nullable Object> cells, ByteSink out) {
    out.putNumber(cells.size());
    for (Object cell : cells) {
      ValueCodec.write(cell instanceof Failure failure ? failure.reason() : cell, out.put(cell instanceof Failure ? 1 : 0));
    }
    return out;
  }

  static List<@Nullable Object> read(ByteSource in) {
    List<@Nullable Object> cells = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      cells.add(in.next() == 1 ? new Failure(ValueCodec.readText(in)) : ValueCodec.read(in));
    }
    return cells;
  }
}
