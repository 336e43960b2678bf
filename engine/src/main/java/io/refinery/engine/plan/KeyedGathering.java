package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.HeldState;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.Regrouping.Leaving;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A keyed step on bounded input. Rows pass at once while the states fit in memory. From then on
 * they are held back, and sorted by key at the end, so that one state at a time is enough.
 */
final class KeyedGathering implements WholeAction.Gathering {
  private static final int BYTES_PER_ENTRY = 112;

  private final KeyedAction action;
  private final Workspace workspace;
  private final WholeAction.Onward onward;
  private final Allowance allowance;
  private Map<Bytes, byte[]> states = new HashMap<>();
  private @Nullable Overflow overflow;

  private record Overflow(Sorter states, Regrouping rows) {}

  KeyedGathering(KeyedAction action, Workspace workspace, WholeAction.Onward onward) {
    this.action = action;
    this.workspace = workspace;
    this.onward = onward;
    allowance = workspace.allowance();
  }

  @Override
  public void add(Row row) {
    byte[] key;
    try {
      key = action.key(row);
    } catch (RuntimeException defect) {
      onward.pass(row, Plan.broken(defect));
      return;
    }
    if (overflow == null) {
      onward.pass(row, key == null ? Outcome.KEEP : applyInMemory(row, new Bytes(key)));
    } else if (key == null) {
      overflow.rows.addUnchanged(row);
    } else {
      overflow.rows.add(key, Regrouping.NOTHING, Regrouping.NOTHING, row);
    }
  }

  @Override
  public void finish() {
    forgetStates();
    if (overflow != null) {
      Cursor earlier = overflow.states.read();
      overflow.rows.finish(
          group -> {
            KeyState state = new HeldState(find(sortKey(group.key()), earlier));
            return (row, order) -> action.apply(row, state);
          },
          Leaving.AS_THEY_CAME,
          onward);
      overflow.states.close();
    }
  }

  private Outcome applyInMemory(Row row, Bytes key) {
    byte[] before = states.get(key);
    KeyState state = new HeldState(before);
    Outcome outcome = action.apply(row, state);
    byte[] after = state.get();
    if (after != null) {
      states.put(key, after);
      int had = before == null ? -BYTES_PER_ENTRY - key.array().length : before.length;
      if (!allowance.take(after.length - had)) {
        Sorter sorted = workspace.sorter();
        states.forEach((each, its) -> sorted.add(sortKey(each.array()), its));
        forgetStates();
        overflow = new Overflow(sorted, new Regrouping(workspace));
      }
    }
    return outcome;
  }

  private void forgetStates() {
    states = new HashMap<>();
    allowance.release();
  }

  /** Sorts states as {@link Regrouping} sorts groups. */
  private static byte[] sortKey(byte[] key) {
    return new ByteSink(key.length + 1).putBlock(key).toArray();
  }

  private static byte @Nullable [] find(byte[] key, Cursor states) {
    while (states.hasEntry() && Arrays.compareUnsigned(states.key(), key) < 0) {
      states.advance();
    }
    return states.keyStartsWith(key) ? states.value() : null;
  }
}
