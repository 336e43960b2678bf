package io.refinery.connectors.debezium;

import static io.refinery.connectors.debezium.Feed.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.value.Values;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumTest {
  private static final String TOASTED = "{'id':1,'body':'__debezium_unavailable_value'}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int32  | io.debezium.time.Date           | 20484 | date | 2026-01-31
          int32  | org.apache.kafka.connect.data.Date | -1 | date | 1969-12-31
          string | io.debezium.time.IsoDate        | '2026-01-31Z' | date | 2026-01-31
          int32  | io.debezium.time.Time           | 34200123 | time | 09:30:00.123
          int64  | io.debezium.time.MicroTime      | 34200123456 | time | 09:30:00.123456
          int64  | io.debezium.time.NanoTime       | 34200123456789 | time | 09:30:00.123456789
          string | io.debezium.time.ZonedTime      | '10:30:00+01:00' | time | 09:30:00
          int64  | io.debezium.time.Timestamp      | -1 | timestamp | 1969-12-31T23:59:59.999Z
          int64  | org.apache.kafka.connect.data.Timestamp | 1000 | timestamp | 1970-01-01T00:00:01Z
          int64  | io.debezium.time.MicroTimestamp | 1769851800123456 | timestamp | 2026-01-31T09:30:00.123456Z
          int64  | io.debezium.time.NanoTimestamp  | 1 | timestamp | 1970-01-01T00:00:00.000000001Z
          string | io.debezium.time.ZonedTimestamp | '2026-01-31T10:30:00.123456+01:00' | timestamp | 2026-01-31T09:30:00.123456Z
          int32  | io.debezium.time.Year           | 2026 | integer | 2026
          bytes  | org.apache.kafka.connect.data.Decimal | '+x4=' | decimal | -12.50
          bytes  | org.apache.kafka.connect.data.Decimal | 12.50 | decimal | 12.50
          struct | io.debezium.data.VariableScaleDecimal | {'scale':3,'value':'BNI='} | decimal | 1.234
          bytes  | io.debezium.data.Bits           | 'BQE=' | string | 0100000101
          string | io.debezium.data.Json           | '[1, 2]' | string | [1, 2]
          string | io.debezium.data.Enum           | 'new' | string | new
          bytes  | none                            | 'AQI=' | bytes | AQI=
          double | none                            | 2 | double | 2.0
          """)
  void readsEachTypeByItsSchemasName(
      String stored, String name, String value, String type, String text) {
    ChangeEvent event = (ChangeEvent) new Debezium().unwrap(Feed.read(typed(stored, name, value)));

    assertThat(Values.typeOf(event.value(1))).hasToString(type);
    assertThat(Debezium.columnsOf(event).get(1).type()).hasToString(type);
    assertThat(Values.text(event.value(1))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          io.debezium.time.MicroTimestamp       | 9223372036825200000 | infinity
          io.debezium.time.ZonedTimestamp       | '-infinity' | infinity
          io.debezium.time.MicroTime            | 90000000000 | cannot be read as a time
          io.debezium.time.Date                 | true | cannot be read as a date
          io.debezium.data.VariableScaleDecimal | {'scale':-2000000000,'value':'AQ=='} | more than
          """)
  void aValueThatItsTypeCannotHoldRejectsTheRowButNotItsDelete(
      String name, String value, String reason) {
    Feed feed = Feed.ofChanges("", TABLE);
    String insert = typed("int64", name, value);

    assertThat(feed.send(null, insert).get(0)).startsWith("rejected at source").contains(reason);
    assertThat(feed.send(null, insert.replace("after", "before").replace("'c'", "'d'")))
        .containsExactly("delete {'id':1}");
  }

  @Test
  void aTimestampWithoutAZoneCanBeGivenOne() {
    Feed feed = Feed.ofChanges("{op: convert, column: v, to: timestamp, zone: Europe/Oslo}", TABLE);

    assertThat(feed.send(null, typed("int64", "io.debezium.time.Timestamp", "1769851800000")))
        .containsExactly("put {'id':1,'v':'2026-01-31T08:30:00Z'}");
  }

  @Test
  void isoStringsWithoutASchemaAreReadByTheirDeclaredTypes() {
    Feed feed = Feed.ofChanges(", columns: {d: date, t: time, at: timestamp}", "", TABLE);
    String row = "{'id':1,'d':'2024-02-29Z','t':'23:15:30.25Z','at':'2024-02-29T23:15:30Z'}";

    assertThat(feed.event(null, "c", "null", row))
        .containsExactly(
            "put {'id':1,'d':'2024-02-29','t':'23:15:30.25','at':'2024-02-29T23:15:30Z'}");
  }

  @Test
  void withoutASchemaValuesStayAsTheyAre() {
    assertThat(Feed.ofChanges("", TABLE).event(null, "r", "null", "{'id':20484,'p':1.50,'q':null}"))
        .containsExactly("put {'id':20484,'p':1.50,'q':null}");
  }

  @Test
  void eventsAboutNoRowAreFilteredAndThoseThatCannotBeAppliedAreRejected() {
    Feed feed = Feed.ofChanges("", TABLE);

    assertThat(feed.send(null, "{'ts_ms':1}")).containsExactly("filtered");
    assertThat(feed.send(null, "{'op':'m','message':{}}")).containsExactly("filtered");
    assertThat(feed.event(null, "t", "null", "null")).containsExactly("truncate [0]");
    assertThat(feed.event(null, "u", "{'id':1}", "null").get(0)).contains("rejected", "no row");
    assertThat(feed.send(null, "{'id':1}").get(0)).contains("not a Debezium change event");
  }

  @Test
  void anUnavailableValueIsTakenFromBeforeOrDroppedOrElseRejected() {
    Feed feed = Feed.ofChanges("", TABLE);
    String drop = "{op: rename, column: body, to: b}, {op: drop, column: b}";

    assertThat(feed.event(null, "u", "{'id':1,'body':'long'}", TOASTED))
        .containsExactly("put {'id':1,'body':'long'}");
    assertThat(Feed.ofChanges(drop, TABLE).event(null, "u", "null", TOASTED))
        .containsExactly("put {'id':1}");
    for (String steps : List.of("", "{op: filter, drop: body is null}, " + drop)) {
      assertThat(
              Feed.ofChanges(steps, Feed.DELETING).event(null, "u", "{'id':1,'body':''}", TOASTED))
          .singleElement()
          .asString()
          .contains("rejected at source", "REPLICA IDENTITY FULL");
    }
  }

  private static String typed(String stored, String name, String value) {
    return """
        {'schema':{'type':'struct','fields':[{'field':'after','type':'struct','fields':[
          {'field':'id','type':'int32'},
          {'field':'v','type':'%s','name':'%s','parameters':{'scale':'2','length':'10'}}]}]},
         'payload':{'op':'c','after':{'id':1,'v':%s}}}"""
        .formatted(stored, name, value);
  }
}
