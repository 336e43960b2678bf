package io.refinery.profiles.store;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.ProfileChange;
import io.refinery.contracts.stored.ProfilePiece;
import io.refinery.contracts.stored.ProfileProgress;
import io.refinery.contracts.stored.ProfileSlice;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.contracts.stored.StoredBucket;
import io.refinery.engine.profile.Profile;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Puts each change in the store as it comes, and keeps nothing on the heap that a crash could lose.
 */
final class ProfileProcessor implements Processor<String, byte[], Void, Void> {
  static final String STORE = "statistics";

  private static final AvroCodec<ProfileChange> CHANGES = new AvroCodec<>(ProfileChange.class);
  private static final Duration SWEEP = Duration.ofSeconds(20);
  private static final Duration LONGEST_SWEEP = Duration.ofMillis(500);

  private final Duration retention;
  private final InstantSource clock;
  private ProcessorContext<Void, Void> context;
  private KeyValueStore<Bytes, byte[]> store;

  @SuppressWarnings("NullAway.Init") // Kafka Streams calls init before anything else
  ProfileProcessor(Duration retention, InstantSource clock) {
    this.retention = retention;
    this.clock = clock;
  }

  @Override
  public void init(ProcessorContext<Void, Void> context) {
    this.context = context;
    store = context.getStateStore(STORE);
    context.schedule(
        Collections.min(List.of(SWEEP, retention)),
        PunctuationType.WALL_CLOCK_TIME,
        time -> sweep());
  }

  @Override
  public void process(Record<String, byte[]> record) {
    // Changes come again if Kafka has forgotten the group's offsets.
    long offset = context.recordMetadata().orElseThrow().offset();
    byte[] applied = store.get(Keys.APPLIED);
    if (applied != null && offset <= ByteBuffer.wrap(applied).getLong()) {
      return;
    }
    String topicId = record.key();
    Object change = CHANGES.decode(record.value()).getChange();
    if (change instanceof ProfileSlice slice) {
      put(topicId, slice);
    } else if (change instanceof ProfilePiece piece) {
      add(topicId, piece);
    } else {
      Map<String, Long> offsets = new HashMap<>(new ProfileStoreReader(store, topicId).progress());
      offsets.putAll(((ProfileProgress) change).getOffsets());
      store.put(
          Keys.progress(topicId), ProfileStoreReader.PROGRESS.encode(new ProfileProgress(offsets)));
    }
    store.put(Keys.APPLIED, ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
  }

  private void put(String topicId, ProfileSlice slice) {
    byte[] content = new byte[slice.getContent().remaining()];
    slice.getContent().duplicate().get(content);
    store.put(Keys.slice(topicId, slice.getBlob(), slice.getNumber()), content);
  }

  private void add(String topicId, ProfilePiece piece) {
    StoredBucket bucket =
        new ProfileStoreReader(store, topicId).bucket(piece.getHour(), piece.getVersion());
    if (bucket == null) {
      bucket = new StoredBucket(piece.getHour(), piece.getVersion(), 0L, 0L, 0L, List.of(), 0L);
    }
    List<StoredBlob> blobs =
        Stream.concat(bucket.getBlobs().stream(), Stream.of(piece.getStatistics())).toList();
    StoredBucket grown =
        new StoredBucket(
            bucket.getHour(),
            bucket.getVersion(),
            bucket.getRows() + piece.getRows(),
            bucket.getUnreadable() + piece.getUnreadable(),
            bucket.getTombstones() + piece.getTombstones(),
            blobs,
            clock.millis());
    save(topicId, grown, MergePolicy.keptWhileBusy(blobs));
  }

  /** Blobs go only after the bucket has stopped naming them, as queries read meanwhile. */
  private void save(String topicId, StoredBucket bucket, int kept) {
    List<StoredBlob> all = bucket.getBlobs();
    List<StoredBlob> folded = all.subList(kept, all.size());
    StoredBucket saved = bucket;
    if (!folded.isEmpty()) {
      Profile merged = StatisticsCodec.empty();
      requireNonNull(new ProfileStoreReader(store, topicId).read(folded)).forEach(merged::merge);
      StoredBlob blob = StatisticsCodec.slice(merged, slice -> put(topicId, slice));
      saved =
          StoredBucket.newBuilder(bucket)
              .setBlobs(Stream.concat(all.stream().limit(kept), Stream.of(blob)).toList())
              .build();
    }
    store.put(
        Keys.bucket(topicId, bucket.getHour(), bucket.getVersion()),
        ProfileStoreReader.BUCKETS.encode(saved));
    remove(topicId, folded);
  }

  private void remove(String topicId, List<StoredBlob> blobs) {
    for (StoredBlob blob : blobs) {
      for (int number = 0; number < blob.getSlices(); number++) {
        store.put(Keys.slice(topicId, blob.getId(), number), null);
      }
    }
  }

  /** Drops expired hours and folds quiet ones. What is left undone waits for the next sweep. */
  private void sweep() {
    long deadline = System.nanoTime() + LONGEST_SWEEP.toNanos();
    try (var buckets = store.prefixScan(Keys.BUCKETS, new BytesSerializer())) {
      boolean hasTime = true;
      while (hasTime && buckets.hasNext()) {
        KeyValue<Bytes, byte[]> entry = buckets.next();
        StoredBucket bucket = ProfileStoreReader.BUCKETS.decode(entry.value);
        Duration idle = Duration.ofMillis(clock.millis() - bucket.getChangedAt());
        if (idle.compareTo(retention) > 0) {
          store.put(entry.key, null);
          remove(Keys.topicIdOf(entry.key), bucket.getBlobs());
        } else if (MergePolicy.isDue(bucket.getBlobs(), idle)) {
          save(Keys.topicIdOf(entry.key), bucket, 0);
          hasTime = System.nanoTime() < deadline;
        }
      }
    }
    context.commit();
  }
}
