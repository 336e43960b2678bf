package io.refinery.system.faults;

import static io.refinery.system.harness.Servers.report;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.faults.Payment.Fate;
import io.refinery.system.faults.SourceCuts.Gap;
import io.refinery.system.harness.Action;
import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.RecordId;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Workload;
import io.refinery.testing.TestDatabase;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.assertj.core.api.SoftAssertions;

/**
 * Avro payments through a flow that filters, rejects, joins a dataset and keeps running totals, to
 * a topic and a table. Both topics are profiled. The servers need {@link #connection} as a
 * variable.
 */
final class Payments implements Workload {
  static final String SOURCE = "payments";
  static final String TARGET = "payments.clean";
  private static final String COLUMNS = String.join(", ", PaymentAudit.COLUMNS);

  /** {@code torn} is 0 unless a row has met two versions of the dataset, or of the flow. */
  private static final String FLOW =
      """
      name: %1$s
      profile: false
      source: {topic: payments, format: avro}
      steps:
        - {op: filter, drop: "kind == 'test'"}
        - {op: convert, column: amount, to: integer}
        - {op: validate, id: known, column: code, dataset: codes}
        - {op: join, dataset: kinds, keys: {kind: kind}, columns: [edition]}
        - {op: join, dataset: kinds, keys: {kind: kind}, columns: [edition], prefix: second_}
        - {op: formula, column: rules, expression: "%2$d"}
        - {op: running, id: totals, by: account, values: {nth: count(), balance: sum(amount)}}
        - {op: formula, column: torn, expression: abs(edition - second_edition) + abs(rules - %2$d)}
        - {op: select, columns: [%3$s]}
      targets:
        - {topic: payments.clean, format: json}
        - {connection: warehouse, table: payments}
      """;

  final Feed feed;
  final TestDatabase database;
  final SourceCuts cuts = new SourceCuts();
  private final Servers servers;
  private final long records;
  private final PaymentAudit topic = new PaymentAudit();
  private final List<String> names = new ArrayList<>(List.of("payments"));
  private Predicate<RecordId> inDeletedTarget = id -> false;
  private TopicReader reader;
  private volatile int schemaId;
  private int schemas;
  private int rules;
  private int edition;
  private int version;

  Payments(Servers servers, TestDatabase database, long records) {
    this.servers = servers;
    this.database = database;
    this.records = records;
    feed = new Feed(servers, SOURCE, id -> Payment.encode(id, schemaId));
  }

  static String connection(TestDatabase database) {
    return "REFINERY_CONNECTION_WAREHOUSE=" + database.url();
  }

  @Override
  public void start() throws Exception {
    // No key, which would turn a doubled row away before the checker saw it.
    database.execute(
        "create table payments (arrival bigserial, %s bigint)"
            .formatted(String.join(" bigint, ", PaymentAudit.COLUMNS)),
        "create index on payments (part, seq)");
    useSchema(registerSchema());
    feed.start(3);
    servers.ask("PUT", "datasets/codes?file=codes.csv", "code\nknown\n");
    loadDataset(servers.instanceUrls());
    edit(servers.instanceUrls());
    read();
    servers.await("the first payments", news());
    for (String profiled : List.of(SOURCE, TARGET)) {
      servers.ask("PUT", "topics/" + profiled + "/profile", "");
    }
  }

  @Override
  public void sendUpTo(double share) {
    feed.sendUpTo((long) (share * records));
  }

  @Override
  public Callable<Boolean> news() {
    int[] places = feed.unsent();
    return () -> topic.records.hasReached(places);
  }

  Callable<Boolean> newsInTable() {
    int[] places = feed.unsent();
    String newer =
        IntStream.range(0, places.length)
            .mapToObj(
                n ->
                    "(select max(seq) from payments where part = %d) >= %d".formatted(n, places[n]))
            .collect(joining(" and "));
    return () -> database.rows("select " + newer).equals(List.of("t"));
  }

  Callable<Boolean> newsInProfile() {
    int sent = Arrays.stream(feed.unsent()).sum() - Arrays.stream(cuts.beforePresentTopic()).sum();
    return () -> servers.profiledRows(SOURCE) > sent;
  }

  String name() {
    return names.get(names.size() - 1);
  }

  int version() {
    return version;
  }

  int registerSchema() {
    String url = servers.registryUrl() + "/subjects/payments-value/versions";
    return Http.call("POST", url, Map.of("schema", Payment.schema(++schemas)))
        .body()
        .required("id")
        .asInt();
  }

