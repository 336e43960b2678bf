package io.refinery.profiles.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refinery.contracts.stored.StoredBucket;
import io.refinery.engine.profile.Profile;
import io.refinery.profiles.store.ProfileStoreReader;
import io.refinery.profiles.store.StatisticsCodec;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Merges buckets. It remembers the merged quiet ones, so that asking again costs only the busy
 * ones.
 */
final class BucketMerger {
  private static final long CACHE_BYTES = 64L << 20;
  private static final int BUSY_BUCKETS = 2;

  /** Every change gives a bucket a new last blob, so the ids of those stand for the content. */
  private final Cache<List<Long>, byte[]> remembered =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .<List<Long>, byte[]>weigher((ids, bytes) -> bytes.length + 32 * ids.size())
          .build();

  Profile merge(ProfileStoreReader reader, List<StoredBucket> buckets) {
    Set<StoredBucket> busy =
        buckets.stream()
            .sorted(Comparator.comparingLong(StoredBucket::getChangedAt).reversed())
            .limit(BUSY_BUCKETS)
            .collect(Collectors.toSet());
    Profile profile = StatisticsCodec.empty();
    mergeQuiet(reader, buckets.stream().filter(bucket -> !busy.contains(bucket)).toList(), profile);
    buckets.stream().filter(busy::contains).forEach(bucket -> reader.mergeInto(profile, bucket));
    return profile;
  }

  private void mergeQuiet(ProfileStoreReader reader, List<StoredBucket> quiet, Profile empty) {
    byte[] known = remembered.getIfPresent(idsOf(quiet));
    if (known != null) {
      empty.merge(known);
      return;
    }
    List<StoredBucket> read =
        quiet.stream()
            .map(bucket -> reader.mergeInto(empty, bucket))
            .filter(Objects::nonNull)
            .toList();
    remembered.put(idsOf(read), empty.toBytes());
  }

  private static List<Long> idsOf(List<StoredBucket> buckets) {
    return buckets.stream()
        .map(StoredBucket::getBlobs)
        .map(blobs -> blobs.get(blobs.size() - 1).getId())
        .toList();
  }
}
