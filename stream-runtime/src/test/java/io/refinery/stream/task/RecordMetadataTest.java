package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.stream.record.Header;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordMetadataTest {
  private static final String PLACE =
      "{op: formula, column: from, expression: \"concat(record_topic(), record_partition(), record_offset(), record_type())\"}";
  private static final String EVENT =
      "{'specversion':'1.0','id':'%s','source':'/shop','type':'placed','subject':'kim@example.org','data':%s}";

  private final Tasks tasks = new Tasks(Map.of("in", 2, "paid", 2));

  private void publish(String source, String steps, String target) {
    tasks.publishFlow(
        "{name: flow, source: {topic: in, %s}, steps: [%s], targets: [{topic: out, %s}]}"
            .formatted(source, steps, target));
  }

  private List<String> headers(int output) {
    return tasks.toTargets.get(output).headers().stream()
        .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
        .toList();
  }

  @Test
  void aTargetSetsHeadersAndTheTimestampAlsoBeyondTheShuffle() {
    publish(
        "",
        "{op: deduplicate, columns: [id], within: 1h}, " + PLACE,
        "headers: {shop: land, old: 'null', n: id + 1}, timestamp: at");
    for (int id = 0; id < 11; id++) {
      List<Header> given =
          List.of(
              Header.of("old", "x"),
              Header.of("shop", "x"),
              Header.of("kept", "y"),
              Header.of("refinery.origin", "earlier/0/0"));
      tasks.read(
          1,
          "k",
          "{\"id\":%d,\"land\":\"NO\",\"at\":\"2026-01-01T00:00:00.5Z\"}".formatted(id),
          given);
    }
    tasks.read(1, "k", "{\"id\":20}", List.of());
    tasks.read(1, "k", "{\"id\":21,\"at\":\"soon\"}", List.of());
    tasks.read(1, "k", "{\"id\":22,\"at\":\"1969-01-01T00:00:00Z\"}", List.of());
    tasks.finish();

    assertThat(headers(10))
        .containsExactly(
            "kept=y", "shop=NO", "n=11", "refinery.version=1", "refinery.origin=in/1/10");
    assertThat(tasks.written.get(10).value()).endsWith("'from':'in110'}");
    assertThat(tasks.written.subList(0, 11))
        .allMatch(
            each -> each.timestamp() == Instant.parse("2026-01-01T00:00:00.5Z").toEpochMilli());
    assertThat(tasks.written.get(11).timestamp())
        .as("without a time of its own")
        .isEqualTo(tasks.now);
    assertThat(tasks.openRejects(1))
        .extracting(open -> open.getWhy().getReason())
        .hasSize(2)
        .allMatch(reason -> reason.contains("its timestamp"));
  }

  @Test
  void aTombstoneGetsTheHeadersAndTheTimestampThatReadNoColumn() {
    publish(
        "",
        "{op: mask, column: mail, width: 1}",
        "headers: {from: record_topic(), old: 'null', shop: \"coalesce(land, 'none')\", who: record_key()},"
            + " timestamp: \"'2026-01-01T00:00:00Z'\"");
    tasks.read(0, "kim@example.org", "{\"mail\":\"kim@example.org\",\"land\":\"NO\"}", List.of());
    tasks.read(0, "kim@example.org", null, List.of(Header.of("old", "x"), Header.of("shop", "x")));
    tasks.finish();

    String hiddenKey = new String(tasks.toTargets.get(1).key(), UTF_8);
    assertThat(hiddenKey).doesNotContain("kim");
    assertThat(headers(1))
        .containsExactly(
            "from=in", "who=" + hiddenKey, "refinery.version=1", "refinery.origin=in/0/1");
    assertThat(tasks.written.get(1).timestamp())
        .isEqualTo(Instant.parse("2026-01-01T00:00:00Z").toEpochMilli());
  }

  @Test
  void theItemsOfARecordShareItsStateUnlessOneIsRejected() {
    publish("", "{op: running, by: k, values: {'l[*].t': 'sum(l[*].n)'}}", "");
    tasks.send("in", 0, "k", "{'k':1,'l':[{'n':1},{'n':2}]}");
    tasks.send("in", 0, "k", "{'k':1,'l':[{'n':100},{'n':true}]}");
    tasks.finish();
    tasks.restartProcess();
    tasks.send("in", 1, "k", "{'k':1,'l':[{'n':4}]}");
    tasks.finish();

    assertThat(tasks.valuesOf("out"))
        .containsExactly(
            "{'k':1,'l':[{'n':1,'t':1},{'n':2,'t':3}]}", "{'k':1,'l':[{'n':4,'t':7}]}");
    assertThat(tasks.rejected).hasSize(1);
  }

  @Test
  void bothModesOfCloudEventsGiveTheSameRowAndHeaders() {
    publish(
        "envelope: cloudevents",
        "{op: formula, column: is, expression: \"concat(record_type(), header('ce_id'))\"}",
        "");
    tasks.read(
        0,
        "k",
        EVENT.formatted(1, "{'n':1.50}").replace('\'', '"'),
        List.of(Header.of("content-type", "application/cloudevents+json")));
    tasks.read(
        0,
        "k",
        "{\"n\":1.50}",
        List.of(
            Header.of("ce_specversion", "1.0"),
            Header.of("ce_id", "1"),
            Header.of("ce_type", "placed")));
    tasks.send("in", 0, "k", "{'n':1}");

    assertThat(tasks.valuesOf("out"))
        .containsExactly("{'n':1.50,'is':'placed1'}", "{'n':1.50,'is':'placed1'}");
    assertThat(headers(0))
        .contains("ce_id=1", "ce_source=/shop")
        .noneMatch(header -> header.contains("cloudevents+json"));
    assertThat(tasks.rejected).containsExactly("{'n':1}");
  }

  @Test
  void anEventWhoseDataIsAListKeepsItsItemsAndItsType() {
    publish("envelope: cloudevents", "{op: formula, column: is, expression: record_type()}", "");
    tasks.read(0, "k", "[{\"n\":1},{\"n\":2}]", List.of(Header.of("ce_type", "placed")));
    String encoded = EVENT.formatted(1, "'W3sibiI6M31d'").replace("'data'", "'data_base64'");
    tasks.read(0, "k", encoded.replace('\'', '"'), List.of());

    assertThat(tasks.valuesOf("out"))
        .containsExactly(
            "{'n':1,'is':'placed'}", "{'n':2,'is':'placed'}", "{'data':[{'n':3}],'is':'placed'}");
  }

  @Test
  void anEventInAnotherFormatSaysSoInItsContentType() {
    publish("envelope: cloudevents", "", "format: csv");
    tasks.read(
        0,
        "k",
        "{\"n\":1}",
        List.of(Header.of("ce_id", "1"), Header.of("content-type", "application/json")));

    assertThat(headers(0)).contains("content-type=text/csv").noneMatch(h -> h.contains("json"));
  }

  @Test
  void anAttributeThatRepeatsAHiddenValueIsHidden() {
    publish(
        "envelope: cloudevents",
        "{op: mask, column: mail, width: 1}",
        "headers: {copy: \"header('ce_subject')\"}");
    tasks.send("in", 0, "k", EVENT.formatted(1, "{'mail':'kim@example.org'}"));

    assertThat(headers(0))
        .contains("ce_subject=*", "copy=*")
        .noneMatch(header -> header.contains("kim"));
  }

  @Test
  void connectsEnvelopeTypesTheRowAndTheKeyAndIsNoChangeStream() {
    publish(
        "envelope: connect",
        "{op: formula, column: is, expression: \"concat(record_type(), record_key(), year(day))\"}",
        "");
    tasks.send(
        "in",
        0,
        "{\"schema\":{\"type\":\"int64\"},\"payload\":7}",
        "{'schema':{'type':'struct','name':'Sale','fields':[{'field':'day','type':'int32','name':'org.apache.kafka.connect.data.Date'},"
            + "{'field':'price','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}]},'payload':{'day':1,'price':'fQ=='}}");

    assertThat(tasks.valuesOf("out"))
        .containsExactly("{'day':'1970-01-02','price':1.25,'is':'Sale71970'}");
  }

  @Test
  void aChangeSaysWhatItDidAndWhereInTheLog() {
    publish(
        "envelope: debezium",
        "{op: formula, column: was, expression: \"concat(change(), change_source('lsn'))\"}",
        "");
    List.of("r", "c", "u")
        .forEach(
            op ->
                tasks.send(
                    "in",
                    0,
                    "{\"id\":1}",
                    "{'op':'" + op + "','after':{'id':1},'source':{'lsn':9}}"));

    assertThat(tasks.valuesOf("out"))
        .containsExactly(
            "{'id':1,'was':'snapshot9'}", "{'id':1,'was':'insert9'}", "{'id':1,'was':'update9'}");
  }

  @Test
  void aJoinedRowKeepsThePlaceAndTypeOfItsOwnRecord() {
    tasks.publishFlow(
        ("{name: flow, sources: {orders: {topic: in, envelope: cloudevents}, paid: {topic: paid}}, targets: [{topic: out}],"
                + " steps: [{op: join, with: paid, keys: {id: order}, time: {at: when}, after: 1h}, %s, {op: select, columns: [from]}]}")
            .formatted(PLACE));
    tasks.send("in", 1, "k", EVENT.formatted(7, "{'id':1,'at':'2026-01-31T08:00:00Z'}"));
    tasks.finish();
    tasks.send("paid", 0, "k", "{'order':1,'when':'2026-01-31T08:10:00Z'}");
    tasks.finish();

    assertThat(tasks.valuesOf("out")).containsExactly("{'from':'in10placed'}");
    assertThat(headers(0))
        .contains("ce_id=7", "refinery.origin=in/1/0")
        .noneMatch(header -> header.contains("provenance"));
  }

  @Test
  void aCorrectedRecordKeepsItsPlaceAndType() {
    publish("envelope: cloudevents", "{op: convert, column: n, to: integer}, " + PLACE, "");
    tasks.read(
        1,
        "k",
        "{\"n\":\"one\"}",
        List.of(Header.of("ce_id", "1"), Header.of("ce_type", "placed")));
    StoredReject open = tasks.openRejects(1).get(0);
    StoredChoice mended =
        new StoredChoice(
            open.getSource().getRow(), open.getAttempts(), UTF_8.encode("{\"n\":1}"), true);
    tasks.order(1, new StoredSettlement("order", false, 1, Map.of(), List.of(mended)));
    tasks.finish();

    assertThat(tasks.valuesOf("out")).containsExactly("{'n':1,'from':'in10placed'}");
    assertThat(headers(0))
        .containsExactly(
            "ce_id=1", "ce_type=placed", "refinery.version=1", "refinery.origin=in/1/0");
  }
}
