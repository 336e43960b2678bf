package io.refinery.sinks.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.OwnershipLostException;
import io.refinery.sinks.Settings;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.Fixtures;
import io.refinery.testing.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FenceIT {
  private static final TopicPartition PARTITION = new TopicPartition("orders", 0);

  @ParameterizedTest
  @EnumSource(DatabaseServer.Product.class)
  void anEarlierOwnerWritesNothingOnceAnotherHasClaimedItsPartition(
      DatabaseServer.Product product) {
    TestDatabase database = TestDatabase.of(product);
    database.execute("create table t (id integer)");
    Settings settings =
        new Settings(
            TableSinkConnector.DEFINITION, Map.of("connection.url", database.url(), "table", "t"));
    try (TableDestination earlier =
            new TableDestination("sink", settings, new DeadLetterSender(null));
        TableDestination later =
            new TableDestination("sink", settings, new DeadLetterSender(null))) {
      assertThat(earlier.claim(PARTITION)).isEmpty();
      earlier.write(List.of(record(4)));
      assertThat(later.claim(PARTITION)).hasValue(5);
      later.write(List.of(record(7)));
      assertThatThrownBy(() -> earlier.write(List.of(record(7))))
          .isInstanceOf(OwnershipLostException.class);
    }
    assertThat(database.rows("select id from t order by id")).containsExactly("4", "7");
  }

  @Test
  void resumesFromTheBookmarksThatAnyReleaseHasLeft() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("table-sink-bookmarks", FenceIT::ownTables)) {
      TestDatabase database = TestDatabase.postgreSql();
      fixture.values().forEach(sql -> database.execute(new String(sql, UTF_8)));
      try (TableDestination sink = intoNewTable(database)) {
        assertThat(sink.claim(PARTITION)).hasValue(5);
        sink.write(List.of(record(6), record(8)));
      }

      assertThat(database.rows("select id from t")).containsExactly("6");
      assertThat(database.rows("select kafka_offset from refinery_rejects_v1 order by 1"))
          .containsExactly("4", "8");
    }
  }

  /** The statements that make the sink's own tables as they are after a row and a refusal. */
  private static Map<String, byte[]> ownTables() {
    TestDatabase database = TestDatabase.postgreSql();
    try (TableDestination sink = intoNewTable(database)) {
      sink.claim(PARTITION);
      sink.write(List.of(record(3), record(4)));
    }
    Map<String, byte[]> dump = new HashMap<>();
    for (String table :
        database.rows("select tablename from pg_tables where tablename like 'refinery%'")) {
      String sql =
          """
        select format('create table %1$s (%%s); insert into %1$s select * from json_populate_recordset(null::%1$s, %%L)',
          string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' order by attnum), (select json_agg(r) from %1$s r))
        from pg_attribute where attrelid = '%1$s'::regclass and attnum > 0"""
              .formatted(table);
      dump.put(table, database.rows(sql).get(0).getBytes(UTF_8));
    }
    return dump;
  }

  private static TableDestination intoNewTable(TestDatabase database) {
    database.execute("create table t (id integer check (id % 4 <> 0))");
    Map<String, String> given = Map.of("connection.url", database.url(), "table", "t");
    return new TableDestination(
        "sink", new Settings(TableSinkConnector.DEFINITION, given), new DeadLetterSender(null));
  }

  private static SinkRecord record(long offset) {
    return new SinkRecord(
        "orders", 0, null, null, null, ("{\"id\":" + offset + "}").getBytes(UTF_8), offset);
  }
}
