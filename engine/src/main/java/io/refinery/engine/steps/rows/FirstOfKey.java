package io.refinery.engine.steps.rows;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Deduplication at work. A key's state is its {@link KeptTimes}. */
record FirstOfKey(
    RowKey rowKey, @Nullable Duration within, @Nullable Duration retention, @Nullable Slot time)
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
    if (within == null || !(when instanceof Instant now)) {
      boolean isFirst = state.get() == null;
      if (isFirst) {
        state.put(SEEN);
      }
      return Outcome.keepIf(isFirst);
    }
    KeptTimes kept = new KeptTimes(state, within);
    if (kept.isNear(now)) {
      return Outcome.DROP;
    }
    kept.add(now);
    return Outcome.KEEP;
  }

  @Override
  public boolean standsForRow() {
    return true;
  }

  @Override
  public boolean readsWholeRow() {
    return rowKey.isOfAll();
  }

  @Override
  public @Nullable Instant time(Row row, int input) {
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
}
