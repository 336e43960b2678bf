package io.refinery.service.stream.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.service.stream.format.Outage;
import io.refinery.service.stream.format.SourceReader;
import io.refinery.service.stream.topic.Topic;
import io.refinery.service.stream.topic.TopicReader;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Lists a flow's open rejects from the ledger's changelog, one at a time, as lines of JSON. */
public final class OpenRejects {
  private final IntFunction<@Nullable SourceReader> readerOfVersion;
  private final Consumer<String> lines;
  private final JsonRowWriter rows = new JsonRowWriter();
  private long wanted;
  private boolean outage;

  public OpenRejects(
      IntFunction<@Nullable SourceReader> readerOfVersion, long limit, Consumer<String> lines) {
    this.readerOfVersion = readerOfVersion;
    this.lines = lines;
    wanted = limit;
  }

  public void list(TopicReader reader, Topic ledger, Map<TopicPartition, Long> ends) {
    for (TopicPartition partition : ledger.allPartitions()) {
      if (wanted > 0) {
        reader.read(partition, 0, requireNonNull(ends.get(partition)), this::offer);
      }
    }
  }

  private boolean offer(ConsumerRecord<byte[], byte[]> entry) {
    if (LedgerFormat.isReject(entry.key())) {
      lines.accept(line(LedgerFormat.REJECTS.decode(entry.value())));
      wanted--;
    }
    return wanted > 0;
  }

  private String line(StoredReject reject) {
    SourceRecord record = SourceRecord.of(reject.getSource());
    ByteSink out = new ByteSink(256).put('{');
    Json.write("origin", out);
    Json.write(record.origin(), out.put(':'));
    Json.write(reject.getWhy().getStep(), member("step", out));
    Json.write(reject.getWhy().getColumn(), member("column", out));
    Json.write(reject.getWhy().getReason(), member("reason", out));
    Json.write((long) reject.getVersion(), member("version", out));
    Json.write(
        record.timestamp() < 0 ? null : Instant.ofEpochMilli(record.timestamp()),
        member("timestamp", out));
    Object key = read(reject, reader -> binaryKey(record, reader));
    if (key == null || key instanceof Failure) {
      writeBytes("key", record.key(), out);
    } else {
      Json.write(key, member("key", out));
    }
    if (read(reject, reader -> value(record, reader)) instanceof Fields fields) {
      rows.write(new Row(fields, new Origin.Numbered(record.row())), member("record", out));
    } else {
      writeBytes("record", record.value(), out);
    }
    return new String(out.put('}').toArray(), UTF_8);
  }

  private static @Nullable Object binaryKey(SourceRecord record, SourceReader reader) {
    return reader.hasBinaryKeys() && record.key() != null
        ? reader.key(record.key(), record.headers())
        : null;
  }

  private static @Nullable Reading value(SourceRecord record, SourceReader reader) {
    Reading reading =
        record.value() == null ? null : reader.value(record.value(), record.headers());
    return reading instanceof ChangeEvent change ? change.event() : reading;
  }

  private @Nullable Object read(
      StoredReject reject, Function<SourceReader, @Nullable Object> part) {
    SourceReader reader = readerOfVersion.apply(reject.getVersion());
    try {
      return reader == null || outage ? null : part.apply(reader);
    } catch (Outage away) {
      // The bytes can still be listed, without waiting again for each record.
      outage = true;
      return null;
    }
  }

  /** As text; bytes that text cannot spell exactly follow in Base64. */
  private static void writeBytes(String name, byte @Nullable [] bytes, ByteSink out) {
    String text = bytes == null ? null : new String(bytes, UTF_8);
    Json.write(text, member(name, out));
    if (bytes != null && text != null && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
      Json.write(new Bytes(bytes), member(name + "_base64", out));
    }
  }

  private static ByteSink member(String name, ByteSink out) {
    Json.write(name, out.put(','));
    return out.put(':');
  }
}
