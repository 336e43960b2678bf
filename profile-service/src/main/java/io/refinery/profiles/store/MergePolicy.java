package io.refinery.profiles.store;

import io.refinery.contracts.stored.StoredBlob;
import java.time.Duration;
import java.util.List;

/**
 * Says which of a bucket's blobs to merge into one. A large blob is rewritten only once about as
 * much has come after it, so a commit costs what it adds and not what the hour holds.
 */
final class MergePolicy {
  private static final int MOST_BLOBS = 32;
  private static final long SMALL_BYTES = 1 << 20;

  private MergePolicy() {}

  /** How many of the oldest blobs stay as they are, just after one was added. */
  static int keptWhileBusy(List<StoredBlob> blobs) {
    long later = size(blobs.subList(1, blobs.size()));
    if (blobs.size() <= MOST_BLOBS && later <= Math.max(SMALL_BYTES, blobs.get(0).getSize())) {
      return blobs.size();
    }
    int kept = 0;
    while (kept < blobs.size() - 2 && blobs.get(kept).getSize() > later) {
      later -= blobs.get(++kept).getSize();
    }
    return kept;
  }

  /** Whether to merge all the blobs of a bucket that has had no change for this long. */
  static boolean isDue(List<StoredBlob> blobs, Duration idle) {
    boolean muchAdded = 8 * size(blobs.subList(1, blobs.size())) > blobs.get(0).getSize();
    return blobs.size() > 1
        && idle.compareTo(muchAdded ? Duration.ofSeconds(10) : Duration.ofHours(1)) > 0;
  }

  private static long size(List<StoredBlob> blobs) {
    return blobs.stream().mapToLong(StoredBlob::getSize).sum();
  }
}
