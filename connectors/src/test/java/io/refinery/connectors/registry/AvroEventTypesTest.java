package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.binary;
import static io.refinery.connectors.avro.Samples.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.row.Reading;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroEventTypesTest extends WithRegistry {
  private static final String EVENT =
      "{'type':'record','name':'shop.%s','fields':[{'name':'id','type':'string'}%s]}";
  private static final String PLACED = EVENT.formatted("Placed", "");
  private static final String CANCELLED = EVENT.formatted("Cancelled", "");
  private static final String PAID = EVENT.formatted("Paid", ",{'name':'cents','type':'int'}");
  private static final String TRIM = "[{op: trim, column: id}]";

  private Reading event(String text, String json) {
    Schema type = schema(text);
    int id = registry.register("in-" + type.getFullName(), type).id();
    return new WireReader(registry)
        .read(WireReader.framed(binary(type, json), SchemaId.prefix(id)));
  }

  @ParameterizedTest
  @CsvSource({"topic, out-value", "record, shop.Paid", "topic_record, out-shop.Paid"})
  void typesWithEqualFieldsStayApartWhetherOrNotTheSampleHadThem(String strategy, String subject) {
    Reading placed = event(PLACED, "{'id':' 1'}");
    Reading cancelled = event(CANCELLED, "{'id':' 1'}");
    Reading paid = event(PAID, "{'id':' 1','cents':5}");
    WireFlow flow = publish(TRIM, "subject_strategy: " + strategy, placed);

    assertThat(Stream.of(placed, cancelled, paid, placed).map(flow::typeOf))
        .containsExactly("shop.Placed", "shop.Cancelled", "shop.Paid", "shop.Placed");
    assertThat(Stream.of(cancelled, paid).map(flow::write))
        .containsExactly("{'id':'1'}", "{'id':'1','cents':5}");
    assertThat(text(subject)).contains("cents");
  }

  @Test
  void aUnionKeepsItsBranchesAndEachOnlyItsOwnFields() {
    Schema union = schema("[" + PLACED + "," + CANCELLED + "," + PAID + "]");
    Reading cancelled = avro(union, "{'shop.Cancelled':{'id':'1'}}");
    Reading paid = avro(union, "{'shop.Paid':{'id':'1','cents':5}}");
    WireFlow flow = publish(TRIM, "", cancelled, paid);

    assertThat(avroSchema("out-value").getTypes())
        .extracting(each -> each.getName() + each.getFields().size())
        .containsExactly("Cancelled1", "Paid2");
    assertThat(flow.typeOf(avro(union, "{'shop.Placed':{'id':'1'}}"))).isEqualTo("shop.Placed");
    assertThat(flow.typeOf(cancelled)).isEqualTo("shop.Cancelled");
  }

  @Test
  void aPathThatAStepNamesMakesNoFieldOfItsOwn() {
    WireFlow flow = publish("[{op: convert, column: user.age, to: integer}]", "");

    assertThat(flow.write("{'user':{'age':'3'}}")).isEqualTo("{'user':{'age':3}}");
  }

  @Test
  void aRegisteredUnionTakesEachTypeInItsOwnBranch() {
    registry.register("out-value", schema("[" + PLACED + "," + CANCELLED + "]"));

    assertThat(publish(TRIM, "").typeOf(event(CANCELLED, "{'id':'1'}")))
        .isEqualTo("shop.Cancelled");
    assertThat(versions()).isEqualTo(1);
  }

  @Test
  void aChangeInsideAnObjectKeepsTheRestOfItsSchemaAndItsBranch() {
    Schema source =
        schema(
            """
            {'type':'record','name':'Outer','fields':[{'name':'event','type':[%s,%s]},
             {'name':'user','type':{'type':'record','name':'User','fields':[
               {'name':'age','type':'string'},{'name':'token','type':'string'},{'name':'rank','type':'int','doc':'From 1'}]}}]}
            """
                .formatted(PLACED, CANCELLED));
    Reading record =
        avro(
            source,
            "{'event':{'shop.Cancelled':{'id':' 1'}},'user':{'age':'36','token':'x','rank':2}}");
    String steps =
        "[{op: trim, column: event.id}, {op: convert, column: user.age, to: integer}, {op: drop, column: user.token}]";
    WireFlow flow = publish(steps, "");

    assertThat(flow.write(record)).isEqualTo("{'event':{'id':'1'},'user':{'age':36,'rank':2}}");
    assertThat(flow.bytes(record)[5]).as("the union's second branch").isEqualTo((byte) 2);
    assertThat(field("user").schema().getFullName()).isEqualTo("User");
    assertThat(field("user").schema().getField("rank").toString()).contains("INT");
    assertThat(field("user").schema().getField("rank").doc()).isEqualTo("From 1");
  }
}
