package io.refinery.service.flow;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.debezium.Debezium;
import io.refinery.connectors.debezium.RowSchemas;
import io.refinery.connectors.delimited.DelimitedRecords;
import io.refinery.connectors.registry.AvroWireSchema;
import io.refinery.connectors.registry.JsonWireSchema;
import io.refinery.connectors.registry.RegistryRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.SourceSchemas;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.connectors.text.TextLine;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.schemas.SchemaType;
import io.refinery.service.catalog.Catalog;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.operator.RecordOrigin;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a source when its flow is published.
 *
 * @param rows some of its most recent
 * @param schemas those that the registry has for it, the subject's newest first
 */
public record SourceSample(RowSchema rowSchema, List<Row> rows, List<WireSchema> schemas) {
  static final SourceSample NONE = new SourceSample(RowSchema.UNKNOWN, List.of(), List.of());

  private static final int MOST_TOPICS = 8;

  private record RecentRecord(
      ConsumerRecord<byte[], byte[]> record, SourceReader reader, int source) implements Origin {
    List<Header> headers() {
      return reader.headers(record.value(), KafkaHeaders.of(record.headers()));
    }

    @Override
    public long row() {
      return record.offset() + 1;
    }

    @Override
    public @Nullable Object key() {
      Object key = record.key() == null ? null : reader.key(record.key(), headers());
      return key instanceof Failure ? null : key;
    }

    @Override
    public @Nullable Object decodedKey() {
      return record.key() == null ? null : reader.decodeKey(record.key(), headers());
    }

    @Override
    public List<HeaderText> headerTexts() {
      return RecordOrigin.asText(headers());
    }

    @Override
    public @Nullable String header(String name) {
      byte[] value = Header.last(headers(), name);
      return value == null ? null : new String(value, StandardCharsets.UTF_8);
    }

    @Override
    public Position position() {
      return new Position(record.topic(), record.partition(), record.offset());
    }

    @Override
    public Instant time() {
      return Instant.ofEpochMilli(record.timestamp());
    }
  }

  /** What the flow's source of this name would read, or a {@link Refusal}. */
  public static StreamSource resolve(Flow flow, String source, Catalog catalog) {
    return new FlowDependencies(catalog, flow.name()).sourceOf(flow, source).in(flow);
  }

  /** Reads the source as its flow would. For Avro, it may find the registry away. */
  static SourceSample take(
      StreamSource source, List<String> existing, TopicLookup topics, SchemaRegistry registry) {
    List<String> sampled = existing.stream().limit(MOST_TOPICS).toList();
    return take(
        source,
        sampled,
        each -> sampled.forEach(topic -> topics.read(topic, each)),
        registry,
        (record, fault) -> {});
  }

  /** The same for any records of these topics of the source that have a value. */
  public static SourceSample take(
      StreamSource source,
      List<String> topics,
      Consumer<Consumer<ConsumerRecord<byte[], byte[]>>> records,
      SchemaRegistry registry,
      BiConsumer<ConsumerRecord<byte[], byte[]>, Reading.Unreadable> unreadable) {
    SourceReader reader = new TopicFormats(registry).reader(source);
    Set<Schema> written = new LinkedHashSet<>();
    List<Row> rows = new ArrayList<>();
    records.accept(
        record -> {
          RecentRecord origin = new RecentRecord(record, reader.on(record.topic()), source.place());
          Reading reading = origin.reader.value(record.value(), KafkaHeaders.of(record.headers()));
          if (reading instanceof Reading.Unreadable fault) {
            unreadable.accept(record, fault);
          } else if (reading instanceof Fields fields) {
            ChangeEvent change = fields instanceof ChangeEvent event ? event : null;
            Schema writer = AvroTypes.writerOf(change == null ? fields : change.event());
            if (writer != null) {
              written.add(writer);
            }
            if (change == null || change.kind() == ChangeEvent.Kind.ROW) {
              rows.addAll(fields.rows(origin));
            }
          }
        });
    List<WireSchema> schemas = new ArrayList<>();
    topics.forEach(topic -> schemas.addAll(newestSchema(source, topic, rows, registry)));
    written.stream()
        .map(AvroWireSchema::new)
        .filter(each -> !schemas.contains(each))
        .forEach(schemas::add);
    if (source.definition().envelope() != null
        && source.definition().envelope() != Envelope.CLOUDEVENTS) {
      List<Schema> ofRows = RowSchemas.of(AvroWireSchema.among(schemas));
      schemas.clear();
      ofRows.forEach(each -> schemas.add(new AvroWireSchema(each)));
    }
    RowSchema rowSchema = ContentsSurvey.sampled(rowSchemaOf(source, schemas, rows), rows);
    return rowSchema.columns().isEmpty() || rowSchema.columns().size() > Limits.COLUMNS
        ? NONE
        : new SourceSample(rowSchema, rows, schemas);
  }

