package io.refinery.service.dataset;

import io.refinery.contracts.stored.StoredFeed;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a followed dataset's topic ended at one moment, for the dataset to catch up with. */
final class CatchUpOffsets implements Datasets.Demand {
  private static final Duration BETWEEN_DOUBTS = Duration.ofSeconds(2);

  /** A dataset's version, with its feed as of that version. */
  record Standing(int version, @Nullable StoredFeed feed) {}

  private final Supplier<Standing> standing;
  private final Cluster cluster;
  private final Map<String, Long> ends = new HashMap<>();
  private Instant nextDoubt = Instant.now().plus(BETWEEN_DOUBTS);
  private OptionalInt met = OptionalInt.empty();

  CatchUpOffsets(Supplier<Standing> standing, Cluster cluster) {
    this.standing = standing;
    this.cluster = cluster;
    StoredFeed feed = standing.get().feed;
    if (feed != null) {
      ends.putAll(DatasetFeeds.endsOf(feed.getTopic().getTopic(), cluster));
    }
  }

  /** The first version that will do stands, however fast newer ones come. */
  @Override
  public OptionalInt version() {
    Standing now = standing.get();
    StoredFeed feed = now.feed;
    if (met.isEmpty() && feed != null && Instant.now().isAfter(nextDoubt)) {
      // No reading will ever reach the end of a topic that has been deleted since.
      Map<String, Long> present = DatasetFeeds.endsOf(feed.getTopic().getTopic(), cluster);
      ends.replaceAll((partition, end) -> Math.min(end, present.getOrDefault(partition, 0L)));
      nextDoubt = Instant.now().plus(BETWEEN_DOUBTS);
    }
    if (met.isEmpty() && (feed == null || isReachedBy(feed))) {
      met = OptionalInt.of(now.version);
    }
    return met;
  }

  @Override
  public @Nullable String fault() {
    StoredFeed feed = standing.get().feed;
    return feed == null || feed.getKeepsRows() ? null : feed.getFault();
  }

  private boolean isReachedBy(StoredFeed feed) {
    Map<String, Long> read =
        feed.getFault() == null || feed.getKeepsRows() ? feed.getEnds() : Map.of();
    return ends.entrySet().stream()
        .allMatch(end -> read.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }
}
