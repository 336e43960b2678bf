package io.refinery.stream.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Notices partitions that have work, and commit nothing. Times are in milliseconds. */
final class StallDetector {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int NAMED = 10;

  private record Standstill(Object position, long since, long seen) {}

  private final Map<Integer, Standstill> standstills = new TreeMap<>();

  synchronized void see(int partition, Object position, boolean hasWork, long now) {
    Standstill before = standstills.remove(partition);
    if (hasWork) {
      long since = before != null && before.position.equals(position) ? before.since : now;
      standstills.put(partition, new Standstill(position, since, now));
    }
  }

  /** The flow has another reason to stand still, so the time until now does not count. */
  synchronized void excuse() {
    standstills.clear();
  }

  /** Which partitions have stood still for too long, in words, if any has. */
  synchronized @Nullable String reason() {
    List<Integer> stalled =
        standstills.entrySet().stream()
            .filter(each -> each.getValue().seen - each.getValue().since >= PATIENCE.toMillis())
            .map(Map.Entry::getKey)
            .toList();
    if (stalled.isEmpty()) {
      return null;
    }
    return "records are waiting in %s %s%s, where nothing was committed for over %d seconds"
        .formatted(
            stalled.size() == 1 ? "partition" : "partitions",
            stalled.stream().limit(NAMED).map(String::valueOf).collect(Collectors.joining(", ")),
            stalled.size() > NAMED ? " and " + (stalled.size() - NAMED) + " more" : "",
            PATIENCE.toSeconds());
  }
}
