package io.refinery.stream.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.envelope.Payload;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.json.ListRecords;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.time.Instant;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes rejects as lines of JSON, on one thread. */
public final class RejectLines {
  private final IntFunction<Optional<FlowVersion>> versions;
  private final RecordFormats formats;
  private final IdentityHashMap<StreamSource, SourceReader> readers = new IdentityHashMap<>();
  private final JsonRowWriter rows = new JsonRowWriter();
  private final JsonRowReader corrections = new JsonRowReader();
  private boolean outage;

  public RejectLines(IntFunction<Optional<FlowVersion>> versions, RecordFormats formats) {
    this.versions = versions;
    this.formats = formats;
  }

  public String line(StoredReject reject) {
    return new String(members(reject).put('}').toArray(), UTF_8);
  }

  public String line(StoredSettled settled) {
    ByteSink out = members(settled.getReject());
    Json.write(settled.getOutcome(), member("settled", out));
    Json.write(Instant.ofEpochMilli(settled.getAt()), member("settled_at", out));
    return new String(out.put('}').toArray(), UTF_8);
  }

  private ByteSink members(StoredReject reject) {
    SourceRecord record = SourceRecord.of(reject.getSource());
    ByteSink out = new ByteSink(256).put('{');
    Json.write("origin", out);
    Json.write(record.origin(), out.put(':'));
    if (!record.source().equals(Flow.LONE_SOURCE)) {
      Json.write(record.source(), member("source", out));
    }
    Json.write(reject.getWhy().getStep(), member("step", out));
    Json.write(reject.getWhy().getColumn(), member("column", out));
    Json.write(reject.getWhy().getReason(), member("reason", out));
    Json.write(reject.getWhy().getValue(), member("value", out));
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
    writeValue("record", reject, record, out);
    if (reject.getOriginal() != null) {
      writeValue("original", reject, SourceRecord.of(reject.getOriginal()), out);
    }
    return out;
  }

  private void writeValue(String name, StoredReject reject, SourceRecord record, ByteSink out) {
    if (read(reject, reader -> value(record, reader)) instanceof Fields fields) {
      rows.write(new Row(fields, new Origin.Numbered(record.row())), member(name, out));
    } else {
      writeBytes(name, record.value(), out);
    }
  }

  private static @Nullable Object binaryKey(SourceRecord record, SourceReader reader) {
    return reader.hasBinaryKeys() && record.key() != null
        ? reader.key(record.key(), record.headers())
        : null;
  }

  private @Nullable Reading value(SourceRecord record, SourceReader reader) {
    byte[] value = record.value();
    if (value == null) {
      return null;
    }
    Reading reading =
        record.replayContext().corrected() || record.isWindow()
            ? corrections.read(value)
            : reader.value(value, record.headers());
    if (reading instanceof Fields list && list.shape().size() == 0) {
      // A bare list has no fields to show, so its bytes are.
      return ListRecords.asOneRow(list);
    }
    return reading instanceof ChangeEvent change
        ? change.event()
        : reading instanceof Payload inner ? inner.event() : reading;
  }

  private @Nullable Object read(
      StoredReject reject, Function<SourceReader, @Nullable Object> part) {
    StoredRecord record = reject.getSource();
    SourceReader reader =
        versions
            .apply(reject.getVersion())
            .map(version -> version.sourceOf(record.getSourceName(), record.getTopic()))
            .map(source -> readers.computeIfAbsent(source, formats::reader))
            .orElse(null);
    try {
      return reader == null || outage ? null : part.apply(reader.on(record.getTopic()));
    } catch (UnavailableException away) {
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
