package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.binary;
import static io.refinery.connectors.avro.Samples.logical;
import static io.refinery.connectors.avro.Samples.record;
import static io.refinery.connectors.avro.Samples.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.avro.AvroSchema;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.CachedSchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.SchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.entities.SchemaReference;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericDatumReader;
import org.apache.flink.avro.shaded.org.apache.avro.io.DecoderFactory;
import org.apache.flink.formats.avro.registry.confluent.ConfluentSchemaRegistryCoder;
import org.junit.jupiter.api.Test;

/** Holds the local registry and the wire format to Confluent's own Java client. */
class ConfluentClientTest extends WithRegistry {
  @Test
  void managesSubjects() throws Exception {
    SchemaRegistryClient client = client();
    AvroSchema first = confluent(record("a: 'int'"));
    AvroSchema breaking = confluent(record("a: 'string'"));
    int id = client.register("a b/c", first);
    assertThat(client().getId("a b/c", first)).isEqualTo(id);
    assertThat(client().getSchemaById(id)).isEqualTo(first);
    assertThat(client.getAllSubjectsById(id)).containsExactly("a b/c");
    assertThat(client.testCompatibility("a b/c", breaking)).isFalse();
    assertThatThrownBy(() -> client.register("a b/c", breaking))
        .isInstanceOfSatisfying(
            RestClientException.class, e -> assertThat(e.getStatus()).isEqualTo(409));
    client.updateCompatibility("a b/c", "NONE");
    assertThat(client.getCompatibility("a b/c")).isEqualTo("NONE");
    client.register("a b/c", breaking);
    assertThat(client.getLatestSchemaMetadata("a b/c").getVersion()).isEqualTo(2);
    assertThat(registry.latest("a b/c").version()).isEqualTo(2);
    assertThat(client.deleteSubject("a b/c")).containsExactly(1, 2);
    assertThat(client.getAllSubjects()).isEmpty();
  }

  @Test
  void bothResolveReferences() throws Exception {
    String place =
        "{'type':'record','name':'geo.Place','fields':[{'name':'city','type':'string'}]}";
    client().register("place", confluent(schema(place)));
    AvroSchema order =
        new AvroSchema(
            "{'type':'record','name':'R','fields':[{'name':'to','type':'geo.Place'}]}"
                .replace('\'', '"'),
            List.of(new SchemaReference("geo.Place", "place", 1)),
            Map.of("geo.Place", schema(place).toString()),
            null);
    int id = client().register("in-value", order);
    assertThat(client().getSchemaById(id).canonicalString()).isEqualTo(order.canonicalString());
    assertThat(avroSchema("in-value")).isEqualTo(record("to: " + place));
  }

  @Test
  void eachReadsWhatTheOtherWrites() throws Exception {
    Schema schema = record("name: 'string'", "at: " + logical("long", "timestamp-micros"));
    ByteArrayOutputStream theirs = new ByteArrayOutputStream();
    new ConfluentSchemaRegistryCoder("in-value", client())
        .writeSchema(confluent(schema).rawSchema(), theirs);
    theirs.write(binary(schema, "{'name':' Zoë ','at':1769851800123456}"));

    WireFlow flow =
        publish("[{op: trim, column: name}, {op: formula, column: n, expression: 6 * 7}]", "");
    Encoded ours = flow.encode(new WireReader(registry).read(theirs.toByteArray()));

    ByteArrayInputStream in = new ByteArrayInputStream(((Encoded.Framed) ours).bytes().array());
    Object read =
        new GenericDatumReader<>(new ConfluentSchemaRegistryCoder(client()).readSchema(in))
            .read(null, DecoderFactory.get().binaryDecoder(in, null));
    assertThat(read).hasToString("{\"name\": \"Zoë\", \"at\": 1769851800123456, \"n\": 42}");
  }

  private SchemaRegistryClient client() {
    return new CachedSchemaRegistryClient(server.url(), 10);
  }

  private static AvroSchema confluent(Schema schema) {
    return new AvroSchema(schema.toString());
  }
}
