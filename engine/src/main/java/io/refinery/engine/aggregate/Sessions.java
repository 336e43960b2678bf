package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** Finds the session of each row, in whatever order the rows come. */
final class Sessions {
  private final Duration gap;
  private final Sorter byTime;

  /** Hears of one row, with what was stored for it. */
  @FunctionalInterface
  interface Listener {
    void accept(byte[] key, Window.Span session, ByteSource stored);
  }

  Sessions(Duration gap, Workspace workspace) {
    this.gap = gap;
    byTime = workspace.sorter();
  }

  void add(byte[] key, Instant moment, byte[] stored) {
    ByteSink value = new ByteSink(stored.length + 16);
    ValueCodec.write(moment, value);
    byTime.add(
        new ByteSink(key.length + 16).putBlock(key).put(OrderKey.ofValue(moment)).toArray(),
        value.put(stored).toArray());
  }

  void finish(Listener listener) {
    Cursor ahead = byTime.read();
    Cursor behind = byTime.read();
    while (ahead.hasEntry()) {
      byte[] key = new ByteSource(ahead.key()).block();
      byte[] prefix = new ByteSink(key.length + 1).putBlock(key).toArray();
      Instant start = moment(new ByteSource(ahead.value()));
      Instant end = start.plus(gap);
      long rows = 0;
      for (; ahead.keyStartsWith(prefix); ahead.advance(), rows++) {
        Instant moment = moment(new ByteSource(ahead.value()));
        if (!moment.isBefore(end)) {
          break;
        }
        end = moment.plus(gap);
      }
      for (; rows > 0; behind.advance(), rows--) {
        ByteSource stored = new ByteSource(behind.value());
        moment(stored);
        listener.accept(key, new Window.Span(start, end), stored);
      }
    }
    byTime.close();
  }

  private static Instant moment(ByteSource value) {
    return (Instant) Objects.requireNonNull(ValueCodec.read(value));
  }
}