  private static RowSchema rowSchemaOf(
      StreamSource source, List<WireSchema> schemas, List<Row> rows) {
    RowSchema declared = SourceSchemas.rowSchema(schemas, rows);
    return switch (source.format()) {
      case TEXT -> source.definition().envelope() == null ? TextLine.ROW_SCHEMA : sampled(rows);
      case CSV, TSV ->
          Objects.requireNonNullElseGet(
              new DelimitedRecords(source.format(), source.definition().options()).rowSchema(),
              () -> sampled(rows));
      case AVRO, PROTOBUF -> declared.columns().isEmpty() ? sampled(rows) : declared;
      default -> {
        RowSchema seen = sampled(rows);
        // A schema is that of the record around the list, not of its rows.
        for (Column column :
            source.definition().options().records() == null
                ? declared.columns()
                : List.<Column>of()) {
          seen =
              seen.with(
                  Objects.requireNonNullElse(seen.find(column.name()), column)
                      .carrying(column.name()));
        }
        yield seen;
      }
    };
  }

  /** JSON has a schema only if its records say so, or if it has none yet and its subject does. */
  private static List<WireSchema> newestSchema(
      StreamSource source, String topic, List<Row> rows, SchemaRegistry registry) {
    SchemaType type = ValueReader.schemaType(source.format());
    boolean isPlain = type == SchemaType.JSON && rows.stream().noneMatch(JsonWireSchema::describes);
    try {
      SchemaRegistry.Latest latest =
          type == null || (isPlain && !rows.isEmpty()) ? null : registry.latest(topic + "-value");
      if (latest != null && latest.schema().type() != type && !isPlain) {
        throw new Refusal(
            source.definition().node().nearest("format").span(),
            "\"%s-value\" is a schema of %s".formatted(topic, latest.schema().type().title()),
            "give the source format: " + Text.lower(latest.schema().type().name()));
      }
      return latest == null || latest.schema().type() != type
          ? List.of()
          : List.of(latest.schema());
    } catch (RegistryRefusal refusal) {
      throw new Refusal(
          source.definition().node().span(),
          "\"" + topic + "-value\" cannot be used: " + refusal.reason(),
          "mend the schema, or read another topic");
    } catch (UnavailableException away) {
      if (isPlain) {
        return List.of();
      }
      throw away;
    }
  }

  private static RowSchema sampled(List<Row> rows) {
    Map<String, Type> types = new LinkedHashMap<>();
    for (int i = 0; i < rows.size() && types.size() <= Limits.COLUMNS; i++) {
      if (rows.get(i).fields() instanceof ChangeEvent change) {
        Debezium.columnsOf(change).forEach(each -> types.merge(each.name(), each.type(), Type::or));
      } else {
        rows.get(i).shape().names().forEach(name -> types.put(name, Type.ANY));
      }
    }
    return new RowSchema(
        types.entrySet().stream().map(each -> new Column(each.getKey(), each.getValue())).toList(),
        RowSchema.Extent.SAMPLED);
  }
}
