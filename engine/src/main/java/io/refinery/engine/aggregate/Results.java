package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists of values as bytes. Unlike a row's, these may be failures. */
final class Results {
  private Results() {}

  static ByteSink write(List<? extends @Nullable Object> results, ByteSink out) {
    out.putNumber(results.size());
    for (Object result : results) {
      ValueCodec.write(
          result instanceof Failure failure ? failure.reason() : result,
          out.put(result instanceof Failure ? 1 : 0));
    }
    return out;
  }

  static List<@Nullable Object> read(ByteSource in) {
    List<@Nullable Object> results = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      results.add(in.next() == 1 ? new Failure(ValueCodec.readText(in)) : ValueCodec.read(in));
    }
    return results;
  }
}
