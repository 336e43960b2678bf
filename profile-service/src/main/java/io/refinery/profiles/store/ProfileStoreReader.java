package io.refinery.profiles.store;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.ProfileProgress;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.contracts.stored.StoredBucket;
import io.refinery.engine.profile.Profile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** Reads what a store holds of one topic, while the store's own thread may be changing it. */
public final class ProfileStoreReader {
  static final AvroCodec<StoredBucket> BUCKETS = new AvroCodec<>(StoredBucket.class);
  static final AvroCodec<ProfileProgress> PROGRESS = new AvroCodec<>(ProfileProgress.class);

  private final ReadOnlyKeyValueStore<Bytes, byte[]> store;
  private final String topicId;

  ProfileStoreReader(ReadOnlyKeyValueStore<Bytes, byte[]> store, String topicId) {
    this.store = store;
    this.topicId = topicId;
  }

  /** The offsets before which every record is in the buckets, by the number of the partition. */
  public Map<String, Long> progress() {
    byte[] stored = store.get(Keys.progress(topicId));
    return stored == null ? Map.of() : PROGRESS.decode(stored).getOffsets();
  }

  /** The oldest hour first. */
  public List<StoredBucket> buckets() {
    List<StoredBucket> buckets = new ArrayList<>();
    try (var entries = store.prefixScan(Keys.buckets(topicId), new BytesSerializer())) {
      entries.forEachRemaining(entry -> buckets.add(BUCKETS.decode(entry.value)));
    }
    return buckets;
  }

  /**
   * Merges a bucket into a profile. One that was folded since it was listed is read as it is now.
   *
   * @return the bucket as it was read, or null if it has expired
   */
  public @Nullable StoredBucket mergeInto(Profile profile, StoredBucket listed) {
    StoredBucket bucket = listed;
    while (bucket != null) {
      List<byte[]> blobs = read(bucket.getBlobs());
      if (blobs != null) {
        blobs.forEach(profile::merge);
        return bucket;
      }
      StoredBucket now = bucket(bucket.getHour(), bucket.getVersion());
      if (now != null && now.getBlobs().equals(bucket.getBlobs())) {
        throw new IllegalStateException("the store lacks statistics that one of its buckets names");
      }
      bucket = now;
    }
    return null;
  }

  @Nullable StoredBucket bucket(long hour, int version) {
    byte[] stored = store.get(Keys.bucket(topicId, hour, version));
    return stored == null ? null : BUCKETS.decode(stored);
  }

  /** Null if a part of one is gone. */
  @Nullable List<byte[]> read(List<StoredBlob> blobs) {
    List<byte[]> read = new ArrayList<>();
    for (StoredBlob blob : blobs) {
      ByteBuffer whole = ByteBuffer.allocate(Math.toIntExact(blob.getSize()));
      for (int number = 0; number < blob.getSlices(); number++) {
        byte[] slice = store.get(Keys.slice(topicId, blob.getId(), number));
        if (slice == null) {
          return null;
        }
        whole.put(slice);
      }
      read.add(whole.array());
    }
    return read;
  }
}
