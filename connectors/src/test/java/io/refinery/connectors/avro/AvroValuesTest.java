package io.refinery.connectors.avro;

import static io.refinery.connectors.avro.Samples.binary;
import static io.refinery.connectors.avro.Samples.decimal;
import static io.refinery.connectors.avro.Samples.json;
import static io.refinery.connectors.avro.Samples.logical;
import static io.refinery.connectors.avro.Samples.record;
import static io.refinery.connectors.avro.Samples.schema;
import static io.refinery.connectors.avro.Samples.show;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;

class AvroValuesTest {
  private static final Schema EVERYTHING =
      record(
          "i: 'int'",
          "l: 'long'",
          "f: 'float'",
          "d: 'double'",
          "t: 'boolean'",
          "b: 'bytes'",
          "s: ['null','string']",
          "e: {'type':'enum','name':'E','symbols':['A','B','C']}",
          "x: {'type':'fixed','name':'X','size':3}",
          "a: {'type':'array','items':['null','long','string']}",
          "m: {'type':'map','values':'E'}",
          "day: " + logical("int", "date"),
          "ms: " + logical("long", "timestamp-millis"),
          "ns: " + logical("long", "local-timestamp-nanos"),
          "next: ['null','R']");

  @Test
  void readsAndWritesEachLogicalType() {
    assertBothWays(logical("int", "date"), "-1", "'1969-12-31'");
    assertBothWays(logical("int", "time-millis"), "34200123", "'09:30:00.123'");
    assertBothWays(logical("long", "time-micros"), "34200123456", "'09:30:00.123456'");
    assertBothWays(logical("long", "timestamp-millis"), "-1", "'1969-12-31T23:59:59.999Z'");
    assertBothWays(
        logical("long", "timestamp-micros"), "1769851800123456", "'2026-01-31T09:30:00.123456Z'");
    assertBothWays(
        logical("long", "timestamp-nanos"),
        "" + Long.MIN_VALUE,
        "'1677-09-21T00:12:43.145224192Z'");
    assertBothWays(logical("long", "local-timestamp-millis"), "1", "'1970-01-01T00:00:00.001Z'");
    assertBothWays(decimal(5, 2), "'\\u0000\\u0096'", "1.50");
    assertBothWays(
        "{'type':'fixed','name':'D','size':3,'logicalType':'decimal','precision':5,'scale':2}",
        "'\\u00ff\\u00ff\\u006a'",
        "-1.50");
    assertBothWays(
        "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
        "'0123456789abcdef'",
        "'30313233-3435-3637-3839-616263646566'");
    assertBothWays("'float'", "0.1", "0.1");
    assertBothWays("'long'", "9007199254740993", "9007199254740993");
    assertBothWays(logical("long", "made-up"), "7", "7");
  }

  @Test
  void agreesWithAvroOnBigDecimals() throws IOException {
    Schema type = schema(logical("bytes", "big-decimal"));
    BigDecimal number = new BigDecimal("-12345678901234567890.500");
    ByteBuffer inner = new Conversions.BigDecimalConversion().toBytes(number, type, null);
    byte[] bytes = Samples.encode(type, inner);
    assertThat(new AvroReader(type).value(bytes, 0)).isEqualTo(number);
    assertThat(written(type, number)).isEqualTo(bytes);
  }

  @Test
  void writesBackWhateverAvroWrote() throws IOException {
    for (Object datum : new RandomData(EVERYTHING, 500, 42)) {
      Object value = new AvroReader(EVERYTHING).value(Samples.encode(EVERYTHING, datum), 0);
      assertThat(Samples.decode(EVERYTHING, written(EVERYTHING, value))).isEqualTo(datum);
    }
  }

