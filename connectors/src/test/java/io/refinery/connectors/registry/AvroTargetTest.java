package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.decimal;
import static io.refinery.connectors.avro.Samples.json;
import static io.refinery.connectors.avro.Samples.logical;
import static io.refinery.connectors.avro.Samples.record;
import static io.refinery.connectors.avro.Samples.schema;
import static io.refinery.connectors.avro.Samples.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.connectors.avro.AvroReader;
import io.refinery.connectors.avro.AvroWriter;
import io.refinery.connectors.avro.SchemaDerivation;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class AvroTargetTest extends WithRegistry {
  private static final String COLOUR = "c: {'type':'enum','name':'Colour','symbols':[%s]}";

  @Test
  void nullDoesNotTurnIntoTheDefault() {
    Schema source = record("status: ['string','null'],'default':'new'");
    Reading record = avro(source, "{'status':null}");
    WireFlow flow = publish("[]", "");
    assertThat(field("status").defaultVal()).isEqualTo("new");
    assertThat(flow.write(record)).isEqualTo("{'status':null}");
    assertThat(flow.write("{'status':null}")).isEqualTo("{'status':null}");
    assertThat(flow.write("{}")).isEqualTo("{'status':'new'}");
  }

  @Test
  void fieldsInAnotherOrderDoNotSwap() {
    Reading first = avro(record("a: 'string'", "b: 'string'"), "{'a':'A','b':'B'}");
    Reading second = avro(record("b: 'string'", "a: 'string'"), "{'b':'B','a':'A'}");
    WireFlow flow = publish("[]", "");
    assertThat(Stream.of(first, second, first, second).map(flow::write))
        .containsOnly("{'b':'B','a':'A'}");
  }

  @Test
  void decimalsArePaddedButNeverRounded() {
    registry.register("out-value", record("v: " + decimal(9, 2)));
    WireFlow flow = publish("[{op: formula, column: v, expression: v / 1000}]", "");
    assertThat(flow.write("{'v':1500}")).isEqualTo("{'v':1.50}");
    assertThat(flow.write("{'v':1234}")).startsWith("v: 1.234 has more decimal places");
    assertThat(flow.write("{'v':2000}")).isEqualTo("{'v':2.00}");
    assertThat(versions()).isEqualTo(1);
  }

  @Test
  void untouchedFieldsKeepTheirTypesDocsAndDefaults() {
    Schema source =
        record(
            "n: 'int','doc':'How many','default':3",
            "price: " + decimal(7, 2),
            "written: 'int'",
            "next: ['null','R'],'default':null");
    registry.register("in-value", source);
    publish(
        "[{op: rename, column: price, to: Total Cost},"
            + " {op: formula, column: written, expression: written * 2}]",
        "description: Priced");
    assertThat(field("n")).isEqualTo(source.getField("n"));
    assertThat(field("n").doc()).isEqualTo("How many");
    assertThat(field("next")).isEqualTo(source.getField("next"));
    assertThat(field("Total_Cost").schema()).isEqualTo(source.getField("price").schema());
    assertThat(field("written").schema()).isEqualTo(schema("['null','long']"));
    assertThat(avroSchema("out-value").getDoc()).isEqualTo("Priced");
  }

  @Test
  void followsTheSourceAsItEvolves() {
    Reading first =
        avro(record("n: 'int'", COLOUR.formatted("'R'"), "old: 'int'"), "{'n':1,'c':'R','old':0}");
    WireFlow flow = publish("[]", "");
    Schema evolved =
        record("n: ['null','long']", COLOUR.formatted("'R','G'"), "f: 'float','default':0.5");
    assertThat(flow.write(avro(evolved, "{'n':{'long':5000000000},'c':'G','f':0.1}")))
        .isEqualTo("{'n':5000000000,'c':'G','old':null,'f':0.1}");
    assertThat(field("f")).isEqualTo(evolved.getField("f"));
    assertThat(flow.write(first)).isEqualTo("{'n':1,'c':'R','old':0,'f':0.5}");
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void newColumnsAreAddedIgnoredOrRejected() {
    Reading sample = json("{'a':1,'o':{'x':1}}");
    String wider = "{'a':2,'o':{'x':1,'y':[true]},'b':'B'}";
    assertThat(publish("[]", "on_new_column: ignore", sample).write(wider))
        .isEqualTo("{'a':2,'o':{'x':1}}");
    WireFlow strict = publish("[]", "on_new_column: reject", sample);
    assertThat(strict.write(wider)).isEqualTo("b: the target's schema has no such field");
    assertThat(strict.write("{'o':{'y':1}}")).startsWith("o: at \"o.y\"");
    assertThat(versions()).isEqualTo(1);
    assertThat(publish("[]", "", sample).write(wider)).isEqualTo(wider);
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void theFirstRowSettlesTheSchemaOfAnEmptySource() {
    WireFlow flow = publish("[{op: convert, column: day, to: date}]", "");
    WireFlow otherThread = publish("[]", "");
    assertThat(flow.notes.get(0)).contains("the first row settles");
    assertThat(registry.latest("out-value")).isNull();
    assertThat(flow.write("{'p':12,'note':null,'tags':[],'day':'2026-01-31'}"))
        .isEqualTo("{'p':12,'note':null,'tags':[],'day':'2026-01-31'}");
    assertThat(otherThread.write("{'p':12.5,'note':'n','tags':['t']}"))
        .isEqualTo("{'p':12.500000000000000000,'note':'n','tags':['t'],'day':null}");
    assertThat(flow.write("{'p':1.25}")).startsWith("{'p':1.25");
    assertThat(flow.write("{'p':'three','new':1}")).startsWith("p: \"three\" is not a number");
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void sampledDecimalsLeaveRoom() {
    WireFlow flow =
        publish(
            "[{op: formula, column: third, expression: p / 3}]",
            "",
            json("{'p':1}"),
            json("{'p':2.5}"));
    assertThat(flow.notes.get(0))
        .endsWith("p decimal(38, 18) or null; third decimal(76, 38) or null");
    assertThat(flow.write("{'p':123456789.123456}")).startsWith("{'p':123456789.123456");
  }

  @Test
  void aStepThatPassesNoSampledRowHidesNoColumn() {
    WireFlow flow =
        publish(
            "[{op: filter, keep: a > 9}, {op: convert, column: n, to: integer}]",
            "on_new_column: reject",
            json("{'a':1,'n':'three'}"));
    assertThat(flow.notes.get(0)).endsWith("a long or null; n long or null");
  }

  @Test
  void namesThatAvroCannotHoldComeBack() {
    String row = "{'a b':1,'a_b':2,'1st':{'é':3,'string':{}},'名':4,'':5}";
    assertThat(publish("[]", "", json(row)).write(row)).isEqualTo(row);
    assertThat(avroSchema("out-value").getFields())
        .extracting(Schema.Field::name)
        .containsExactly("a_b_2", "a_b", "_1st", "u540d", "_");
  }

  @Test
  void matchesAnExistingSchemaWithoutRegardToCaseOrPunctuation() {
    registry.register("out-value", record("total_cost: 'long'", "id: 'string'"));
    assertThat(publish("[]", "").write("{'ID':1.50,'Total Cost':2}"))
        .isEqualTo("{'total_cost':2,'id':'1.50'}");
  }

  @Test
  void refusesAFlowThatCannotWriteAnExistingSchema() {
    registry.register("in-value", record("qty: 'string'", "extra: 'int'"));
    registry.register("out-value", record("qty: 'int'", "id: 'long'"));
    Refusal refusal =
        catchThrowableOfType(Refusal.class, () -> publish("[]", "on_new_column: reject"));
    assertThat(refusal.render("f", ""))
        .contains(
            "its field \"qty\" is int, but the flow gives text",
            "requires the field \"id\"",
            "no field for \"extra\"");
    assertThat(versions()).isEqualTo(1);
  }

  @Test
  void anEditMayDropAColumnButNotChangeItsType() {
    registry.register("in-value", record("qty: 'string'", "secret: 'string'"));
    publish("[]", "");
    publish("[{op: trim, column: qty}]", "");
    assertThat(versions()).isEqualTo(1);
    assertThatThrownBy(() -> publish("[{op: convert, column: qty, to: integer}]", ""))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(
            "incompatible with the schema \"out-value\": it cannot read version 1");
    publish("[{op: drop, column: secret}]", "");
    assertThat(field("secret")).isNull();
  }

  @Test
  void convertGivesALocalTimestampItsZone() {
    Reading noon =
        avro(record("at: " + logical("long", "local-timestamp-millis")), "{'at':43200000}");
    assertThat(
            publish("[{op: convert, column: at, to: timestamp, zone: Europe/Berlin}]", "")
                .write(noon))
        .isEqualTo("{'at':'1970-01-01T11:00:00Z'}");
  }

  @Test
  void anyJsonSurvivesItsOwnSchema() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      List<Row> rows = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        rows.add(new Row((Fields) json("{'v':" + any(random, 3) + "}"), new Origin.Numbered(i)));
      }
      Schema schema = new SchemaDerivation("t", RowSchema.UNKNOWN, rows, List.of()).schema(null);
      for (Row row : rows) {
        ByteSink out = new ByteSink(16);
        assertThat(new AvroWriter(schema, false).write(row, out)).as("%s", schema).isNull();
        assertThat(scalars(show(new AvroReader(schema).read(out.toArray(), 0))))
            .isEqualTo(scalars(row.toString()));
      }
    }
  }

  private static List<String> scalars(String json) {
    return Pattern.compile("true|text|7|2\\.5")
        .matcher(json)
        .results()
        .map(match -> match.group())
        .sorted()
        .toList();
  }

  private static String any(Random random, int depth) {
    int kind = random.nextInt(depth == 0 ? 5 : 9);
    if (kind < 5) {
      return List.of("null", "true", "'text'", "7", "2.5").get(kind);
    }
    Stream<String> names = Stream.of("a", "A", "item", "a-").filter(name -> random.nextBoolean());
    return kind < 7
        ? names.map(name -> any(random, depth - 1)).collect(Collectors.joining(",", "[", "]"))
        : names
            .map(name -> "'" + name + "':" + any(random, depth - 1))
            .collect(Collectors.joining(",", "{", "}"));
  }
}
