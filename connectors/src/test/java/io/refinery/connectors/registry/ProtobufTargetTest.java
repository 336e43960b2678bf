package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.json;
import static io.refinery.connectors.avro.Samples.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.ByteSink;
import io.refinery.schemas.ProtoFiles;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Google's library writes what flows read here, and reads what they write. */
class ProtobufTargetTest extends WithRegistry {
  private static final String HEAD = "syntax = 'proto3'; package shop; ";
  private static final String ORDER =
      """
      message Order { int32 id = 1; string name = 2; string secret = 3; User user = 4; repeated Item items = 5; %s }
      message User { string email = 1; string age = 2; %s }
      message Item { string sku = 1; int32 qty = 2; %s }
      """;
  private static final String FIRST = HEAD + ORDER.formatted("", "", "");
  private static final String NEWER =
      HEAD + ORDER.formatted("string note = 6;", "string nick = 3;", "bool gift = 3;");

  @Override
  SchemaType type() {
    return SchemaType.PROTOBUF;
  }

  private static Descriptor message(SchemaText text, String name) {
    return ProtoFiles.messages(ProtoFiles.parse(text)).stream()
        .filter(each -> each.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static byte[] encode(Descriptor type, String text) throws IOException {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    TextFormat.merge(text, message);
    return message.build().toByteArray();
  }

  private Reading read(RegisteredSchema schema, byte[] message, int... indexes) {
    ByteSink out = new ByteSink(16).put(SchemaId.prefix(schema.id())).putNumber(indexes.length);
    IntStream.of(indexes).forEach(out::putNumber);
    return new WireReader(registry).read(out.put(message).toArray());
  }

  private Reading record(RegisteredSchema schema, String name, String text, int... indexes)
      throws IOException {
    return read(schema, encode(message(schema.schema().text(), name), text), indexes);
  }

  /** A record of a file's first message, as a reader with this schema sees it. */
  private static String decode(byte[] framed, SchemaText text, String name) throws IOException {
    return TextFormat.printer()
        .emittingSingleLine(true)
        .printToString(
            DynamicMessage.parseFrom(
                message(text, name), Arrays.copyOfRange(framed, 6, framed.length)))
        .strip()
        .replace('"', '\'');
  }

  private SchemaText target() {
    return registry.latest("out-value").schema().text();
  }

  @Test
  void everyKindOfFieldIsReadAndComesOutAsItWentIn() throws IOException {
    RegisteredSchema money = register("money", HEAD + "message Money { sint64 cents = 1; }");
    RegisteredSchema schema =
        register(
            "in-value",
            HEAD
                + """
                import 'money.proto'; import 'google/protobuf/timestamp.proto'; import 'google/protobuf/duration.proto';
                import 'google/protobuf/wrappers.proto'; import 'google/protobuf/struct.proto';
                import 'google/type/date.proto'; import 'confluent/type/decimal.proto';
                message All {
                  enum Kind { NONE = 0; BIG = 1; }
                  int32 a = 1; uint64 b = 2; fixed32 c = 3; float d = 4; bytes e = 5; bool unset = 6;
                  optional int32 zero = 7; optional int32 absent = 8; Kind kind = 9; repeated sint32 list = 10;
                  map<int32, Money> map = 11; oneof by { string card = 12; string cash = 13; }
                  google.protobuf.Timestamp at = 14; google.protobuf.Duration took = 15;
                  google.protobuf.Int64Value boxed = 16; google.protobuf.Struct free = 17;
                  google.type.Date day = 18; confluent.type.Decimal price = 19;
                }
                """,
            new SchemaText.Reference("money.proto", "money", 1, money.schema().text()));
    String text =
        "a: -1 b: 18446744073709551615 c: 4294967295 d: 0.1 e: 'x' zero: 0 kind: BIG list: -1 list: 2"
            + " map { key: 7 value { cents: -5 } } cash: '' at { seconds: 60 nanos: 1 } took { seconds: 1 nanos: 500000000 }"
            + " boxed { } free { fields { key: 'n' value { list_value { values { number_value: 1.0 } values { null_value: NULL_VALUE } } } } }"
            + " day { year: 2026 month: 2 day: 3 } price { value: '}' precision: 3 scale: 2 }";
    String row =
        "{'a':-1,'b':18446744073709551615,'c':4294967295,'d':0.1,'e':'eA==','unset':false,'zero':0,'absent':null,"
            + "'kind':'BIG','list':[-1,2],'map':{'7':{'cents':-5}},'card':null,'cash':'','at':'1970-01-01T00:01:00.000000001Z',"
            + "'took':'1.5s','boxed':0,'free':{'n':[1,null]},'day':'2026-02-03','price':1.25}";
    Reading record = record(schema, "All", text);
    WireFlow flow = publish("[]", "");

    assertThat(show(record)).isEqualTo(row);
    assertThat(decode(flow.bytes(record), target(), "All")).as("copied").isEqualTo(text);
    assertThat(decode(flow.bytes(json(row)), target(), "All"))
        .as("written from values")
        .isEqualTo(text);
    assertThat(flow.write("{'card':'a','cash':'b'}")).contains("oneof by holds only one");
    assertThat(flow.write("{'a':3000000000}")).startsWith("a: 3000000000 is too large");
    assertThat(flow.write("{'kind':'HUGE'}")).contains("is not one of");
    assertThat(flow.write("{'list':[1,null]}")).contains("list[1]");
    assertThat(versions()).isEqualTo(1);
  }

  @Test
  void fieldsKeepTheirNumbersAcrossEditsAndNoneIsGivenOutTwice() throws IOException {
    Reading record = record(register("in-value", FIRST), "Order", "id: 1 name: 'a' secret: 's'");
    publish(
        "[{op: formula, column: x, expression: id + 1}, {op: formula, column: y, expression: id + 2}]",
        "",
        record);
    String edited =
        "[{op: drop, column: secret}, {op: rename, column: name, to: Full Name}, {op: formula, column: z, expression: id + 3}, {op: formula, column: y, expression: id + 2}]";
    WireFlow flow = publish(edited, "", record(register("in-value", FIRST), "Order", "id: 1"));

    assertThat(text("out-value"))
        .contains(
            "int32 id = 1;",
            "string Full_Name = 2",
            "reserved 3;",
            "reserved 1000;",
            "y = 1001;",
            "z = 1002;")
        .doesNotContain("secret");
    assertThat(flow.write(record))
        .isEqualTo("{'id':1,'Full Name':'a','user':null,'items':[],'y':3,'z':4}");
    publish(edited, "", record);
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void aChangeInsideAMessageKeepsTheRestOfItsSchema() throws IOException {
    RegisteredSchema schema = register("in-value", FIRST);
    WireFlow flow =
        publish(
            "[{op: convert, column: user.age, to: integer}, {op: drop, column: user.email}, {op: formula, column: 'items[*].qty', expression: $col * 2}]",
            "");

    assertThat(
            decode(
                flow.bytes(
                    record(
                        schema,
                        "Order",
                        "user { email: 'e' age: '36' } items { sku: 'a' qty: 2 }")),
                target(),
                "Order"))
        .isEqualTo("user { age: 36 } items { sku: 'a' qty: 4 }");
    assertThat(text("out-value"))
        .contains(".shop.User user = 4;", "int32 qty = 2;")
        .doesNotContain("email");
  }

  @Test
  void aMessageThatIsImportedOrUsedTwiceIsCopiedBeforeItChanges() throws IOException {
    RegisteredSchema place =
        register("place", HEAD + "message Place { string zip = 1; map<string, int32> codes = 2; }");
    RegisteredSchema schema =
        register(
            "in-value",
            HEAD + "import 'p.proto'; message Trip { Place from = 1; Place to = 2; }",
            new SchemaText.Reference("p.proto", "place", 1, place.schema().text()));
    Reading trip =
        record(schema, "Trip", "from { zip: '1' } to { zip: '2' codes { key: 'k' value: 3 } }");

    assertThat(publish("[{op: convert, column: to.zip, to: integer}]", "").write(trip))
        .isEqualTo("{'from':{'zip':'1','codes':{}},'to':{'codes':{'k':3},'zip':2}}");
  }

  @Test
  void unknownFieldsSurviveAtAnyDepthUnlessTheFlowHidesSomething() throws IOException {
    SchemaText newer = new SchemaText(type(), NEWER.replace('\'', '"'));
    byte[] bytes =
        encode(
            message(newer, "Order"),
            "name: ' a' user { email: ' e' nick: 'n' } items { sku: 's' qty: 1 gift: true } items { sku: 't' } note: 'hi'");
    RegisteredSchema old = register("in-value", FIRST);
    String steps =
        "[{op: trim, columns: [name, user.email]}, {op: formula, column: 'items[*].qty', expression: $col + 1}, {op: formula, column: extra, expression: '1'}]";

    assertThat(decode(publish(steps, "").bytes(read(old, bytes)), newer, "Order"))
        .isEqualTo(
            "name: 'a' user { email: 'e' nick: 'n' } items { sku: 's' qty: 2 gift: true } items { sku: 't' qty: 1 } note: 'hi' 1000: 1");
    assertThat(
            decode(
                publish("[{op: mask, column: name, width: 1}]", "").bytes(read(old, bytes)),
                newer,
                "Order"))
        .doesNotContain("nick", "gift", "note");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"user | user { email: 'e' nick: 'n' }", "user.email | user { email: 'e' }"})
  void selectKeepsTheUnknownFieldsInsideWhatItNames(String selected, String expected)
      throws IOException {
    SchemaText newer = new SchemaText(type(), NEWER.replace('\'', '"'));
    byte[] bytes =
        encode(message(newer, "Order"), "name: 'a' user { email: ' e' nick: 'n' } note: 'hi'");
    Reading record = read(register("in-value", FIRST), bytes);
    String steps = "[{op: trim, column: user.email}, {op: select, columns: [" + selected + "]}]";

    assertThat(decode(publish(steps, "").bytes(record), newer, "Order")).isEqualTo(expected);
  }

  @Test
  void theTargetFollowsItsSourceToNewFieldsTypesAndSymbols() throws IOException {
    String shape = HEAD + "message A { %s n = 1; Kind kind = 2; %s } enum Kind { NONE = 0; %s } %s";
    Reading first = record(register("in-value", shape.formatted("int32", "", "", "")), "A", "n: 1");
    WireFlow flow = publish("[{op: formula, column: own, expression: n}]", "");
    RegisteredSchema second =
        register(
            "in-value",
            shape.formatted("int64", "B b = 3;", "NEW = 1;", "message B { float f = 1; }"));

    assertThat(flow.write(record(second, "A", "n: 5000000000 kind: NEW b { f: 0.5 }")))
        .isEqualTo("{'n':5000000000,'kind':'NEW','own':5000000000,'b':{'f':0.5}}");
    assertThat(text("out-value")).contains(".shop.B b = 3;");
    assertThat(flow.write(first)).isEqualTo("{'n':1,'kind':'NONE','own':1,'b':null}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "record", "topic_record"})
  void severalTypesKeepTheirIdentity(String strategy) throws IOException {
    RegisteredSchema shop =
        register(
            "in-value",
            HEAD
                + "message Placed { string id = 1; message Late { string id = 1; } } message Cancelled { string id = 1; }");
    RegisteredSchema other =
        register("other", "syntax = 'proto3'; package bank; message Paid { string id = 1; }");
    List<Reading> events =
        List.of(
            record(shop, "Cancelled", "id: ' 1'", 1),
            record(shop, "Late", "id: ' 1'", 0, 0),
            record(other, "Paid", "id: ' 1'"),
            record(shop, "Placed", "id: ' 1'"));
    WireFlow flow =
        publish(
            "[{op: trim, column: id}, {op: formula, column: type, expression: record_type()}]",
            "subject_strategy: " + strategy,
            events.get(0));

    assertThat(events.stream().map(flow::typeOf))
        .containsExactly("shop.Cancelled", "shop.Placed.Late", "bank.Paid", "shop.Placed");
    assertThat(flow.write(events.get(1))).isEqualTo("{'id':'1','type':'shop.Placed.Late'}");
  }

  @Test
  void jsonGetsASchemaThatGrowsWithIt() {
    WireFlow flow =
        publish("[]", "", json("{'id':1,'price':1.50,'user':{'tags':['a']},'note':null}"));
    String wider = "{'id':0,'price':2,'user':{'tags':[],'on':false},'note':'','grid':[[1],[null]]}";

    assertThat(flow.write(wider)).isEqualTo(wider);
    assertThat(flow.write("{'price':1.50}"))
        .isEqualTo("{'id':null,'price':1.50,'user':null,'note':null,'grid':[]}");
    assertThat(flow.write("{'id':1.5}")).startsWith("id: 1.5");
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void someoneElsesSchemaOnlyGainsFieldsAndRefusesAFlowThatCannotWriteIt() {
    register(
        "out-value",
        "syntax = 'proto2'; option java_package = 'x'; message Clean { required int32 order_id = 4; optional string name = 9; }");
    assertThat(publish("[]", "").write("{'orderId':1,'more':true}"))
        .isEqualTo("{'order_id':1,'name':null,'more':true}");
    assertThat(publish("[]", "").write("{'name':'a'}")).contains("requires");
    assertThat(text("out-value")).contains("java_package", "optional bool more = 10;");

    register("in-value", HEAD + "message In { bool name = 1; }");
    assertThatThrownBy(() -> publish("[]", ""))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("its field \"name\" is string");
  }

  @Test
  void damagedBytesAreUnreadableAndWhatIsReadIsWrittenAlike() throws IOException {
    RegisteredSchema schema = register("in-value", FIRST);
    Descriptor order = message(schema.schema().text(), "Order");
    byte[] sound =
        encode(
            order,
            "id: 300 name: 'é' user { email: 'e' } items { sku: 's' qty: 1 } items { qty: 2 }");
    WireFlow flow = publish("[]", "");
    Random random = new Random(7);
    int readable = 0;
    for (int round = 0; round < 3_000; round++) {
      byte[] bytes =
          Arrays.copyOf(sound, round % 4 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(round % 2 == 0 ? 256 : 48);
      if (read(schema, bytes) instanceof Fields fields) {
        byte[] written = flow.bytes(fields);
        assertThat(DynamicMessage.parseFrom(order, Arrays.copyOfRange(written, 6, written.length)))
            .isEqualTo(DynamicMessage.parseFrom(order, bytes));
        readable++;
      }
    }
    assertThat(readable).isBetween(300, 2_700);
    assertThat(show(read(schema, sound, 9))).contains("message index 9");
  }

  @Test
  void aSchemaThatAnotherFlowMadeIsCutToFitLikeAnyOther() throws IOException {
    RegisteredSchema made =
        register(
            "in-value",
            HEAD
                + "message A { reserved 'refinery_derived'; string n = 1; } message B { reserved 'refinery_derived'; string n = 1; }");
    WireFlow flow = publish("[{op: convert, column: n, to: integer}]", "");

    assertThat(flow.write(record(made, "A", "n: '1'"))).isEqualTo("{'n':1}");
    assertThat(flow.write(record(made, "B", "n: '2'", 1))).isEqualTo("{'n':2}");
  }

  @Test
  void aRecordPastTheLimitsOnNestingOrValuesIsUnreadable() throws IOException {
    String wide =
        IntStream.range(2, 400)
            .mapToObj(n -> "int32 f" + n + " = " + n + ";")
            .collect(Collectors.joining());
    RegisteredSchema schema =
        register(
            "in-value",
            HEAD + "message A { repeated B all = 1; A next = 2; } message B { " + wide + " }");
    Descriptor type = message(schema.schema().text(), "A");
    DynamicMessage deep = DynamicMessage.getDefaultInstance(type);
    for (int level = 0; level <= Limits.NESTING; level++) {
      deep = DynamicMessage.newBuilder(type).setField(type.findFieldByName("next"), deep).build();
    }

    assertThat(show(read(schema, deep.toByteArray()))).contains("nested deeper than the limit");
    assertThat(show(record(schema, "A", "all {} ".repeat(100))))
        .contains("more values than the limit");
  }

  @Test
  void keysAreWrittenAndHiddenAsMessages() {
    Target target =
        Flow.parse("{name: f, source: {topic: in}, targets: [{topic: out}]}").targets().get(0);
    byte[] key =
        ((Encoded.Framed) new WireKeyWriter(registry, target, type()).write(7L)).bytes().array();
    WireReader reader = new WireReader(registry);

    assertThat(reader.value(key)).isEqualTo(Map.of("value", 7L));
    assertThat(
            reader.value(
                (byte[]) new KeyRewriter(registry, null).rewrite(key, Map.of("value", "f00d"))))
        .isEqualTo(Map.of("value", "f00d"));
  }
}