  @Test
  void neverBreaksOnDamagedBytes() throws IOException {
    Random random = new Random(7);
    AvroReader reader = new AvroReader(EVERYTHING);
    for (Object datum : new RandomData(EVERYTHING, 300, 7)) {
      byte[] bytes = Samples.encode(EVERYTHING, datum);
      assertThat(reader.read(Arrays.copyOf(bytes, random.nextInt(bytes.length)), 0))
          .isInstanceOf(Reading.Unreadable.class);
      assertThat(show(reader.read(Arrays.copyOf(bytes, bytes.length + 1), 0))).contains("goes on");
      for (int damage = 0; damage < 20; damage++) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        assertThat(show(reader.read(bytes, 0))).matches("(?s)(\\{|not valid Avro).*");
      }
    }
  }

  @Test
  void refusesHostileLengthsCountsAndNesting() {
    assertThat(read("'string'", new ByteSink(9).putNumber(Integer.MAX_VALUE)))
        .isEqualTo("not valid Avro in the field \"v\": it ends too soon");
    assertThat(read("'bytes'", new ByteSink(9).putNumber(-5))).contains("negative");
    assertThat(read("'string'", new ByteSink(9).putBlock(new byte[] {-1}))).contains("UTF-8");
    String nulls = "{'type':'array','items':'null'}";
    assertThat(read(nulls, new ByteSink(9).putNumber(Long.MIN_VALUE))).contains("limit");
    assertThat(read(nulls, new ByteSink(9).putNumber(9_999).putNumber(9_999))).contains("limit");
    assertThat(read("['null','R']", new ByteSink(9).put("\2".repeat(50_000).getBytes(UTF_8))))
        .contains("nested deeper");
    ByteSink hugeScale = new ByteSink(9).putBlock(new byte[] {1}).putNumber(2_000_000_000);
    assertThat(read(logical("bytes", "big-decimal"), new ByteSink(9).putBlock(hugeScale.toArray())))
        .contains("limit");
    assertThat(read(logical("int", "time-millis"), new ByteSink(9).putNumber(86_400_000)))
        .contains("not a time of day");
  }

  @Test
  void rejectsWhatWouldBeRoundedCutOrGuessed() {
    assertThat(misfit(decimal(5, 2), "1.234")).contains("more decimal places", "decimal(5, 2)");
    assertThat(misfit(decimal(5, 2), "1000")).contains("too large");
    assertThat(misfit("'int'", "2147483648")).contains("too large");
    assertThat(misfit("'long'", "1.5")).contains("fraction");
    assertThat(misfit("'long'", "'007'")).contains("not a number");
    assertThat(misfit("['null','long']", "'NA'")).contains("not a number");
    assertThat(misfit("'double'", "9007199254740993")).contains("more digits");
    assertThat(misfit("'float'", "0.123456789012")).contains("more digits");
    assertThat(misfit("'string','default':'x'", "null")).contains("is null");
    assertThat(misfit(logical("long", "timestamp-millis"), "'2026-01-31T09:30:00.123456Z'"))
        .contains("finer");
    assertThat(misfit(logical("long", "timestamp-millis"), "1769851800")).contains("not fit");
    assertThat(misfit(logical("int", "date"), "'2026-01-31T09:30:00Z'")).contains("not fit");
    assertThat(misfit(logical("string", "uuid"), "'1-1-1-1-1'")).contains("not fit");
    assertThat(misfit("{'type':'enum','name':'E','symbols':['A'],'default':'A'}", "'B'"))
        .contains("not one of");
    assertThat(misfit("{'type':'array','items':'R'}", "[{'v':[],'w':1}]"))
        .isEqualTo("at \"v[0].w\", the target's schema has no such field");
  }

  @Test
  void givesEachRecordOfAUnionItsOwnColumns() {
    Schema events =
        schema(
            "[{'type':'record','name':'A','fields':[{'name':'a','type':'int'}]},"
                + "{'type':'record','name':'B','fields':[{'name':'b','type':'int'}]},'string']");
    byte[] second = binary(events, "{'B':{'b':2}}");
    assertThat(show(new AvroReader(events).read(second, 0))).isEqualTo("{'b':2}");
    assertThat(written(events, Map.of("b", 2L))).isEqualTo(second);
    assertThat(show(new AvroReader(events).read(binary(events, "{'string':'x'}"), 0)))
        .contains("not a record");
  }

  private static void assertBothWays(String type, String avroJson, String refineryJson) {
    Schema schema = record("v: " + type);
    byte[] bytes = binary(schema, "{'v':" + avroJson + "}");
    assertThat(show(new AvroReader(schema).read(bytes, 0))).isEqualTo("{'v':" + refineryJson + "}");
    ByteSink out = new ByteSink(16);
    assertThat(new AvroWriter(schema, false).write(row(refineryJson), out)).isNull();
    assertThat(out.toArray()).isEqualTo(bytes);
  }

  private static byte[] written(Schema schema, Object value) {
    ByteSink out = new ByteSink(16);
    assertThat(new AvroWriter(schema, false).writeValue(value, out)).isNull();
    return out.toArray();
  }

  private static String read(String type, ByteSink bytes) {
    return show(new AvroReader(record("v: " + type)).read(bytes.toArray(), 0));
  }

  private static String misfit(String type, String value) {
    Reject reject = new AvroWriter(record("v: " + type), false).write(row(value), new ByteSink(16));
    assertThat(reject).extracting(Reject::column).isEqualTo("v");
    return reject.reason();
  }

  private static Row row(String value) {
    return new Row((Fields) json("{'v':" + value + "}"), new Origin.Numbered(1));
  }
}
