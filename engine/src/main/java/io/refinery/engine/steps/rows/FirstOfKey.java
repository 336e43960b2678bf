package io.refinery.engine.steps.rows;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.ValueCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deduplication at work. A key's state is the time of the row that was last kept. */
record FirstOfKey(RowKey rowKey, @Nullable Duration retention, @Nullable Slot time)
    implements KeyedAction {
  private static final Conversion TO_TIMESTAMP = Conversion.to(Type.TIMESTAMP);
  private static final byte[] SEEN = new byte[0];

  @Override
  public byte @Nullable [] key(Row row) {
    return rowKey.namesOnlyNulls(row) ? null : rowKey.bytes(row);
  }

  @Override
  public Outcome apply(Row row, KeyState state) {
    Object when = timeOrFailure(row);
    if (time != null && !(when instanceof Instant)) {
      String reason = when instanceof Failure failure ? failure.reason() : "the time is missing";
      return new Outcome.Rejected(time.name(), reason);
    }
    byte[] kept = state.get();
    if (retention == null || !(when instanceof Instant now)) {
      if (kept == null) {
        state.put(SEEN);
      }
      return Outcome.keepIf(kept == null);
    }
    Duration since =
        kept == null || kept.length == 0 ? retention : Duration.between(decode(kept), now);
    if (since.abs().compareTo(retention) < 0) {
      return Outcome.DROP;
    }
    // Even an older row starts the period anew, or one dated far ahead would let all others by.
    ByteSink encoded = new ByteSink(16);
    ValueCodec.write(now, encoded);
    state.put(encoded.toArray());
    return Outcome.KEEP;
  }

  @Override
  public @Nullable Instant time(Row row) {
    return timeOrFailure(row) instanceof Instant instant ? instant : null;
  }

  @Override
  public String fingerprint() {
    return "deduplicate "
        + rowKey.fingerprint()
        + (time == null ? "" : " by " + Text.fold(time.name()));
  }

  private @Nullable Object timeOrFailure(Row row) {
    return time == null ? row.origin().time() : TO_TIMESTAMP.apply(time.get(row));
  }

  private static Instant decode(byte[] state) {
    return (Instant) Objects.requireNonNull(ValueCodec.read(new ByteSource(state)));
  }
}
