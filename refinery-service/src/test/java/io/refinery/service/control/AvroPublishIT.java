package io.refinery.service.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.stream.version.FlowVersion;
import io.refinery.testing.SharedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AvroPublishIT {
  private static final Schema ORDER =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Order", "fields": [{"name": "customer", "type": "string"}]}
              """);

  @TempDir static Path data;
  private static Instance instance;
  private static SchemaRegistry registry;

  @BeforeAll
  static void start() {
    instance = new Instance(SharedBroker.bootstrap(), data);
    registry = new SchemaRegistry(instance.registry.url());
  }

  @AfterAll
  static void stop() {
    instance.close();
  }

  @Test
  void refusesAColumnThatTheSourcesSchemaLacks() {
    registry.register("spelt.in-value", ORDER);
    assertThat(refusal(avro("spelt", "{op: trim, column: custmer}")))
        .contains("did you mean \"customer\"?");
    assertThat(registry.latest("spelt.out-value")).isNull();
  }

  @Test
  void freezesAndShowsTheSchemaOfASampleThatAwaitsItsDataset() {
    new Wire(SharedBroker.bootstrap()).send("typed.in", null, "{\"sku\":\"a\",\"price\":1.5}");
    Verdict verdict =
        instance.publish(
            Instance.flow(
                "typed",
                "topic: typed.in, columns: {sku: {description: What was sold}}",
                "typed.out, format: avro",
                "{op: validate, column: sku, dataset: unloaded}"));
    assertThat(verdict.notes().toString()).contains("sku string or null; price decimal(38, 18)");
    await().until(() -> instance.deployed.containsKey("typed"));
    FrozenSchema frozen =
        instance.deployed.get("typed").versions().get(0).schemas().get("typed.out");
    assertThat(frozen.getId()).isEqualTo(registry.latest("typed.out-value").registered().id());
    assertThat(new Schema.Parser().parse(frozen.getText()).getField("sku").doc())
        .isEqualTo("What was sold");
  }

  @Test
  void eachTargetHasTheFormatAndTheSchemaOfItsOwnInput() {
    registry.register("mixed.orders-value", ORDER);
    new Wire(SharedBroker.bootstrap()).send("mixed.clicks", null, "{\"page\":\"home\"}");

    instance.publish(
        """
  name: mixed
  sources: {clicks: {topic: mixed.clicks}, orders: {topic: mixed.orders, format: avro}}
  targets:
    - {input: orders, topics: [mixed.eu, mixed.us], topic_from: customer}
    - {input: clicks, topic: mixed.typed, format: avro}
    - {input: clicks, topic: mixed.plain}
  """);

    assertThat(registry.latest("mixed.eu-value").schema().toString())
        .contains("customer")
        .doesNotContain("page");
    assertThat(registry.latest("mixed.us-value").schema().toString()).contains("customer");
    assertThat(registry.latest("mixed.typed-value").schema().toString())
        .contains("page")
        .doesNotContain("customer");
    assertThat(registry.latest("mixed.plain-value")).isNull();
  }

  @Test
  void refusesAKeyThatTheSubjectCannotHoldOrThatIsNeverWritten() {
    new Wire(SharedBroker.bootstrap()).send("keys.in", null, "{\"id\":\"a\"}");
    registry.register("keys.out-key", Schema.create(Schema.Type.LONG));
    assertThat(refusalOfKeys("key: id, key_format: avro")).contains("keys.out-key", "not a number");
    assertThat(refusalOfKeys("key_format: avro")).contains("add key: record_key()");
  }

  @Test
  void theCellsOfACsvTargetKeepTheirPlacesAcrossEdits() {
    String flow = Instance.flow("cells", "topic: cells.in", "cells.out, format: csv");
    assertThat(refusal(flow)).contains("name the columns in a select step");
    new Wire(SharedBroker.bootstrap()).send("cells.in", null, "{\"b\":1,\"c\":2}");
    instance.publish(flow);
    instance.publish(
        flow.replace(
            "[]", "[{op: formula, column: a, expression: b}, {op: move, column: c, to: start}]"));
    await()
        .untilAsserted(
            () -> assertThat(settled("cells", 2).getColumns()).containsExactly("b", "c", "a"));
  }

  @Test
  void aTargetOfTextIsTextWhileItGetsOnlyLines() {
    String source = "topic: lines.in, format: text";
    instance.publish(Instance.flow("lines", source, "lines.out", "{op: trim, column: line}"));
    instance.publish(
        Instance.flow(
            "parsed", source, "parsed.out", "{op: parse_log, column: line, layout: common}"));
    await().until(() -> instance.deployed.keySet().containsAll(List.of("lines", "parsed")));
    assertThat(
            Stream.of("lines", "parsed")
                .map(
                    name ->
                        instance.deployed.get(name).versions().get(0).targets().get(0).format()))
        .containsExactly(Format.TEXT, Format.JSON);
  }

  private static FrozenSchema settled(String name, int number) {
    List<FlowVersion> versions =
        instance.deployed.containsKey(name) ? instance.deployed.get(name).versions() : List.of();
    assertThat(versions).anyMatch(version -> version.number() == number);
    return versions.stream()
        .filter(version -> version.number() == number)
        .findFirst()
        .orElseThrow()
        .schemas()
        .get(name + ".out");
  }

  @Test
  @Order(Integer.MAX_VALUE) // It leaves the registry closed.
  void withTheRegistryAwayANewFlowIsAcceptedButAnEditIsNot() {
    instance.registry.close();
    Verdict first = instance.publish(avro("away"));
    assertThat(first.version()).isEqualTo(1);
    assertThat(first.notes().toString()).contains("cannot be reached");
    assertThat(refusal(avro("away", "{op: trim, column: a}")))
        .contains("publish it again when the registry is back");
    assertThat(instance.publish(Instance.plain("bare")).notes().toString())
        .contains("whether \"bare.out-value\" has a JSON Schema");
    assertThat(refusal(Instance.plain("bare", "{op: trim, column: a}")))
        .contains("publish it again when the registry is back");
  }

  private static String refusalOfKeys(String options) {
    return refusal(Instance.flow("keys", "topic: keys.in", "keys.out, " + options));
  }

  private static String refusal(String flow) {
    return catchThrowableOfType(DeclinedException.class, () -> instance.publish(flow))
        .verdict()
        .message();
  }

  private static String avro(String name, String... steps) {
    return Instance.flow(name, "topic: " + name + ".in, format: avro", name + ".out", steps);
  }
}
