package io.refinery.stream.format;

import io.refinery.connectors.debezium.Debezium;
import io.refinery.connectors.envelope.ConnectEnvelope;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.RowSchema;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every format and envelope that a topic may have, with the schemas of a registry. */
public final class TopicFormats implements RecordFormats {
  private final SchemaRegistry registry;
  private final JsonRecords json = new JsonRecords();

  public TopicFormats(SchemaRegistry registry) {
    this.registry = registry;
  }

  @Override
  public SourceReader reader(StreamSource stream) {
    List<String> topics = stream.subscription().topics();
    return topics.size() == 1
        ? reader(stream, topics.get(0))
        : new TopicReaders(topic -> reader(stream, topic));
  }

  private SourceReader reader(StreamSource stream, @Nullable String topic) {
    Source source = stream.definition();
    RegistrySource records = new RegistrySource(registry, stream, topic, json.reader(stream));
    if (source.envelope() == null) {
      return records;
    }
    return switch (source.envelope()) {
      case CONNECT -> new ConnectReader(records, new ConnectEnvelope());
      case CLOUDEVENTS -> new CloudEventReader(records);
      case DEBEZIUM ->
          new ChangeReader(
              records,
              records::keyFields,
              source.node().get("key_format") == null ? null : source.keyFormat(),
              new Debezium(),
              new JsonRowReader());
    };
  }

  @Override
  public TargetWriter writer(StreamTarget stream, RowSchema rowSchema) {
    Target target = stream.definition();
    if (target.takesTypedRows()) {
      return new TypedTarget(target.keys());
    }
    TargetWriter plain = json.writer(stream, rowSchema);
    boolean isText =
        stream.format() == Format.TEXT
            || stream.format() == Format.CSV
            || stream.format() == Format.TSV;
    return new RegistryTarget(
        registry, stream, rowSchema, isText ? new TextTarget(stream, plain) : plain);
  }
}
