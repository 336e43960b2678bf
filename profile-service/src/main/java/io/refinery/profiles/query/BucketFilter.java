package io.refinery.profiles.query;

import io.refinery.contracts.stored.StoredBucket;
import io.refinery.profiles.store.Hours;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some of a topic's buckets: the hours that touch a period, and one version's or everyone's. */
record BucketFilter(Instant from, Instant to, @Nullable Integer version) {

  BucketFilter {
    if (from.isAfter(to)) {
      throw new InvalidQueryException(
          422, "the period ends at " + to + ", before it starts at " + from);
    }
    from = from.truncatedTo(ChronoUnit.HOURS);
  }

  boolean holds(StoredBucket bucket) {
    Instant start = Hours.start(bucket.getHour());
    return !start.isBefore(from)
        && start.isBefore(to)
        && (version == null || version == bucket.getVersion());
  }

  /** As a query gives it. */
  Map<String, String> parameters() {
    return Map.of(
        "from",
        from.equals(Instant.MIN) ? "" : from.toString(),
        "to",
        to.equals(Instant.MAX) ? "" : to.toString(),
        "version",
        Objects.toString(version, ""));
  }
}
