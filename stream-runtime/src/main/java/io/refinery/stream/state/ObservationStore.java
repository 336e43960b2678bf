package io.refinery.stream.state;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.StoredObservations;
import io.refinery.engine.privacy.Observations;
import io.refinery.stream.version.ReadyVersion;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a plan has learnt of its records, in the transaction of the records that taught it.
 */
public final class ObservationStore {
  private static final AvroCodec<StoredObservations> CODEC =
      new AvroCodec<>(StoredObservations.class);

  private final KeyValueStore store;
  private @Nullable ReadyVersion current;
  private int saved;

  public ObservationStore(TaskState state) {
    store = state.of(StateName.OBSERVATIONS);
    state.onSave(position -> save());
  }

  /** Tells a plan what this task knows. */
  public void restore(ReadyVersion ready) {
    Observations observations = ready.plan().observations();
    if (!observations.areTaken()) {
      return;
    }
    save();
    observations.recall(ready.version().observations());
    byte[] bytes = store.get(NamedState.FIRST);
    if (bytes != null) {
      StoredObservations stored = CODEC.decode(bytes);
      if (stored.getVersion() == ready.number()) {
        observations.recall(stored.getSubjects());
      } else {
        observations.inherit(stored.getSubjects());
      }
    }
    if (current == null || current.number() <= ready.number()) {
      current = ready;
      saved = -1;
    }
  }

  private void save() {
    if (current != null && current.plan().observations().changes() != saved) {
      Observations observations = current.plan().observations();
      saved = observations.changes();
      store.put(
          NamedState.FIRST,
          CODEC.encode(new StoredObservations(current.number(), observations.snapshot())));
    }
  }
}
