package io.refinery.stream.kafka.placement;

import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.contracts.stored.stream.StoredPlacement;
import io.refinery.contracts.stored.stream.StoredProgress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link StatusLog} holds of one flow.
 *
 * @param statuses by instance, also of those that no longer run it
 * @param askedAt the offset of the last request for fresh figures, or -1
 */
public record PublishedStatus(
    @Nullable StoredPlacement placement,
    Map<String, StoredInstanceStatus> statuses,
    @Nullable StoredProgress progress,
    long askedAt) {
  public static final PublishedStatus NONE = new PublishedStatus(null, Map.of(), null, -1);

  public List<String> instances() {
    return placement == null ? List.of() : placement.getInstances();
  }

  /**
   * The instance that publishes the flow's progress: the first that has found its topics. One that
   * has only just come back would leave the flow unwatched until it has.
   */
  public @Nullable String reporter() {
    for (String instance : instances()) {
      StoredInstanceStatus status = statuses.get(instance);
      if (status != null && status.getTasks() > 0) {
        return instance;
      }
    }
    return instances().isEmpty() ? null : instances().get(0);
  }

  /** The statuses of the instances that run it now, in their order. */
  public Map<String, StoredInstanceStatus> running() {
    Map<String, StoredInstanceStatus> running = new LinkedHashMap<>();
    for (String instance : instances()) {
      StoredInstanceStatus status = statuses.get(instance);
      if (status != null) {
        running.put(instance, status);
      }
    }
    return running;
  }

  PublishedStatus withPlacement(@Nullable StoredPlacement next) {
    return new PublishedStatus(next, statuses, progress, askedAt);
  }

  PublishedStatus withStatus(String instance, @Nullable StoredInstanceStatus status) {
    Map<String, StoredInstanceStatus> next = new HashMap<>(statuses);
    next.compute(instance, (same, before) -> status);
    return new PublishedStatus(placement, next, progress, askedAt);
  }

  PublishedStatus withProgress(@Nullable StoredProgress next) {
    return new PublishedStatus(placement, statuses, next, askedAt);
  }

  PublishedStatus withRequest(long offset) {
    return new PublishedStatus(placement, statuses, progress, offset);
  }
}
