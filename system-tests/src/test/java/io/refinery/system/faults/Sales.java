package io.refinery.system.faults;

import static io.refinery.system.harness.Servers.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.faults.WindowAudit.Figures;
import io.refinery.system.faults.WindowAudit.Window;
import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Audit.Arrival;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.RecordId;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Workload;
import io.refinery.testing.TestTopics;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.assertj.core.api.SoftAssertions;

/** JSON sales through tumbling windows by shop. Replays of the late ones correct their windows. */
final class Sales implements Workload {
  static final String NAME = "sales";
  static final String REJECTS = "flows/sales/rejects";

  /** No partition counts as idle, so only the times of sales close a window. */
  private static final String FLOW =
      """
      name: sales
      profile: false
      source: {topic: sales}
      steps:
        - {op: formula, column: edit, expression: "%d"}
        - op: aggregate
          id: by-shop
          by: shop
          window: {time: at, size: 10s, grace: 1s, idle: 1d, quiet: 1d}
          values: {sales: count(), total: sum(amount)}
      targets: [{topic: sales.by-shop}]
      """;

  private final Servers servers;
  private final long records;
  private final Feed feed;
  private final WindowAudit windows = new WindowAudit();
  private final Map<Window, Long> closedAt = new ConcurrentHashMap<>();
  private TopicReader reader;
  private volatile long upgraded;
  private int edits;
  private int lastAsked;

  Sales(Servers servers, long records) {
    this.servers = servers;
    this.records = records;
    feed = new Feed(servers, NAME, Sale::encode);
  }

  @Override
  public void start() throws Exception {
    feed.start(3);
    edit(servers.instanceUrls());
    reader = new TopicReader(servers, "sales.by-shop", this::see);
  }

  @Override
  public void sendUpTo(double share) {
    feed.sendUpTo((long) (share * records));
  }

  /**
   * A window takes seconds to fill and close, which no fault should wait for. So this asks for the
   * window that was filling when news was last asked for.
   */
  @Override
  public Callable<Boolean> news() {
    int number = lastAsked;
    lastAsked = feed.unsent()[0] / Sale.IN_WINDOW;
    return () -> windows.hasClosed(number);
  }

  void edit(List<String> through) {
    servers.ask(through, "PUT", "flows/" + NAME, FLOW.formatted(++edits));
  }

  /** Release 0.1 kept no window that it had written, so the late sales of those stay open. */
  void upgradedAt(long millis) {
    upgraded = millis;
  }

  void awaitLateSale() {
    servers.awaitStatus(NAME, "to reject a late sale", status -> Counts.of(status).rejected() > 0);
  }

  @Override
  public void check(SoftAssertions softly) throws Exception {
    awaitLateSale();
    feed.stop();
    servers.awaitSettled(NAME, feed.total());
    servers.post(REJECTS + "/replay");
    Counts counts = servers.awaitSettled(NAME, feed.total());
    List<String> open = servers.get(REJECTS).asText().lines().toList();
    softly
        .assertThat(counts)
        .as("the counts of sales")
        .isEqualTo(Counts.settled(feed.total() - open.size(), 0, open.size()));
    // That writes the windows that are still open.
    servers.ask("DELETE", "flows/" + NAME + "?force=true", "");
    String status = servers.instanceUrls().get(0) + "/api/flows/sales/status";
    servers.await("sales to be deleted", () -> Http.get(status).status() == 404);
    reader.finish();
    Audit late = new Audit(id -> Sale.isDelayed(id) ? Arrival.PERHAPS : Arrival.NEVER);
    new TopicReader(servers, "refinery.rejects.sales", each -> late.see(RecordId.of(each)))
        .finish();
    report(
        "sales: %,d committed, %,d aborted, %s".formatted(feed.total(), feed.aborted(), windows));
    for (String line : open) {
      JsonNode sale = Http.json(line).path("record");
      Window window = windowOf(sale, "at");
      if (closedAt.getOrDefault(window, Long.MAX_VALUE) < upgraded) {
        windows.leaveOut(window, sale.path("amount").asLong());
      } else {
        late.findings.add("still open", line);
      }
    }
    softly.assertThat(late.findings.lines()).as("the rejects of sales").isEmpty();
    softly.assertThat(windows.finish(feed.committed()).lines()).as("the windows").isEmpty();
  }

  @Override
  public String toString() {
    return "sales " + Arrays.toString(feed.committed());
  }

  private void see(ConsumerRecord<byte[], byte[]> record) {
    JsonNode row = Http.json(TestTopics.text(record.value()));
    Window window = windowOf(row, "window_start");
    closedAt.putIfAbsent(window, record.timestamp());
    boolean isCorrection = record.headers().lastHeader("refinery.revision") != null;
    windows.see(
        window,
        isCorrection ? Integer.parseInt(TestTopics.header(record, "refinery.revision")) : 0,
        new Figures(row.path("sales").asLong(), row.path("total").asLong()));
  }

  private static Window windowOf(JsonNode row, String time) {
    int number = Sale.momentOf(row.required(time).asText()) / Sale.IN_WINDOW;
    return new Window(row.required("shop").asInt(), number);
  }
}
