package io.refinery.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.RecordId;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Up;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LargeDatasetIT {
  private static final long ROWS = Long.getLong("records", 5_000_000);
  private static final String FLOW =
      """
      name: looked-up
      source: {topic: lookups}
      steps:
        - {op: validate, column: first, dataset: catalog, key: sku}
        - {op: validate, column: last, dataset: catalog, key: sku}
        - {op: join, dataset: catalog, keys: {first: sku}, columns: [edition], prefix: first_}
        - {op: join, dataset: catalog, keys: {last: sku}, columns: [edition], prefix: last_}
      targets: [{topic: lookups.out}]
      """;

  @TempDir Path folder;
  private final Audit audit = new Audit(id -> Audit.Arrival.IN_ORDER);

  /** The pairs of editions that records have met, without repeats in a row. */
  private final List<String> editions = new CopyOnWriteArrayList<>();

  @Test
  void aLargeDatasetIsReplacedUnderARunningFlowInAGigabyte() throws Exception {
    String heap = "REFINERY_SERVICE_JAVA_OPTS=-Xmx1g -XX:+ExitOnOutOfMemoryError";
    try (Up up = new Up(Built.in(folder).with(heap), "up", "--no-profiles")) {
      ProcessHandle service = up.child("service");
      assertThat(up.jcmd(service.pid(), "VM.flags")).contains("MaxHeapSize=" + (1 << 30));
      Path newer = catalog("new");
      up.refinery().begin("dataset", "load", "catalog", catalog("old").toString()).lateResult();
      Feed feed = new Feed(up, "lookups", LargeDatasetIT::lookup);
      feed.start(1);
      up.publish("looked-up", FLOW);
      TopicReader reader = new TopicReader(up, "lookups.out", this::see);
      up.await("the first records", () -> !editions.isEmpty());

      feed.sendUpTo(Long.MAX_VALUE / 2);
      long began = System.nanoTime();
      up.refinery().begin("dataset", "load", "catalog", newer.toString()).lateResult();
      long loaded = System.nanoTime();
      up.await("the new version", () -> editions.size() > 1);
      Servers.report(
          "loaded in %.0f s, and in use %.0f s later"
              .formatted((loaded - began) / 1e9, (System.nanoTime() - loaded) / 1e9));
      feed.sendUpTo(0);
      feed.stop();

      assertThat(up.awaitSettled("looked-up", feed.total()))
          .isEqualTo(Counts.settled(feed.total(), 0, 0));
      reader.finish();
      assertThat(audit.finish(feed.committed(), id -> false).lines()).isEmpty();
      assertThat(editions).containsExactly("old old", "new new");
      assertThat(service.isAlive()).as("the first service still runs").isTrue();
    }
  }

  /** Each record asks for a row from the dataset's first half, and for its mirror in the second. */
  private static byte[] lookup(RecordId id) {
    long row = Math.abs(id.seq()) * 7_919L % (ROWS / 2);
    return TestTopics.bytes("{\"first\":\"S" + row + "\",\"last\":\"S" + (ROWS - 1 - row) + "\"}");
  }

  private Path catalog(String edition) throws IOException {
    return LargeFilesIT.write(
        folder.resolve(edition + ".csv"),
        "sku,edition,name",
        ROWS,
        row -> "S" + row + "," + edition + ",Article " + row + " of the " + edition + " edition");
  }

  private void see(ConsumerRecord<byte[], byte[]> record) {
    audit.see(RecordId.of(record));
    JsonNode row = Http.json(TestTopics.text(record.value()));
    String met = row.path("first_edition").asText() + " " + row.path("last_edition").asText();
    if (editions.isEmpty() || !editions.get(editions.size() - 1).equals(met)) {
      editions.add(met);
    }
  }
}
