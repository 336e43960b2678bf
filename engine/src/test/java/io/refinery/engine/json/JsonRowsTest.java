package io.refinery.engine.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowCodec;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.RandomValues;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRowsTest {
  @Test
  void leavesUntouchedValuesAsTheyCame() {
    assertThat(
            Trial.run(
                    "- {op: trim, column: name}",
                    "{\"n\":1.0E+2,\"e\":\"\\u00e9\",\"name\":\" a \",\"z\":-0}")
                .output)
        .containsExactly("{\"n\":1.0E+2,\"e\":\"\\u00e9\",\"name\":\"a\",\"z\":-0}");
  }

  @Test
  void theFieldsThatAWriterGivesAreThoseThatAReaderFinds() {
    RandomValues values = new RandomValues(1);
    int given = 0;
    for (int round = 0; round < 2_000; round++) {
      Row row = changedRow(values);
      ByteSink plain = new ByteSink(0);
      new JsonRowWriter().write(row, plain);
      ByteSink out = new ByteSink(0);
      Fields fields = new JsonRowWriter().writeFields(row, out);

      assertThat(out.toArray()).isEqualTo(plain.toArray());
      if (fields != null) {
        given++;
        Row read = new Row((Fields) new JsonRowReader().read(out.toArray()), row.origin());
        assertThat(new Row(fields, row.origin()).toObject())
            .containsExactlyEntriesOf(read.toObject());
      }
    }
    assertThat(given).isGreaterThan(500);
  }

  @Test
  void theChangesOfARowTakeNoMoreThanTheirEstimate() {
    RandomValues values = new RandomValues(2);
    RowCodec codec = new RowCodec();
    for (int round = 0; round < 2_000; round++) {
      Row row = changedRow(values);
      ByteSink out = new ByteSink(0);
      codec.writeChanges(row, out);

      assertThat(codec.mostBytes(row)).isGreaterThanOrEqualTo(out.size());
    }
  }

  private static Row changedRow(RandomValues values) {
    byte[] json = Json.write(values.object(2)).getBytes(UTF_8);
    Row row = new Row((Fields) new JsonRowReader().read(json), new Origin.Numbered(1));
    new Slot("added").set(row, values.any());
    return row;
  }

  @Test
  void writesAnIndentedRecordOnOneLine() {
    assertThat(
            Trial.run("  []", "\uFEFF {\n \"a\" : [ \"x \\\\\" ,\n { \"b\" : \"\\\" y\" } ]\r\n}")
                .output)
        .containsExactly("{\"a\":[\"x \\\\\",{\"b\":\"\\\" y\"}]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [1]                      | not an object
      {"a":1,"\\u0061":2}      | "a" occurs twice
      {"a":1,"b":[1,]}         | at byte 15
      ``                       | ends too early
      """)
  void saysWhyARecordCannotBeRead(String record, String reason) {
    assertThat(new JsonRowReader().read(record.getBytes(UTF_8)))
        .isInstanceOfSatisfying(
            Reading.Unreadable.class,
            unreadable -> assertThat(unreadable.reason()).contains(reason));
  }

  @Test
  void anEmptyFlowChangesNothing() {
    RandomValues values = new RandomValues(4);
    String[] records =
        Stream.generate(() -> Json.write(values.object(3))).limit(2_000).toArray(String[]::new);
    assertThat(Trial.run("  []", records).output).containsExactly(records);
  }

  @Test
  void readsARecordTheSameWhateverCameBeforeIt() {
    RandomValues values = new RandomValues(6);
    Random random = new Random(6);
    JsonRowReader seasoned = new JsonRowReader();
    String[] forms = {"{\"a\":%s,\"b\":%s}", "{\"a\": %s,\n\"b\":%s }\n", "{\"a\":%s,\"bb\":%s}"};
    for (int round = 0; round < 20_000; round++) {
      Object first = random.nextBoolean() ? "é" + round : (Object) (long) round;
      byte[] record =
          forms[round / 5 % 3]
              .formatted(Json.write(first), Json.write(values.object(1)))
              .getBytes(UTF_8);
      if (random.nextInt(3) == 0) {
        record[random.nextInt(record.length)] = (byte) " \",:}\\0a".charAt(random.nextInt(8));
      }
      assertThat(written(seasoned.read(record)))
          .isEqualTo(written(new JsonRowReader().read(record)));
    }
  }

  private static Object written(Reading reading) {
    if (!(reading instanceof Fields fields)) {
      return reading;
    }
    Row row = new Row(fields, new Origin.Numbered(1));
    ByteSink out = new ByteSink(64);
    new JsonRowWriter().write(row, out);
    return new String(out.toArray(), UTF_8) + row;
  }

  @Test
  void copiesNeighboursTogetherOnlyUnderTheirOwnNames() {
    assertThat(
            Trial.run(
                    "- {op: rename, column: b, to: x}",
                    "{\"a\":1,\"b\":2,\"c\":3,\"\\u0064\":4,\"e\":5}")
                .output)
        .containsExactly("{\"a\":1,\"x\":2,\"c\":3,\"d\":4,\"e\":5}");
  }

  @Test
  void aParkedRowComesBackTheSame() {
    RandomValues values = new RandomValues(5);
    RowCodec codec = new RowCodec();
    for (int round = 0; round < 1_000; round++) {
      Row row =
          Trial.rows("{\"a\":1e2,\"b\":\"x\",\"c\":" + Json.write(values.json(2)) + "}").get(0);
      new Slot(values.text()).set(row, values.any());
      int dropped = round % 6;
      row.reshape(row.shape().keep(position -> position != dropped));
      ByteSink changes = new ByteSink(1);
      codec.writeChanges(row, changes);
      Row back = codec.read(new ByteSource(changes.toArray()), row.fields(), row.origin());
      assertThat(back.toObject()).isEqualTo(row.toObject());
      assertThat(Trial.json(back)).isEqualTo(Trial.json(row));
    }
  }
}
