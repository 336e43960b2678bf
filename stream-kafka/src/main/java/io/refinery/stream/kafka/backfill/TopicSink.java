package io.refinery.stream.kafka.backfill;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSink;
import io.refinery.contracts.UnavailableException;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One topic target of a run. Its first rows wait in memory, as they settle its schemas. */
final class TopicSink implements RowSink {
  private static final int SAMPLE_ROWS = 10_000;
  private static final long SAMPLE_BYTES = 16 << 20;

  private record Routed(Row row, Delivery delivery) {}

  private record Refused(Row row, Reject reject) {}

  private final Map<String, BackfilledTopic> topics = new LinkedHashMap<>();
  private final HeldRecords held;
  private final UnaryOperator<RuntimeException> wording;
  private final List<Routed> sample = new ArrayList<>();
  private final List<Refused> refused = new ArrayList<>();
  private long sampleBytes;
  private boolean settled;

  /** {@code wording} explains a failure of the cluster or the registry. */
  TopicSink(List<BackfilledTopic> all, HeldRecords held, UnaryOperator<RuntimeException> wording) {
    all.forEach(topic -> topics.put(topic.name(), topic));
    this.held = held;
    this.wording = wording;
  }

  @Override
  public @Nullable Failure write(Row row) {
    return write(row, new Delivery(0, null));
  }

  @Override
  public @Nullable Failure write(Row row, Delivery delivery) {
    if (settled) {
      Reject reject = hold(row, delivery);
      return reject == null
          ? null
          : new Failure(
              (reject.column() == null ? "" : "in " + Values.quote(reject.column()) + ", ")
                  + reject.reason());
    }
    sample.add(new Routed(row.copy(), delivery));
    sampleBytes +=
        Json.write(row.toObject()).length()
            + (row.fields() == null ? 0 : row.fields().bytes().length);
    if (sample.size() == SAMPLE_ROWS || sampleBytes > SAMPLE_BYTES) {
      settle();
    }
    return null;
  }

  private void settle() {
    settled = true;
    List<Row> rows = sample.stream().map(Routed::row).toList();
    List<Object> keys =
        sample.stream().flatMap(each -> Stream.ofNullable(each.delivery.key())).toList();
    try {
      topics.values().stream()
          .map(topic -> topic.propose(rows, keys))
          .toList()
          .forEach(Runnable::run);
    } catch (KafkaException | UnavailableException e) {
      throw wording.apply(e);
    }
    for (Routed each : sample) {
      Reject reject = hold(each.row, each.delivery);
      if (reject != null) {
        refused.add(new Refused(each.row, reject));
      }
    }
    sample.clear();
  }

  private @Nullable Reject hold(Row row, Delivery delivery) {
    BackfilledTopic topic =
        delivery.topic() == null
            ? topics.values().iterator().next()
            : requireNonNull(topics.get(delivery.topic()));
    try {
      return topic.write(row, delivery, held);
    } catch (UnavailableException e) {
      throw wording.apply(e);
    }
  }

  @Override
  public void flush(BiConsumer<Row, Reject> rejects) {
    if (!settled) {
      settle();
    }
    refused.forEach(each -> rejects.accept(each.row, each.reject));
  }

  @Override
  public void finish() {}

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