  void useSchema(int id) {
    schemaId = id;
  }

  void loadDataset(List<String> through) {
    String csv = "kind,edition\nsale,%1$d\nrefund,%1$d\n".formatted(++edition);
    servers.ask(through, "PUT", "datasets/kinds?file=kinds.csv", csv);
  }

  JsonNode publish(List<String> through) {
    return servers.ask(through, "PUT", "flows/" + name(), FLOW.formatted(name(), ++rules, COLUMNS));
  }

  /** Publishes, and expects the new version for every payment that is sent afterwards. */
  void edit(List<String> through) {
    relyOn(publish(through));
  }

  void rollBack(List<String> through, int to) {
    relyOn(servers.ask(through, "POST", "flows/" + name() + "/rollback?version=" + to, ""));
  }

  void rename(List<String> through) {
    String next = "payments-" + (names.size() + 1);
    servers.ask(through, "POST", "flows/" + name() + "/rename?to=" + next, "");
    names.add(next);
    version = servers.status(next).path("version").asInt();
  }

  void awaitUnknownCode() {
    servers.await("an unknown code", this::hasUnknownCodes);
  }

  /** Waits for a payment with an unknown code, and makes all such codes known. */
  void allowCodes() {
    awaitUnknownCode();
    servers.post(rejects() + "/allow?step=known");
  }

  /** The path of the flow's rejects. */
  String rejects() {
    return "flows/" + name() + "/rejects";
  }

  /** What the flow writes between the last look at the old topic and its end is gone with it. */
  void whileTargetIsReplaced(Action replace) throws Exception {
    reader.finish();
    replace.run();
    int[] to = feed.unsent();
    int[] from = new int[to.length];
    Arrays.setAll(from, part -> topic.records.reachedBelow(part, Integer.MAX_VALUE));
    inDeletedTarget =
        inDeletedTarget.or(
            id -> id.part() < to.length && id.seq() >= from[id.part()] && id.seq() < to[id.part()]);
    topic.beginAgain();
    read();
  }

  /** The number of the payments that the present source was given, and the sum of their places. */
  List<Long> inSource() {
    int[] sent = feed.committed();
    int[] before = cuts.beforePresentTopic();
    long payments = 0;
    long places = 0;
    for (int part = 0; part < sent.length; part++) {
      long count = (long) sent[part] - before[part];
      payments += count;
      places += count * (before[part] + sent[part] - 1) / 2;
    }
    return List.of(payments, places);
  }

  @Override
  public void check(SoftAssertions softly) throws Exception {
    servers.await("the last edit and dataset", () -> topic.hasSeen(version, edition));
    feed.stop();
    servers.awaitSettled(name(), 0);
    if (hasUnknownCodes()) {
      allowCodes();
    }
    servers.post(rejects() + "/replay");
    servers.awaitSettled(name(), 0);
    reader.finish();
    Audit rejects = new Audit(id -> Payment.fate(id).inRejects);
    for (String name : names) {
      new TopicReader(servers, "refinery.rejects." + name, each -> rejects.see(RecordId.of(each)))
          .finish();
    }
    Audit table = readTable();
    List<Gap> gaps = cuts.gaps(feed, table, topic.records, rejects);
    Predicate<RecordId> inGap = id -> gaps.stream().anyMatch(gap -> gap.holds(id));
    int[] sent = feed.committed();
    Map.of(
            "the target topic", topic.records.finish(sent, inDeletedTarget.or(inGap)),
            "the rejects topic", rejects.finish(sent, inGap),
            "the table", table.finish(sent, inGap))
        .forEach((place, found) -> softly.assertThat(found.lines()).as(place).isEmpty());
    checkCounts(softly, gaps);
    checkVersions(softly);
    softly.assertThat(profile(SOURCE, "seq")).as("the source's profile").isEqualTo(inSource());
    softly.assertThat(profile(TARGET, "amount")).as("the target's profile").isEqualTo(topic.held());
  }

  @Override
  public String toString() {
    return "payments " + Arrays.toString(feed.committed());
  }

  private boolean hasUnknownCodes() {
    return !servers.get(rejects() + "?step=known&limit=1").asText().isEmpty();
  }

  private void relyOn(JsonNode verdict) {
    version = verdict.required("version").asInt();
    topic.promise(feed.unsent(), version);
  }

  private void read() {
    reader =
        new TopicReader(
            servers,
            TARGET,
            each ->
                topic.see(
                    rowOf(each), Integer.parseInt(TestTopics.header(each, "refinery.version"))));
  }

