package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.avro.AvroWriter;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TopicFormats;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HiddenValuesInAvroIT extends OneFlow {
  @TempDir Path registryData;
  private LocalRegistry server;
  private SchemaRegistry registry;

  @Override
  RecordFormats formats() {
    try {
      server = LocalRegistry.start(registryData, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    registry = new SchemaRegistry(server.url());
    return new TopicFormats(registry);
  }

  @AfterEach
  void stopRegistry() {
    server.close();
  }

  @Test
  void anAliasIsFollowedAndANewNameWithoutOneIsARejectThatAddsNoField() {
    topics.create(in, 1);
    String nested = "{'name':'u','type':{'type':'record','name':'U','fields':[%s]}}";
    send(
        null,
        avro(
            record(text("email", ""), nested.formatted(text("ssn", ""))),
            "{'email':'kim@example.org','u':{'ssn':'1'}}"));
    send(
        null,
        avro(
            record(text("reach", "'email'"), nested.formatted(text("tax", "'ssn'"))),
            "{'reach':'lee@example.org','u':{'tax':'2'}}"));
    send(null, avro(record(text("email_address", "")), "{'email_address':'max@example.org'}"));
    publishAvro("{op: mask, columns: [email, u.ssn], width: 1}");

    awaitCounts(2, 0, 1);
    assertThat(read(2, ConsumerRecord::value))
        .allMatch(row -> row.startsWith("{'email':'*'"))
        .anyMatch(row -> row.contains("'tax':'*'"));
    assertThat(registry.latest(out + "-value").schema().text().text())
        .doesNotContain("reach", "email_address");
  }

  @Test
  void anAvroKeyIsHiddenMemberByMemberThoughTheFlowDoesNotDeclareIt() {
    topics.create(in, 1);
    String number = "{'name':'member','type':'long'}";
    byte[] key = avro(record(text("shop", ""), number), "{'shop':'a','member':4711}");
    send(key, avro(record(number), "{'member':4711}"));
    send(key, null);
    publishAvro("{op: mask, column: member}");

    awaitCounts(2, 0, 0);
    List<String> keys = read(2, ConsumerRecord::key);
    assertThat(keys.get(0)).matches("\\{'shop':'a','member':'\\p{XDigit}{32}'}");
    assertThat(topics.read(out).get(1).key()).isEqualTo(topics.read(out).get(0).key());
  }

  @Test
  void changeEventsKeepNoHiddenValueInAKeyOrInTheHeaderOfAChangedKey() {
    topics.create(in, 1);
    String key = "{\"email\":\"kim@example.org\"}";
    var delete = TestTopics.record(in, 0, null, key, "{'op':'d','before':" + key + "}");
    delete.headers().add("__debezium.newkey", TestTopics.bytes("{\"email\":\"k@example.org\"}"));
    topics.send(in, 0, key, "{'op':'c','after':{'email':'kim@example.org','n':1}}");
    topics.send(List.of(delete));
    topics.send(in, 0, key, null);
    publish(
        "topic: " + in + ", envelope: debezium",
        "{op: mask, column: email}",
        "{topic: " + out + "}");

    awaitCounts(3, 0, 0);
    List<ConsumerRecord<byte[], byte[]>> written = topics.read(out, 3);
    assertThat(written.stream().map(record -> TestTopics.text(record.key())).distinct())
        .singleElement()
        .asString()
        .matches("\\{\"email\":\"\\p{XDigit}{32}\"}");
    assertThat(TestTopics.header(written.get(1), "__debezium.newkey")).doesNotContain("example");
  }

  private void publishAvro(String steps) {
    Flow flow = version(1, name, "topic: " + in, steps, "{topic: " + out + "}").flow();
    versions.add(version(1, flow, Format.AVRO));
    deploy(false);
  }

  private static String text(String field, String aliases) {
    return "{'name':'%s','type':'string','aliases':[%s]}".formatted(field, aliases);
  }

  private static Schema record(String... fields) {
    String text = "{'type':'record','name':'R','fields':[" + String.join(",", fields) + "]}";
    return new Schema.Parser().parse(TestTopics.json(text));
  }

  private byte[] avro(Schema schema, String json) {
    int id = registry.register(in + schema.toString().hashCode(), schema).id();
    ByteSink bytes = new ByteSink(64).put(ByteBuffer.allocate(5).putInt(1, id).array());
    assertThat(new AvroWriter(schema, false).writeValue(Json.parse(TestTopics.json(json)), bytes))
        .isNull();
    return bytes.toArray();
  }

  private void send(byte[] key, byte[] value) {
    topics.send(List.of(new ProducerRecord<>(in, 0, key, value)));
  }

  private List<String> read(int count, Function<ConsumerRecord<byte[], byte[]>, byte[]> part) {
    return topics.read(out, count).stream()
        .map(record -> Json.write(new WireReader(registry).value(part.apply(record))))
        .map(json -> json.replace('"', '\''))
        .toList();
  }
}
