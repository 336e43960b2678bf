package io.refinery.system.faults;

import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Audit.Arrival;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.RecordId;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Workload;
import io.refinery.testing.TestTopics;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.assertj.core.api.SoftAssertions;

/** JSON clicks through a flow without state, which drops the odd ones and doubles the others. */
final class Clicks implements Workload {
  private static final String FLOW =
      """
      name: clicks
      profile: false
      source: {topic: clicks}
      steps:
        - {op: filter, drop: n % 2 == 1}
        - {op: formula, column: n, expression: n * 2}
      targets: [{topic: clicks.even}]
      """;

  private final Servers servers;
  private final long records;
  private final Feed feed;
  private final Audit audit = new Audit(id -> id.seq() % 2 == 0 ? Arrival.IN_ORDER : Arrival.NEVER);
  private TopicReader reader;

  Clicks(Servers servers, long records) {
    this.servers = servers;
    this.records = records;
    feed = new Feed(servers, "clicks", id -> TestTopics.bytes(click(id.seq())));
  }

  @Override
  public void start() throws Exception {
    feed.start(2);
    servers.publish("clicks", FLOW);
    reader =
        new TopicReader(
            servers,
            "clicks.even",
            record -> {
              RecordId id = RecordId.of(record);
              if (audit.see(id) && !click(2 * id.seq()).equals(TestTopics.text(record.value()))) {
                audit.findings.add("with wrong figures", id);
              }
            });
  }

  @Override
  public void sendUpTo(double share) {
    feed.sendUpTo((long) (share * records));
  }

  @Override
  public Callable<Boolean> news() {
    int[] places = feed.unsent();
    return () -> audit.hasReached(places);
  }

  @Override
  public void check(SoftAssertions softly) throws Exception {
    feed.stop();
    long odd = Arrays.stream(feed.committed()).map(sent -> sent / 2).sum();
    softly
        .assertThat(servers.awaitSettled("clicks", feed.total()))
        .as("the counts of clicks")
        .isEqualTo(Counts.settled(feed.total() - odd, odd, 0));
    reader.finish();
    Servers.report("clicks: %,d committed, %,d aborted".formatted(feed.total(), feed.aborted()));
    softly.assertThat(audit.finish(feed.committed(), id -> false).lines()).as("clicks").isEmpty();
  }

  private static String click(int n) {
    return "{\"n\":" + n + "}";
  }
}
