package io.refinery.profiles.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.stored.ProfileChange;
import io.refinery.contracts.stored.ProfilePiece;
import io.refinery.contracts.stored.ProfileProgress;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.contracts.stored.StoredBucket;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.testing.Fixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeeperTest {
  private static final AvroCodec<ProfileChange> CODEC = new AvroCodec<>(ProfileChange.class);
  private static final String TOPIC = "id-of-a-topic";

  private final MockProcessorContext<Void, Void> context = new MockProcessorContext<>();
  private final KeyValueStore<Bytes, byte[]> store =
      Stores.keyValueStoreBuilder(
              Stores.inMemoryKeyValueStore(ProfileProcessor.STORE),
              Serdes.Bytes(),
              Serdes.ByteArray())
          .withLoggingDisabled()
          .build();
  private final ProfileStoreReader reader = new ProfileStoreReader(store, TOPIC);
  private Instant now = Instant.parse("2026-01-31T09:00:00Z");
  private final ProfileProcessor keeper = new ProfileProcessor(Duration.ofDays(14), () -> now);
  private long offset;
  private long value;

  @BeforeEach
  void start() {
    store.init(context.getStateStoreContext(), store);
    keeper.init(context);
  }

  @Test
  void smallChangesLeaveALargeHourUnwrittenAndLoseNothing() {
    add(7, 50_000);
    StoredBlob large = reader.buckets().get(0).getBlobs().get(0);
    Random random = new Random(1);
    for (int change = 0; change < 300; change++) {
      add(7, 1 + random.nextInt(20));
      assertThat(reader.buckets().get(0).getBlobs()).startsWith(large).hasSizeLessThanOrEqualTo(32);
    }
    assertThat(merged(reader.buckets().get(0)).report(ProfileLevel.BASIC).columns().get(0).unique())
        .isEqualTo(value);
  }

  @Test
  void aQueryThatListedABucketBeforeItWasFoldedStillGetsAllOfIt() {
    add(7, 10);
    add(7, 10);
    StoredBucket listed = reader.buckets().get(0);
    sweepAfter(Duration.ofMinutes(1));

    assertThat(reader.buckets().get(0).getBlobs()).hasSize(1);
    assertThat(merged(listed).rows()).isEqualTo(20);
  }

  @Test
  void anHourExpiresByItsLastChangeAndLeavesNothingBehind() {
    add(7, 10);
    add(8, 10);
    sweepAfter(Duration.ofDays(10));
    add(7, 10);
    sweepAfter(Duration.ofDays(10));
    assertThat(reader.buckets()).extracting(StoredBucket::getHour).containsExactly(7L);

    sweepAfter(Duration.ofDays(10));
    try (var left = store.all()) {
      assertThat(left).toIterable().extracting(entry -> entry.key).containsExactly(Keys.APPLIED);
    }
  }

  @Test
  void goesOnFromAStoreThatAnyReleaseHasLeft() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("profile-store", this::afterTwoHours)) {
      entries().keySet().forEach(key -> store.delete(Bytes.wrap(HexFormat.of().parseHex(key))));
      fixture.forEach((key, entry) -> store.put(Bytes.wrap(HexFormat.of().parseHex(key)), entry));
      offset = 0;
      add(7, 10);
      offset = 100;
      add(8, 1);

      assertThat(reader.buckets())
          .extracting(bucket -> merged(bucket).rows())
          .containsExactly(10L, 6L);
      assertThat(reader.progress()).isEqualTo(Map.of("0", 15L));
    }
  }

  private Map<String, byte[]> afterTwoHours() {
    add(7, 10);
    add(8, 5);
    send(new ProfileProgress(Map.of("0", 15L)));
    return entries();
  }

  private Map<String, byte[]> entries() {
    Map<String, byte[]> all = new HashMap<>();
    try (var entries = store.all()) {
      entries.forEachRemaining(
          entry -> all.put(HexFormat.of().formatHex(entry.key.get()), entry.value));
    }
    return all;
  }

  @Test
  void changesThatComeAgainCountOnce() {
    add(7, 10);
    offset = 0;
    add(7, 10);
    assertThat(merged(reader.buckets().get(0)).rows()).isEqualTo(10);
  }

  private void add(long hour, int rows) {
    Profile profile = StatisticsCodec.empty();
    Shape shape = Shape.of(List.of("n"));
    for (int row = 0; row < rows; row++) {
      profile.add(Row.of(shape, List.of(value++), new Origin.Numbered(1)));
    }
    send(
        new ProfilePiece(hour, 0, (long) rows, 0L, 0L, StatisticsCodec.slice(profile, this::send)));
  }

  private void send(Object change) {
    context.setRecordMetadata("changes", 0, offset++);
    keeper.process(new Record<>(TOPIC, CODEC.encode(new ProfileChange(change)), 0));
  }

  private void sweepAfter(Duration time) {
    now = now.plus(time);
    context.scheduledPunctuators().get(0).getPunctuator().punctuate(0);
  }

  private Profile merged(StoredBucket bucket) {
    Profile profile = StatisticsCodec.empty();
    reader.mergeInto(profile, bucket);
    return profile;
  }
}
