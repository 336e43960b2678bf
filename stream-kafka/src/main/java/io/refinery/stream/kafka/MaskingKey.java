package io.refinery.stream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.engine.step.Secrets;
import io.refinery.service.cluster.Cluster;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The process's secrets, and the random key under which masked record keys are digested. The first
 * flow that masks makes it. Whoever does so at the same moment, the topic's first record counts.
 */
final class MaskingKey implements Secrets {
  private static final TopicPartition PLACE = new TopicPartition(Topics.PREFIX + "masking-key", 0);
  private static final int BYTES = 32;

  private final RuntimeContext context;
  private final Secrets named = Secrets.ofProcess();
  private @Nullable String key;

  MaskingKey(RuntimeContext context) {
    this.context = context;
  }

  @Override
  public @Nullable String find(String name) {
    return named.find(name);
  }

  @Override
  public String maskingKey() {
    if (key == null) {
      context
          .cluster()
          .findOrCreate(
              PLACE.topic(),
              1,
              Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
      key = first();
    }
    if (key == null) {
      propose();
      key = first();
    }
    if (key == null) {
      throw new NotReadyException("the topic " + PLACE.topic() + " is not ready yet");
    }
    return key;
  }

  private @Nullable String first() {
    long end =
        requireNonNull(context.cluster().offsets(List.of(PLACE), OffsetSpec.latest()).get(PLACE));
    List<String> keys = new ArrayList<>();
    context.reader().read(PLACE, 0, end, record -> keys.add(new String(record.value(), UTF_8)));
    return keys.isEmpty() ? null : keys.get(0);
  }

  /** Each proposal has a record key of its own, so that compaction keeps the first. */
  private void propose() {
    Map<String, Object> settings = new HashMap<>(context.kafka().clientSettings());
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000);
    Producer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    try {
      Cluster.answer(producer.send(new ProducerRecord<>(PLACE.topic(), 0, random(), random())));
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private static byte[] random() {
    byte[] bytes = new byte[BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes).getBytes(UTF_8);
  }
}
