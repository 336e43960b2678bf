package io.refinery.stream.state;

import io.refinery.contracts.stored.stream.StoredPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Hands each part of a task its own named state, and has them all save before a commit. */
public final class TaskState {
  private final KeyValueStore store;
  private final StoredPosition saved;
  private final List<Consumer<StoredPosition.Builder>> savers = new ArrayList<>();

  /** The position is the one that was committed with the store. */
  public TaskState(KeyValueStore store, StoredPosition saved) {
    this.saved = saved;
    this.store = store;
  }

  public NamedState of(StateName name) {
    return new NamedState(store, name);
  }

  /** The position with which the task began. */
  public StoredPosition saved() {
    return saved;
  }

  /** For a part that keeps changes on the heap. It may fill in its share of the position too. */
  public void onSave(Consumer<StoredPosition.Builder> saver) {
    savers.add(saver);
  }

  public void save(StoredPosition.Builder position) {
    savers.forEach(saver -> saver.accept(position));
  }
}
