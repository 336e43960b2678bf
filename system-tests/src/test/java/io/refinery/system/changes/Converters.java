package io.refinery.system.changes;

import io.apicurio.registry.utils.converter.avro.AvroData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;

/** Turns Debezium's records into bytes, as a Connect worker does. */
record Converters(Converter keys, Converter values) {
  private static final int SCHEMAS = 20;

  /** Connect's own, with those of a connector's settings that are meant for them. */
  static Converters json(Map<String, String> settings) {
    return new Converters(json(settings, "key.converter."), json(settings, "value.converter."));
  }

  /** Apicurio's mapping in Confluent's framing. The registry gives a subject's schema its id. */
  static Converters avro(ToIntBiFunction<String, org.apache.avro.Schema> registry) {
    return new Converters(new Avro("-key", registry), new Avro("-value", registry));
  }

  /** Such a file cannot hold tombstones. */
  static void writeAvro(List<SourceRecord> records, Path file) throws IOException {
    AvroData mapping = new AvroData(SCHEMAS);
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.create(mapping.fromConnectSchema(records.get(0).valueSchema()), file.toFile());
      for (SourceRecord record : records) {
        if (record.value() != null) {
          out.append(mapping.fromConnectData(record.valueSchema(), record.value()));
        }
      }
    }
  }

  ProducerRecord<byte[], byte[]> convert(SourceRecord record) {
    String topic = record.topic();
    var converted =
        new ProducerRecord<>(
            topic,
            keys.fromConnectData(topic, record.keySchema(), record.key()),
            values.fromConnectData(topic, record.valueSchema(), record.value()));
    for (Header header : record.headers()) {
      converted
          .headers()
          .add(
              header.key(),
              new SimpleHeaderConverter()
                  .fromConnectHeader(topic, header.key(), header.schema(), header.value()));
    }
    return converted;
  }

  private static Converter json(Map<String, String> settings, String prefix) {
    Map<String, String> own = new HashMap<>();
    settings.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            own.put(name.substring(prefix.length()), value);
          }
        });
    JsonConverter converter = new JsonConverter();
    converter.configure(own, prefix.startsWith("key"));
    return converter;
  }

  private static final class Avro implements Converter {
    private final AvroData mapping = new AvroData(SCHEMAS);
    private final Map<org.apache.avro.Schema, Integer> ids = new HashMap<>();
    private final String suffix;
    private final ToIntBiFunction<String, org.apache.avro.Schema> registry;

    Avro(String suffix, ToIntBiFunction<String, org.apache.avro.Schema> registry) {
      this.suffix = suffix;
      this.registry = registry;
    }

    @Override
    public byte[] fromConnectData(String topic, Schema schema, Object value) {
      if (value == null) {
        return null;
      }
      org.apache.avro.Schema avro = mapping.fromConnectSchema(schema);
      int id = ids.computeIfAbsent(avro, each -> registry.applyAsInt(topic + suffix, each));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
      try {
        new GenericDatumWriter<>(avro)
            .write(
                mapping.fromConnectData(schema, value),
                EncoderFactory.get().directBinaryEncoder(out, null));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return out.toByteArray();
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {}

    @Override
    public SchemaAndValue toConnectData(String topic, byte[] value) {
      throw new UnsupportedOperationException("a source connector only writes");
    }
  }
}
