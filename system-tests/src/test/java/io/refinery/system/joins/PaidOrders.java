package io.refinery.system.joins;

import static io.refinery.system.harness.Servers.report;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Workload;
import io.refinery.testing.TestTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.SoftAssertions;

/** The shop's flow under a live load. */
final class PaidOrders implements Workload {
  private static final String NAME = "shop";

  private final Servers servers;
  private final DuckDbJudge judge;
  private final long records;
  private final Feed orders;
  private final Feed payments;
  private final List<TopicReader> readers = new ArrayList<>();
  private final AtomicLong newestPaid = new AtomicLong(-1);
  private int edits;

  PaidOrders(Servers servers, DuckDbJudge judge, long records) {
    this.servers = servers;
    this.judge = judge;
    this.records = records;
    orders = new Feed(servers, NAME + ".orders", id -> Shop.Order.at(id).json().getBytes(UTF_8));
    payments =
        new Feed(servers, NAME + ".payments", id -> Shop.Payment.at(id).json().getBytes(UTF_8));
  }

  @Override
  public void start() throws Exception {
    orders.start(Shop.ORDER_PARTITIONS);
    payments.start(Shop.PAYMENT_PARTITIONS);
    new Feed(servers, NAME + ".notes", id -> "{}".getBytes(UTF_8)).start(1);
    servers.publish(NAME, Shop.flow(NAME, 0));
    for (String target : DuckDbJudge.TARGETS) {
      readers.add(
          new TopicReader(
              servers,
              NAME + "." + target,
              record -> {
                JsonNode row = Http.json(TestTopics.text(record.value()));
                judge.see(target, row);
                if (target.equals("paid")) {
                  newestPaid.accumulateAndGet(
                      row.path("id").asLong() / Shop.ORDER_PARTITIONS, Math::max);
                }
              }));
    }
  }

  @Override
  public void sendUpTo(double share) {
    orders.sendUpTo((long) (share * records));
    payments.sendUpTo((long) (share * records * Shop.PAYMENT_PARTITIONS / Shop.ORDER_PARTITIONS));
  }

  /** A pair of which the side that is behind has yet to be sent. */
  @Override
  public Callable<Boolean> news() {
    int place = Math.min(orders.unsent()[0], payments.unsent()[0]);
    return () -> newestPaid.get() >= place;
  }

  void edit(List<String> through) {
    servers.ask(through, "PUT", "flows/" + NAME, Shop.flow(NAME, ++edits));
  }

  @Override
  public void check(SoftAssertions softly) throws Exception {
    orders.stop();
    payments.stop();
    JsonNode sources =
        servers
            .awaitStatus(
                NAME,
                "to settle",
                status ->
                    isSettled(status.at("/sources/0"), orders)
                        && isSettled(status.at("/sources/1"), payments))
            .path("sources");
    softly
        .assertThat(Counts.of(sources.path(0)))
        .as("the counts of orders")
        .isEqualTo(Counts.settled(orders.total(), 0, 0));
    softly
        .assertThat(Counts.of(sources.path(1)))
        .as("the counts of payments")
        .isEqualTo(Counts.settled(payments.total(), 0, 0));
    // That writes the orders that still wait. It is refused if there are rejects.
    servers.ask("DELETE", "flows/" + NAME, "");
    String status = servers.instanceUrls().get(0) + "/api/flows/" + NAME + "/status";
    servers.await("the flow to be deleted", () -> Http.get(status).status() == 404);
    for (TopicReader reader : readers) {
      reader.finish();
    }
    judge.expect(orders.committed(), payments.committed());
    report(
        "%,d orders, %,d payments, %d edits; rows: %s"
            .formatted(orders.total(), payments.total(), edits, judge.expectedCounts()));
    softly.assertThat(judge.differences()).as("the rows beside DuckDB's").isEmpty();
  }

  @Override
  public String toString() {
    return "orders " + orders.total() + ", payments " + payments.total();
  }

  private static boolean isSettled(JsonNode source, Feed feed) {
    return Counts.of(source).in() >= feed.total() && Counts.of(source).pending() == 0;
  }
}
