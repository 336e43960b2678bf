package io.refinery.engine.step;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Row;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parameter that bounds what a step remembers on a topic, if its keys come without end. */
public record Retention(
    @Shown(
            value = "Remember a group for",
            hint =
                "After its last row. It is for ever unless you say. A written period is kept a day for late rows.",
            use = Shown.Use.RARE_TOPIC)
        @Param(
            "On a topic: how long a group is remembered after its last row, at least; by default it is never forgotten. For windows: how long a replayed row can correct one that was written; the default is 1d.")
        @Nullable Duration retention) {
  /** This, or else the default of a step whose keys would come without end. */
  public Retention or(Duration otherwise) {
    return retention == null ? new Retention(otherwise) : this;
  }

  /**
   * On a topic, the action with its state bounded in time and size; otherwise the action itself.
   *
   * @param remembers what the state of one key means; see {@link Operator#fingerprint}
   */
  public Action bound(Scope scope, Action action, String remembers) {
    return bound(scope, action, remembers, List.of());
  }

  /** The same for a step that remembers these {@link Operator#figures}. */
  public Action bound(Scope scope, Action action, List<String> figures) {
    return bound(scope, action, String.join(" ", figures), figures);
  }

  private Action bound(Scope scope, Action action, String remembers, List<String> figures) {
    if (retention != null && retention.isZero()) {
      throw scope.refusal("retention", "nothing is remembered for no time", null);
    } else if (!scope.isStream()) {
      return action;
    }
    return new Bounded((KeyedAction) action, remembers, figures, retention);
  }

  /** The reject of a row that would take a key's state past the limit, if it would. */
  public static Outcome.@Nullable Rejected excess(long bytes) {
    return bytes <= Limits.KEY_STATE_BYTES
        ? null
        : new Outcome.Rejected(
            null,
            "the step would remember more of this row's group than the limit of %d MiB"
                .formatted(Limits.KEY_STATE_BYTES >> 20));
  }

  private record Bounded(
      KeyedAction action, String remembers, List<String> figures, @Nullable Duration retention)
      implements KeyedAction {
    @Override
    public byte @Nullable [] key(Row row) {
      return action.key(row);
    }

    @Override
    public Outcome apply(Row row, KeyState state) {
      byte[] key = Objects.requireNonNull(key(row));
      KeyState trial = new TrialState(state);
      Outcome outcome = action.apply(row, trial);
      byte[] after = trial.get();
      if (after == null || outcome instanceof Outcome.Rejected) {
        return outcome;
      }
      Outcome excess = excess((long) key.length + after.length);
      if (excess == null) {
        state.put(after);
      }
      return excess == null ? outcome : excess;
    }

    @Override
    public String fingerprint() {
      return action.fingerprint() + " " + remembers;
    }
  }
}
