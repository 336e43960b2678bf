package io.refinery.sinks.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.sinks.Refusals;
import io.refinery.sinks.Setback;
import io.refinery.sinks.Settings;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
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
    try (TableDestination earlier = new TableDestination("sink", settings, new Refusals(null));
        TableDestination later = new TableDestination("sink", settings, new Refusals(null))) {
      assertThat(earlier.claim(PARTITION)).isEmpty();
      earlier.write(List.of(record(4)));
      assertThat(later.claim(PARTITION)).hasValue(5);
      later.write(List.of(record(7)));
      assertThatThrownBy(() -> earlier.write(List.of(record(7)))).isInstanceOf(Setback.class);
    }
    assertThat(database.rows("select id from t order by id")).containsExactly("4", "7");
  }

  private static SinkRecord record(long offset) {
    return new SinkRecord(
        "orders", 0, null, null, null, ("{\"id\":" + offset + "}").getBytes(UTF_8), offset);
  }
}
