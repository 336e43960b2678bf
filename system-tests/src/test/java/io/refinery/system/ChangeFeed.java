package io.refinery.system;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.testing.Installation;
import io.refinery.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Changes a table at random, and tells a topic of each change as Debezium would, in Avro. */
final class ChangeFeed {
  static final String TABLE =
      "create table origin (id bigint primary key, status text, price numeric(12, 2), at timestamptz)";

  private static final Schema KEY =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Key", "fields": [{"name": "id", "type": "long"}]}""");
  private static final Schema EVENT =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Envelope", "fields": [
                {"name": "before", "type": ["null", {"type": "record", "name": "Value", "fields": [
                  {"name": "id", "type": "long"},
                  {"name": "status", "type": ["string", "null"], "default": "new"},
                  {"name": "price", "type":
                    {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}},
                  {"name": "at", "type":
                    {"type": "long", "connect.name": "io.debezium.time.MicroTimestamp"}}]}]},
                {"name": "after", "type": ["null", "Value"]},
                {"name": "op", "type": "string"}]}""");
  private static final Instant FIRST = Instant.parse("2026-01-31T09:30:00.123456Z");

  private final Random random = new Random(4);
  private final Map<Long, GenericRecord> rows = new HashMap<>();
  private final Installation refinery;
  private final TestDatabase database;
  private final String topic;
  private final int keySchema;
  private final int eventSchema;

  ChangeFeed(Installation refinery, TestDatabase database, String topic) throws Exception {
    this.refinery = refinery;
    this.database = database;
    this.topic = topic;
    keySchema = register(topic + "-key", KEY);
    eventSchema = register(topic + "-value", EVENT);
  }

  void change(int times) throws IOException {
    List<String> statements = new ArrayList<>();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", refinery.bootstrap(), "max.in.flight.requests.per.connection", 1);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int n = 0; n < times; n++) {
        long id = random.nextInt(40);
        GenericRecord before = rows.remove(id);
        statements.add("delete from origin where id = " + id);
        GenericRecord after =
            before != null && random.nextInt(3) == 0 ? null : insert(id, statements);
        String op = after == null ? "d" : before == null ? "c" : "u";
        byte[] key = framed(keySchema, record(KEY, id));
        var unused =
            producer.send(
                new ProducerRecord<>(
                    topic, key, framed(eventSchema, record(EVENT, before, after, op))));
        if (after == null) {
          unused = producer.send(new ProducerRecord<>(topic, key, null));
        }
      }
    }
    database.execute(statements.toArray(String[]::new));
  }

  private GenericRecord insert(long id, List<String> statements) {
    String status = random.nextInt(3) == 0 ? null : "s" + random.nextInt(100);
    BigDecimal price = BigDecimal.valueOf(random.nextInt(), 2);
    Instant at = FIRST.plusSeconds(random.nextInt(1_000_000));
    statements.add(
        "insert into origin values (%d, %s, %s, '%s')"
            .formatted(id, status == null ? null : "'" + status + "'", price, at));
    Schema value = EVENT.getField("after").schema().getTypes().get(1);
    long micros = at.getEpochSecond() * 1_000_000 + at.getNano() / 1_000;
    rows.put(
        id,
        record(value, id, status, ByteBuffer.wrap(price.unscaledValue().toByteArray()), micros));
    return rows.get(id);
  }

  private static GenericRecord record(Schema schema, Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }

  private static byte[] framed(int schemaId, GenericRecord record) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
    new GenericDatumWriter<>(record.getSchema())
        .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }

  private int register(String subject, Schema schema) throws Exception {
    ObjectMapper json = new ObjectMapper();
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:"
                        + refinery.registryPort()
                        + "/subjects/"
                        + subject
                        + "/versions"))
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    json.writeValueAsString(Map.of("schema", schema.toString()))))
            .build();
    return json.readTree(
            HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body())
        .get("id")
        .asInt();
  }
}
