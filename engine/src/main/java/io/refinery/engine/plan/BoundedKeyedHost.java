package io.refinery.engine.plan;

import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.HeldState;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.Regrouping.Leaving;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A keyed step on bounded input. Rows pass at once while the states fit in memory. From then on
 * they are held back, and sorted by key at the end, so that one state at a time is enough.
 */
final class BoundedKeyedHost implements WholeAction.Gathering {
  private static final int BYTES_PER_ENTRY = 112;

  /** Of a row that stands for the release of a key. No name in a flow holds this character. */
  private static final Shape RELEASE = Shape.of(List.of("\0release"));

  private final KeyedAction action;
  private final Workspace workspace;
  private final WholeAction.Onward onward;
  private final Allowance allowance;
  private Map<Bytes, byte[]> states = new HashMap<>();

  /** By the sort key of their key, and their number. */
  private Map<Bytes, byte[]> pages = new HashMap<>();

  private long grown;
  private long releasesOfAll;
  private @Nullable Overflow overflow;

  private record Overflow(Sorter states, Regrouping rows) {}

  BoundedKeyedHost(KeyedAction action, Workspace workspace, WholeAction.Onward onward) {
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
      holdBack(overflow, key, row);
    }
  }

  /** The rows from now on find nothing of these keys. */
  void release(Set<Bytes> keys) {
    for (Bytes key : keys) {
      if (overflow == null) {
        states.remove(key);
      } else {
        holdBack(overflow, key.array(), Row.of(RELEASE, List.of(true), new Origin.Made(0)));
      }
    }
  }

  void releaseAll() {
    if (overflow == null) {
      forgetStates();
    } else {
      releasesOfAll++;
    }
  }

  private void holdBack(Overflow to, byte[] key, Row row) {
    byte[] own =
        releasesOfAll == 0
            ? key
            : new ByteSink(48).put(key).put(-1).putNumber(releasesOfAll).toArray();
    to.rows.add(own, Regrouping.NOTHING, Regrouping.NOTHING, row);
  }

  @Override
  public void finish() {
    forgetStates();
    if (overflow != null) {
      Cursor earlier = overflow.states.read();
      overflow.rows.finish(
          group -> {
            KeyState[] state = {find(sortKey(group.key()), earlier)};
            return (row, order) -> {
              if (row.origin().isRecord() || !row.shape().names().equals(RELEASE.names())) {
                return action.apply(row, state[0]);
              }
              state[0] = new HeldState(null);
              return Outcome.DROP;
            };
          },
          Leaving.AS_THEY_CAME,
          onward);
      overflow.states.close();
    }
  }

  private Outcome applyInMemory(Row row, Bytes key) {
    grown = 0;
    Outcome outcome = action.apply(row, new InMemory(states, key));
    if (grown != 0 && !allowance.take(grown)) {
      Sorter sorted = workspace.sorter();
      states.forEach((each, its) -> sorted.add(sortKey(each.array()), its));
      pages.forEach((each, its) -> sorted.add(each.array(), its));
      forgetStates();
      overflow = new Overflow(sorted, new Regrouping(workspace));
    }
    return outcome;
  }

  private final class InMemory implements KeyState {
    private final Map<Bytes, byte[]> place;
    private final Bytes key;

    InMemory(Map<Bytes, byte[]> place, Bytes key) {
      this.place = place;
      this.key = key;
    }

    @Override
    public byte @Nullable [] get() {
      return place.get(key);
    }

    @Override
    public void put(byte[] state) {
      byte[] before = place.put(key, state);
      grown +=
          state.length + (before == null ? BYTES_PER_ENTRY + key.array().length : -before.length);
    }

    @Override
    public KeyState page(long number) {
      ByteSink own = new ByteSink(48).putBlock(key.array()).putNumber(number);
      return new InMemory(pages, new Bytes(own.toArray()));
    }
  }

  private void forgetStates() {
    states = new HashMap<>();
    pages = new HashMap<>();
    allowance.release();
  }

  /** Sorts states as {@link Regrouping} sorts groups. */
  private static byte[] sortKey(byte[] key) {
    return new ByteSink(key.length + 1).putBlock(key).toArray();
  }

  private static KeyState find(byte[] key, Cursor states) {
    while (states.hasEntry() && Arrays.compareUnsigned(states.key(), key) < 0) {
      states.advance();
    }
    KeyState found = new HeldState(null);
    for (; states.keyStartsWith(key); states.advance()) {
      ByteSource page = new ByteSource(states.key()).skip(key.length);
      (page.hasMore() ? found.page(page.number()) : found).put(states.value());
    }
    return found;
  }
}