  private static PaymentAudit.Row rowOf(ConsumerRecord<byte[], byte[]> record) {
    long[] cells = new long[PaymentAudit.COLUMNS.size()];
    try (JsonParser json = Http.JSON.getFactory().createParser(record.value())) {
      int cell = 0;
      while (json.nextValue() != null) {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
          cells[cell++] = json.getLongValue();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return PaymentAudit.Row.of(cells);
  }

  private Audit readTable() throws SQLException {
    PaymentAudit table = new PaymentAudit();
    try (Connection connection = DriverManager.getConnection(database.url());
        Statement query = connection.createStatement()) {
      // The driver reads in parts only within a transaction.
      connection.setAutoCommit(false);
      query.setFetchSize(50_000);
      ResultSet rows = query.executeQuery("select " + COLUMNS + " from payments order by arrival");
      long[] cells = new long[PaymentAudit.COLUMNS.size()];
      while (rows.next()) {
        for (int cell = 0; cell < cells.length; cell++) {
          cells[cell] = rows.getLong(cell + 1);
        }
        table.see(PaymentAudit.Row.of(cells));
      }
    }
    return table.records;
  }

  private void checkCounts(SoftAssertions softly, List<Gap> gaps) {
    Map<Fate, Long> read = new TreeMap<>();
    int[] sent = feed.committed();
    for (int part = 0; part < sent.length; part++) {
      tally(read, part, 0, sent[part], 1);
    }
    gaps.forEach(gap -> tally(read, gap.part(), gap.from(), gap.to(), -1));
    long filtered = read.get(Fate.FILTERED);
    long inDoubt = gaps.stream().filter(Gap::beginsInDoubt).count();
    report(
        "payments: %,d committed, %,d aborted, %,d taken from the source unread, %,d replayed"
            .formatted(
                feed.total(),
                feed.aborted(),
                gaps.stream().mapToLong(gap -> gap.to() - gap.from()).sum(),
                read.get(Fate.REPLAYED)));
    for (String url : servers.instanceUrls()) {
      Counts got = Counts.of(servers.ask(List.of(url), "GET", "flows/" + name() + "/status", ""));
      long out = read.get(Fate.OUT) + read.get(Fate.REPLAYED);
      long rejected = read.get(Fate.REJECTED);
      report(url + ": " + got);
      softly
          .assertThat(got)
          .as("the counts at %s", url)
          .isEqualTo(
              new Counts(
                  out + got.filtered() + rejected, out, got.filtered(), rejected, 0, got.missed()));
      softly.assertThat(got.filtered()).as("filtered").isBetween(filtered, filtered + inDoubt);
      softly
          .assertThat(got.missed())
          .as("missed, with the gaps %s", gaps)
          .isBetween(
              gaps.stream().mapToLong(Gap::leastMissed).sum(),
              gaps.stream().mapToLong(Gap::mostMissed).sum());
    }
  }

  private static void tally(Map<Fate, Long> fates, int part, int from, int to, long each) {
    for (int seq = from; seq < to; seq++) {
      fates.merge(Payment.fate(new RecordId(part, seq)), each, Long::sum);
    }
  }

  private void checkVersions(SoftAssertions softly) {
    Map<Integer, Set<Long>> published = new TreeMap<>();
    for (JsonNode each : servers.get("flows/" + name() + "/versions")) {
      String rules = each.path("text").asText().replaceFirst("(?s).*abs\\(rules - (\\d+).*", "$1");
      published.put(each.path("version").asInt(), Set.of(Long.valueOf(rules)));
    }
    softly
        .assertThat(published)
        .as("the rules of each version, which its rows must have")
        .containsAllEntriesOf(topic.rulesOfVersions());
  }

  /** A live profile's rows, and the sum of a column in which no aborted record shows. */
  private List<Long> profile(String topicName, String column) {
    JsonNode report =
        servers.await(
            "the profile of " + topicName,
            () -> servers.get("topics/" + topicName + "/profile?wait=20"),
            each -> each.path("lag").asLong(-1) == 0);
    long rows = report.path("rows").asLong();
    for (JsonNode figures : report.path("columns")) {
      if (figures.path("name").asText().equals(column) && figures.path("min").asLong(-1) >= 0) {
        return List.of(rows, Math.round(figures.path("mean").asDouble() * rows));
      }
    }
    return List.of(rows);
  }
}
