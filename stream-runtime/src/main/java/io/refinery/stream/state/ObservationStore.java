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

  /**
   * A single O would be the end of the range that {@code StaleReplayGuard} clears, which includes
   * it.
   */
  private static final byte[] KEY = {'O', 'b'};

  private final KeyValueStore store;
  private @Nullable ReadyVersion current;
  private int saved;

  public ObservationStore(KeyValueStore store) {
    this.store = store;
  }

  /** Tells a plan what this task knows. */
  public void restore(ReadyVersion ready) {
    Observations observations = ready.plan().observations();
    if (!observations.areTaken()) {
      return;
    }
    save();
    observations.recall(ready.version().observations());
    byte[] bytes = store.get(KEY);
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

  public void save() {
    if (current != null && current.plan().observations().changes() != saved) {
      Observations observations = current.plan().observations();
      saved = observations.changes();
      store.put(
          KEY, CODEC.encode(new StoredObservations(current.number(), observations.snapshot())));
    }
  }
}
