package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.version.FlowVersion;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroStreamIT extends OneFlow {
  private static final Schema COUNT =
      new Schema.Parser()
          .parse(
              TestTopics.json("{'type':'record','name':'C','fields':[{'name':'n','type':'int'}]}"));

  @TempDir Path registryData;
  private LocalRegistry server;
  private SchemaRegistry registry;

  @Override
  RecordFormats formats() {
    startRegistry(0);
    registry = new SchemaRegistry(server.url());
    return new TopicFormats(new SchemaRegistry(server.url()));
  }

  @AfterEach
  void stopRegistry() {
    server.close();
  }

  @Test
  void waitsOutARegistryOutageWithoutRejectingARecord() {
    topics.create(in, 1);
    byte[] id = prefix(in + "-value", COUNT);
    server.close();
    topics.send(List.of(record(null, count(id, 1)), record(null, count(id, 2))));
    publishAvro("", "", "{topic: " + out + "}");
    awaitState(FlowState.WAITING, "the schema registry at " + server.url() + " cannot be reached");

    startRegistry(server.port());
    awaitCounts(2, 0, 0);
    assertThat(topics.read(out, 2).stream().map(record -> read(record.value())))
        .containsExactly("{\"n\":1}", "{\"n\":2}");
  }

  @Test
  void aRequiredFieldThatAScriptLeavesOutBecomesOptional() {
    topics.create(in, 1);
    byte[] id = prefix(in + "-value", COUNT);
    publishAvro(
        "",
        "{op: script, outputs: {m: integer}, code: 'function transform(row) { return row.n == 1 ? row : {m: row.n}; }'}",
        "{topic: " + out + "}");
    topics.send(List.of(record(null, count(id, 1)), record(null, count(id, 2))));

    awaitCounts(2, 0, 0);
    assertThat(topics.read(out, 2).stream().map(record -> read(record.value())))
        .containsExactly("{\"n\":1}", "{\"n\":null,\"m\":2}");
  }

  @Test
  void jsonThatWasPublishedWithTheRegistryAwayWaitsAndIsThenHeldToItsSchema() {
    topics.create(in, 1);
    SchemaText contract = new SchemaText(SchemaType.JSON, "{\"required\":[\"n\"]}");
    registry.register(out + "-value", WireSchema.parse(contract));
    server.close();
    topics.send(in, 0, "k", "{'n':1}");
    topics.send(in, 0, "k", "{'m':2}");
    String text = "{name: %s, source: {topic: %s}, targets: [{topic: %s}]}";
    FlowVersion draft = version(1, Flow.parse(text.formatted(name, in, out)), Format.JSON);
    FrozenSchema unasked =
        FrozenSchema.newBuilder().setTopic(out).setId(0).setText("").setUnasked(true).build();
    versions.add(
        new FlowVersion(
            1, draft.flow(), draft.sources(), Map.of(out, unasked), null, Map.of(), List.of()));
    deploy(false);
    awaitState(FlowState.WAITING, "cannot be reached");

    startRegistry(server.port());
    awaitCounts(1, 0, 1);
    assertThat(read(topics.read(out, 1).get(0).value())).isEqualTo("{\"n\":1}");
  }

  @Test
  void idsInHeadersAreReadAfterTheShuffleAndLeaveWithTheBytesThatTheyDescribe() {
    topics.create(in, 2);
    byte[] valueId = prefix(in + "-value", COUNT);
    byte[] keyId = prefix(in + "-key", Schema.create(Schema.Type.LONG));
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int n : List.of(0, 0, 5, -1)) {
      records.add(record(count(new byte[0], 7), count(new byte[0], n)));
      records
          .get(records.size() - 1)
          .headers()
          .add(WireReader.VALUE_HEADER, valueId)
          .add(WireReader.KEY_HEADER, keyId);
    }
    records.add(record(null, new byte[] {0, 0, 0, 0, 99, 2}));
    topics.send(records);
    publishAvro(
        ", key_format: avro",
        "{op: deduplicate, columns: [n], within: 1h}, {op: assert, expression: n >= 0}",
        "{topic: %s, format: json}, {topic: %s.keyed, key: record_key() + n, key_format: avro}"
            .formatted(out, out));
    awaitCounts(2, 1, 2);

    assertThat(topics.values(out, 2)).containsExactly("{'n':0}", "{'n':5}");
    assertThat(headers(topics.read(out).get(0)))
        .containsExactly(WireReader.KEY_HEADER, "refinery.version", "refinery.origin");
    assertThat(registry.latest(out + "-key").schema().text().text()).isEqualTo("\"long\"");
    List<ConsumerRecord<byte[], byte[]>> keyed = topics.read(out + ".keyed", 2);
    assertThat(keyed.stream().map(record -> read(record.key())))
        .containsExactlyInAnyOrder("7", "12");
    assertThat(headers(keyed.get(0))).containsExactly("refinery.version", "refinery.origin");
    assertThat(openRejects(9).toString())
        .contains("key=7, record={n=-1}", "the schema registry has no schema 99");
  }

  @Test
  void sourcesOfOtherFormatsAndKeysMergeAcrossTheShuffle() {
    String plain = name + ".plain";
    topics.create(in, 2);
    topics.create(plain, 3);
    topics.send(
        List.of(
            record(
                count(prefix(in + "-key", Schema.create(Schema.Type.LONG)), 7),
                count(prefix(in + "-value", COUNT), 1))));
    topics.send(plain, 2, "k", "{'n':2}");
    FlowVersion avro =
        version(
            1,
            Flow.parse(
                """
  {name: %s, sources: {typed: {topic: %s, key_format: avro}, plain: {topic: %s}},
   steps: [{op: deduplicate, input: [typed, plain], column: n, within: 1h}, {op: formula, column: k, expression: record_key()}],
   targets: [{topic: %s, format: json}]}"""
                    .formatted(name, in, plain, out)),
            Format.AVRO);
    versions.add(
        new FlowVersion(
            1,
            avro.flow(),
            List.of(avro.sources().get(0), avro.sources().get(1).with(Format.JSON))));
    deploy(false);

    TestTopics.eventually().until(() -> streams.report(name).counts().out() == 2);
    assertThat(topics.values(out, 2)).containsExactlyInAnyOrder("{'n':1,'k':7}", "{'n':2,'k':'k'}");
    assertThat(topics.find(out).partitions()).isEqualTo(3);
  }

  private void startRegistry(int port) {
    try {
      server = LocalRegistry.start(registryData, port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void publishAvro(String sourceOptions, String steps, String targets) {
    Flow flow = version(1, name, "topic: " + in + sourceOptions, steps, targets).flow();
    versions.add(version(1, flow, Format.AVRO));
    deploy(false);
  }

  private byte[] prefix(String subject, Schema schema) {
    return ByteBuffer.allocate(5).putInt(1, registry.register(subject, schema).id()).array();
  }

  private static byte[] count(byte[] prefix, int n) {
    return new ByteSink(8).put(prefix).putNumber(n).toArray();
  }

  private ProducerRecord<byte[], byte[]> record(byte[] key, byte[] value) {
    return new ProducerRecord<>(in, 0, key, value);
  }

  private String read(byte[] framed) {
    return Json.write(new WireReader(new SchemaRegistry(server.url())).value(framed));
  }

  private static List<String> headers(ConsumerRecord<?, ?> record) {
    return Arrays.stream(record.headers().toArray()).map(Header::key).toList();
  }
}
