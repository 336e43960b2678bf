package io.refinery.runner.script;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a script made of a row.
 *
 * @param nanos the processor time that it took
 */
record Reply(long nanos, @Nullable String failure, List<Edit> rows) {
  /**
   * A row, as its differences from the script's input.
   *
   * @param dropped the positions of the columns that are gone
   */
  record Edit(List<Integer> dropped, Map<String, @Nullable Object> written) {}

  static Reply failed(long nanos, String reason) {
    return new Reply(nanos, reason, List.of());
  }

  static String tooSlow(Duration limit) {
    long millis = limit.toMillis();
    return "the script took longer than its limit of "
        + (millis % 1000 == 0 ? limit.toSeconds() + "s" : millis + "ms");
  }

  void write(ByteSink out) {
    ValueCodec.write(failure, out.putNumber(nanos));
    out.putNumber(rows.size());
    for (Edit row : rows) {
      out.putNumber(row.dropped.size());
      row.dropped.forEach(out::putNumber);
      ValueCodec.write(row.written, out);
    }
  }

  static Reply read(ByteSource in) {
    long nanos = in.number();
    String failure = (String) ValueCodec.read(in);
    List<Edit> rows = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      List<Integer> dropped = new ArrayList<>();
      for (int columns = in.count(); columns > 0; columns--) {
        dropped.add(in.count());
      }
      rows.add(new Edit(dropped, ValueCodec.readObject(in)));
    }
    return new Reply(nanos, failure, rows);
  }
}
