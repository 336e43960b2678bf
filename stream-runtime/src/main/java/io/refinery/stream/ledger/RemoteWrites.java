package io.refinery.stream.ledger;

import io.refinery.contracts.stored.stream.StoredRemoteWrites;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;

/**
 * What a task has sent to other tasks for them to write, until they acknowledge it. The records
 * that end meanwhile are still pending, as {@link Positions} counts them.
 *
 * <p>The shuffle keeps the order between two tasks, so one request acknowledges all that went
 * before it. One batch waits for its answers while the next gathers, however busy the flow is.
 */
public final class RemoteWrites {
  private static final class Batch {
    final Set<Integer> tasks = new TreeSet<>();
    final Map<String, Long> out = new HashMap<>();
    long ended;
    boolean requested;
  }

  private final Deque<Batch> batches = new ArrayDeque<>();

  RemoteWrites(List<StoredRemoteWrites> saved) {
    for (StoredRemoteWrites stored : saved) {
      Batch batch = new Batch();
      batch.tasks.addAll(stored.getTasks());
      batch.out.putAll(stored.getOut());
      batch.ended = stored.getEnded();
      batch.requested = stored.getRequested();
      batches.add(batch);
    }
  }

  public void sentTo(int task) {
    if (batches.isEmpty() || batches.getLast().requested) {
      batches.add(new Batch());
    }
    batches.getLast().tasks.add(task);
  }

  /** Names the tasks that are now to be asked for an acknowledgement, if any are. */
  public void request(IntConsumer task) {
    Batch first = batches.peekFirst();
    if (first != null && !first.requested) {
      first.requested = true;
      first.tasks.forEach(task::accept);
    }
  }

  public void acknowledgedBy(int task) {
    Set<Integer> awaited = batches.getFirst().tasks;
    awaited.remove(task);
    if (awaited.isEmpty()) {
      batches.removeFirst();
    }
  }

  void recordEnded() {
    if (!batches.isEmpty()) {
      batches.getLast().ended++;
    }
  }

  void recordOut(String source) {
    if (!batches.isEmpty()) {
      batches.getLast().out.merge(source, 1L, Long::sum);
    }
  }

  List<StoredRemoteWrites> stored() {
    return batches.stream()
        .map(
            batch ->
                new StoredRemoteWrites(
                    List.copyOf(batch.tasks), batch.requested, batch.ended, Map.copyOf(batch.out)))
        .toList();
  }
}
