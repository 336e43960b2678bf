package io.refinery.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import io.refinery.contracts.DataFailure;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.OwnershipLostException;
import io.refinery.sinks.Published;
import io.refinery.sinks.Settings;
import io.refinery.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileDestinationTest {
  private static final TopicPartition PARTITION = new TopicPartition("orders", 0);

  @TempDir Path folder;
  private final List<SinkRecord> refused = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  @Test
  void publishesEachRecordOnceWhateverCrashesAndWhoeverElseWrites() throws IOException {
    Random random = new Random(7);
    List<SinkRecord> log = new ArrayList<>();
    for (long offset = 5; log.size() < 400; offset += 1 + random.nextInt(3)) {
      log.add(record(offset, "{\"n\":" + log.size() + "}"));
    }
    long end = log.get(log.size() - 1).kafkaOffset() + 1;
    FileDestination[] owners = new FileDestination[2];
    long[] positions = new long[2];
    int setbacks = 0;
    for (long done = 0; done < end; ) {
      int who = random.nextInt(2);
      try {
        if (owners[who] == null) {
          owners[who] = destination(crashing(random), "jsonl");
          positions[who] = owners[who].claim(PARTITION).orElse(0);
        }
        List<SinkRecord> batch =
            log.stream()
                .filter(each -> each.kafkaOffset() >= positions[who])
                .limit(random.nextInt(6))
                .toList();
        batch.forEach(each -> positions[who] = each.kafkaOffset() + 1);
        now = now.plusSeconds(random.nextInt(12));
        done = owners[who].write(batch).getOrDefault(PARTITION, done);
      } catch (OwnershipLostException | DataFailure setback) {
        owners[who] = null;
        setbacks++;
      }
    }
    assertThat(setbacks).isGreaterThan(20);
    assertThat(Published.rows(folder))
        .isEqualTo(IntStream.range(0, 400).mapToObj(n -> "{\"n\":" + n + "}").toList());
  }

  @Test
  void doesNotPublishAgainAFileThatWasMovedAway() throws IOException {
    publish("csv", 3, "{\"n\":1}");
    Files.delete(folder.resolve("orders-0-00000000000000000003.csv"));
    assertThat(destination(new FolderStore(folder), "csv").claim(PARTITION)).hasValue(4);
  }

  @Test
  void resumesAfterTheMarksThatAnyReleaseHasLeft(@TempDir Path elsewhere) throws Exception {
    Callable<Map<String, byte[]>> writer =
        () -> {
          publish("avro", 3, "{\"n\":1}", "{\"n\":2}");
          Map<String, byte[]> files = Fixtures.pack(folder);
          files.keySet().removeIf(name -> !name.startsWith(".refinery"));
          return files;
        };
    for (Map<String, byte[]> fixture : Fixtures.of("file-sink-marks", writer)) {
      folder = Fixtures.unpack(fixture, elsewhere);
      refused.clear();
      assertThat(destination(new FolderStore(folder), "avro").claim(PARTITION)).hasValue(5);

      publish("avro", 5, "{\"n\":\"against the kept schema\"}");
      assertThat(refused).hasSize(1);
    }
  }

  @Test
  void refusesToPassOverAFileThatItDidNotWrite() throws IOException {
    Files.writeString(folder.resolve("orders-0-00000000000000000000.csv"), "mine");
    assertThatThrownBy(() -> publish("csv", 0, "{\"n\":1}"))
        .hasMessageContaining("is there already");
  }

  @Test
  void rollsBySizeWithoutWaiting() throws IOException {
    FileDestination destination =
        destination(new FolderStore(folder), "jsonl", "roll.bytes", "1000");
    destination.claim(PARTITION);
    assertThat(destination.write(IntStream.range(0, 5).mapToObj(n -> record(n, "{}")).toList()))
        .containsEntry(PARTITION, 4L);
    assertThat(Published.files(folder)).hasSize(2);
  }

  @Test
  void keepsTheSchemaAcrossRestartsAndWidensItOnlyForFractionsAndNewColumns() throws IOException {
    publish("parquet", 0, "{\"n\":1}");
    publish("parquet", 1, "{\"n\":\"three\"}");
    publish("parquet", 2, "{\"n\":2.5,\"note\":\"new\"}", "{\"n\":4}");
    assertThat(refused).extracting(SinkRecord::kafkaOffset).containsExactly(1L);
    assertThat(Published.rows(folder).stream().map(row -> row.replaceAll("0{3,}", "")))
        .containsExactly("{\"n\":1}", "{\"n\":2.5,\"note\":\"new\"}", "{\"n\":4.,\"note\":null}");
  }

  private void publish(String format, long first, String... values) {
    FileDestination destination = destination(new FolderStore(folder), format, "roll.ms", "0");
    destination.claim(PARTITION);
    destination.write(
        IntStream.range(0, values.length).mapToObj(n -> record(first + n, values[n])).toList());
  }

  private FileDestination destination(FileStore store, String format, String... setting) {
    Map<String, String> given =
        new HashMap<>(Map.of("connection.url", "unused", "file.format", format));
    if (setting.length > 0) {
      given.put(setting[0], setting[1]);
    }
    DeadLetterSender refusals =
        new DeadLetterSender(
            (record, why) -> {
              refused.add(record);
              return CompletableFuture.completedFuture(null);
            });
    return new FileDestination(
        store, new Settings(FileSinkConnector.DEFINITION, given), refusals, () -> now);
  }

  /** The folder, where now and then a call fails, before or after it has had its effect. */
  private FileStore crashing(Random random) {
    FileStore real = new FolderStore(folder);
    return (FileStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {FileStore.class},
            (proxy, method, arguments) -> {
              int luck = random.nextInt(30);
              Object result = luck == 0 ? null : method.invoke(real, arguments);
              if (luck <= 1) {
                throw new DataFailure("crash");
              }
              return result;
            });
  }

  private static SinkRecord record(long offset, String value) {
    return new SinkRecord("orders", 0, null, null, null, value.getBytes(UTF_8), offset);
  }
}
