package io.refinery.profiles.read;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Says which topics sit out a commit. Writing and merging sketches costs the same however many
 * records they hold, so a topic whose records pour in is committed less often than the others.
 */
final class BusyTopics {
  private static final int MANY_RECORDS = 5_000;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);
  private static final Duration PAUSE = Duration.ofMillis(300);

  private record Uncommitted(long records, Instant first, Instant last) {
    boolean isBusy(Instant now) {
      return records >= MANY_RECORDS
          && now.isBefore(first.plus(LONGEST_WAIT))
          && now.isBefore(last.plus(PAUSE));
    }
  }

  private final Map<String, Uncommitted> byId = new HashMap<>();

  void read(String topicId, int records, Instant now) {
    byId.merge(
        topicId,
        new Uncommitted(records, now, now),
        (before, more) -> new Uncommitted(before.records + more.records, before.first, more.last));
  }

  /** The ids of the topics that can wait. */
  Set<String> at(Instant now) {
    return byId.entrySet().stream()
        .filter(each -> each.getValue().isBusy(now))
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  void committedAllBut(Set<String> topicIds) {
    byId.keySet().retainAll(topicIds);
  }
}
