package io.refinery.sinks.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.iceberg.IcebergConnection;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.OwnershipLostException;
import io.refinery.sinks.Settings;
import io.refinery.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergDestinationIT {
  private static final TopicPartition PARTITION = new TopicPartition("orders", 0);
  private static final int RECORDS = 90;

  @TempDir Path folder;
  private final List<Long> refused = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  @Test
  void commitsEachRecordOnceWhoeverElseWritesAndWheneverATaskDies() {
    String url = "iceberg:" + TestDatabase.postgreSql().url() + "&warehouse=" + folder;
    Settings settings =
        new Settings(
            TableSinkConnector.DEFINITION,
            Map.of("connection.url", url, "table", "orders", "partition.by", "bucket(2, n), odd"));
    IcebergConnection lake = settings.connection(IcebergConnection.class, "Iceberg");
    DeadLetterSender letters =
        new DeadLetterSender(
            (record, why) -> {
              refused.add(record.kafkaOffset());
              return CompletableFuture.completedFuture(null);
            });
    Random random = new Random(5);
    IcebergDestination[] owners = new IcebergDestination[2];
    long[] positions = new long[2];
    int fenced = 0;
    for (long done = 0; done < RECORDS; ) {
      int who = random.nextInt(2);
      if (owners[who] == null) {
        owners[who] = new IcebergDestination("sink", lake, settings, letters, () -> now);
        positions[who] = owners[who].claim(PARTITION).orElse(0);
      }
      long end = Math.min(RECORDS, positions[who] + random.nextInt(8));
      now = now.plusSeconds(random.nextInt(8));
      boolean dies = random.nextInt(8) == 0;
      try {
        List<SinkRecord> batch =
            LongStream.range(positions[who], end).mapToObj(IcebergDestinationIT::record).toList();
        done = owners[who].write(batch).getOrDefault(PARTITION, done);
        positions[who] = end;
      } catch (OwnershipLostException overtaken) {
        fenced++;
        dies = true;
      }
      if (dies) {
        owners[who].close();
        owners[who] = null;
      }
    }
    Stream.of(owners).filter(Objects::nonNull).forEach(IcebergDestination::close);

    List<Object> rows = new ArrayList<>();
    try (RowCursor cursor = lake.read("orders").open()) {
      for (Reading next = cursor.next(); next != null; next = cursor.next()) {
        rows.add(((Fields) next).value(0));
      }
    }
    assertThat(fenced).isGreaterThan(2);
    assertThat(rows)
        .containsExactlyInAnyOrderElementsOf(
            LongStream.range(0, RECORDS).filter(n -> n != 40).boxed().toList());
    assertThat(refused).containsOnly(40L);
  }

  private static SinkRecord record(long offset) {
    String json =
        "{\"n\":%s,\"odd\":%b}".formatted(offset == 40 ? "\"forty\"" : offset, offset % 2 == 1);
    return new SinkRecord("orders", 0, null, null, null, json.getBytes(UTF_8), offset);
  }
}
