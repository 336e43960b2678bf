package io.refinery.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.typed.TypedRowReader;
import io.refinery.contracts.Sinks;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads the bytes of records as rows and keys. One instance serves one task. */
public final class Records {
  /** About what the worker keeps of a record besides its value. */
  private static final int RECORD_OVERHEAD = 500;

  private final Settings settings;
  private final JsonRowReader json = new JsonRowReader();
  private final TypedRowReader typed = new TypedRowReader();
  private @Nullable WireReader avro;

  public Records(Settings settings) {
    this.settings = settings;
  }

  public static TopicPartition partitionOf(SinkRecord record) {
    return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
  }

  /** About how many bytes a record takes while it waits. */
  public static long memory(SinkRecord record) {
    return RECORD_OVERHEAD + (record.value() instanceof byte[] value ? value.length : 0L);
  }

  public static Row row(Fields fields, SinkRecord record) {
    return new Row(fields, new Origin.Numbered(record.originalKafkaOffset() + 1));
  }

  static byte @Nullable [] header(SinkRecord record, String name) {
    Header header = record.headers().lastWithName(name);
    return header == null ? null : (byte[]) header.value();
  }

  /** Only a flow can ask for that, and not whoever may write to a topic of JSON or Avro. */
  public boolean emptiesTable(SinkRecord record) {
    return header(record, Sinks.TRUNCATE) != null
        && settings.getString(Sinks.VALUE_FORMAT).equals(Sinks.TYPED);
  }

  /** Reads a record that is no tombstone. */
  public Reading value(SinkRecord record) {
    byte[] value = (byte[]) record.value();
    return switch (settings.getString(Sinks.VALUE_FORMAT)) {
      case "avro" -> avro().read(WireReader.framed(value, header(record, WireReader.VALUE_HEADER)));
      case Sinks.TYPED -> typed.read(value);
      default -> json.read(value);
    };
  }

  /** The key as a value, or a {@link Failure}. */
  public @Nullable Object key(SinkRecord record) {
    byte[] key = (byte[]) record.key();
    if (key == null) {
      return null;
    }
    return switch (settings.getString(Sinks.KEY_FORMAT)) {
      case "avro" -> avro().value(WireReader.framed(key, header(record, WireReader.KEY_HEADER)));
      case "json" -> Json.parse(new String(key, UTF_8));
      case Sinks.TYPED ->
          typed.read(key) instanceof Fields fields
              ? row(fields, record).toObject()
              : new Failure("no flow wrote it");
      default -> new String(key, UTF_8);
    };
  }

  private WireReader avro() {
    if (avro == null) {
      String url = settings.secret(Sinks.REGISTRY_URL);
      if (url == null) {
        throw new DataRefusal("Avro needs a schema registry; set " + Sinks.REGISTRY_URL);
      }
      avro = new WireReader(new SchemaRegistry(url));
    }
    return avro;
  }
}
