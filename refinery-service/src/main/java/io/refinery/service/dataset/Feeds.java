package io.refinery.service.dataset;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.Topics;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CommitFeed;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.row.Heading;
import io.refinery.engine.value.Json;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Follower;
import io.refinery.service.catalog.Kind;
import io.refinery.service.catalog.Requests;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.stream.FlowVersion;
import io.refinery.service.stream.format.RecordFormats;
import io.refinery.service.stream.format.SourceReader;
import io.refinery.service.stream.topic.TopicReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Loads datasets from tables and topics, and keeps those that follow a topic up to date. */
public final class Feeds {
  /** A refresh reads the whole topic, so following may take only this share of the time. */
  private static final int RESTS_PER_REFRESH = 4;

  private static final Duration AFTER_OUTAGE = Duration.ofSeconds(30);
  private static final Logger LOG = Logger.getLogger(Feeds.class);

  /** What loading needs of the server. */
  public record Site(
      KafkaAccess kafka,
      Cluster cluster,
      RecordFormats formats,
      ServerConnections connections,
      PartStore parts) {}

  private final Follower follower;
  private final Requests requests;
  private final Site site;
  private final Map<String, Long> restingUntil = new HashMap<>();

  public Feeds(Follower follower, Requests requests, Site site) {
    this.follower = follower;
    this.requests = requests;
    this.site = site;
  }

  /** Creates or replaces a dataset from a source, written as in a flow. */
  public Verdict load(String name, @Nullable String project, String sourceText, boolean follows) {
    Declined.unlessValid(name);
    Catalog catalog = follower.fresh();
    String home =
        DatasetDecisions.projectOf(name, catalog.find(Kind.DATASET, name), project, catalog);
    try {
      Source source = parse(sourceText);
      if (source.isDatabase()) {
        try (RowSource table = TableSource.of(source, site.connections.of(catalog, home))) {
          StoredFeed feed = new StoredFeed(name, sourceText, null, false, Map.of(), null);
          return store(
              project, Intake.forLoading("the table", table, source.options()), feed, null);
        }
      }
      TopicUse topic = topicOf(source, catalog);
      return readTopic(
          project, new StoredFeed(name, sourceText, topic, follows, Map.of(), null), null);
    } catch (Refusal refusal) {
      throw Declined.refused(name, refusal.render("source", sourceText));
    } catch (DataRefusal | DataFailure fault) {
      throw Declined.refused(name, String.valueOf(fault.getMessage()));
    }
  }

  /** Copies the topic that is a flow's source into a file, for a run that profiles it. */
  public TopicCopy copy(Flow flow, Catalog catalog, Path file, BooleanSupplier stopped)
      throws IOException {
    return TopicCopy.take(flow, topicOf(flow.source(), catalog), site, file, stopped);
  }

  /** Reads again each followed topic that has moved on. Only the controller's instance calls it. */
  public void refresh() {
    Catalog catalog = follower.current();
    restingUntil.values().removeIf(until -> until - System.nanoTime() <= 0);
    for (StoredFeed feed : catalog.all(Kind.DATASET_FEED)) {
      if (feed.getFollows() && !restingUntil.containsKey(feed.getName())) {
        long start = System.nanoTime();
        try {
          refresh(feed, Manifests.require(catalog, feed.getName()));
        } catch (RuntimeException outage) {
          // One topic's trouble must not hold up the others.
          LOG.warnf(
              "The dataset %s could not be refreshed: %s", feed.getName(), outage.getMessage());
          restingUntil.put(feed.getName(), System.nanoTime() + AFTER_OUTAGE.toNanos());
        }
        restingUntil.putIfAbsent(
            feed.getName(), System.nanoTime() + RESTS_PER_REFRESH * (System.nanoTime() - start));
      }
    }
  }

  private void refresh(StoredFeed feed, StoredDataset current) {
    Map<String, Long> ends = new HashMap<>();
    Map<TopicPartition, String> partitions = site.cluster.partitions(feed.getTopic().getTopic());
    site.cluster
        .ends(partitions.keySet(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> ends.put(partitions.get(partition), end));
    if (!ends.equals(feed.getEnds())) {
      try {
        readTopic(null, feed, current);
      } catch (DataRefusal | Declined fault) {
        StoredFeed stale =
            StoredFeed.newBuilder(feed).setEnds(ends).setFault(fault.getMessage()).build();
        requests.command(feed.getName(), new CommitFeed(null, stale, current.getVersion()));
      }
    }
  }

  private Verdict readTopic(
      @Nullable String project, StoredFeed feed, @Nullable StoredDataset refreshed) {
    String topic = feed.getTopic().getTopic();
    Map<TopicPartition, String> partitions = site.cluster.partitions(topic);
    if (partitions.isEmpty()) {
      throw new DataRefusal("there is no topic " + topic);
    }
    Map<TopicPartition, Long> ends =
        site.cluster.ends(partitions.keySet(), IsolationLevel.READ_COMMITTED);
    Flow flow =
        Flow.parse(
            "name: dataset\nsource: " + Json.write(Documents.parse(feed.getSource()).value()));
    SourceReader reader =
        site.formats.reader(
            new FlowVersion(0, flow, topic, Format.valueOf(feed.getTopic().getFormat())));
    Heading earlier =
        refreshed == null ? Heading.UNKNOWN : Manifests.heading(refreshed.getColumns());
    try (TopicTable table = new TopicTable(reader, earlier, SpillSpace.ofThisProcess().folder());
        TopicReader topics = new TopicReader(site.kafka)) {
      table.read(topics, ends);
      Map<String, Long> read = new HashMap<>();
      ends.forEach((partition, end) -> read.put(partitions.get(partition), end));
      return store(
          project,
          Intake.forLoading("the topic " + topic, table, flow.source().options()),
          StoredFeed.newBuilder(feed).setEnds(read).setFault(null).build(),
          refreshed == null ? null : refreshed.getVersion());
    }
  }

  private Verdict store(
      @Nullable String project, Intake intake, StoredFeed feed, @Nullable Integer refreshes) {
    try {
      CommitPart commit = intake.upload(feed.getName(), project, null, site.parts);
      return Declined.unlessMet(
              requests.command(feed.getName(), new CommitFeed(commit, feed, refreshes)))
          .withNotes(intake.notes());
    } catch (IOException e) {
      throw new DataFailure("the rows of " + feed.getName() + " could not be kept", e);
    }
  }

  public static Source parse(String text) {
    Source source = Binder.bind(Documents.parse(text), Source.class);
    if (!source.isDatabase() && !source.isStream()) {
      throw new Refusal(
          source.node().span(),
          "give a topic, a flow, or a table or query with its connection",
          "a file is uploaded");
    }
    return source;
  }

  private static TopicUse topicOf(Source source, Catalog catalog) {
    Format format = source.options().format();
    if (format != null && format != Format.JSON && format != Format.AVRO) {
      throw new Refusal(source.node().nearest("format").span(), "a topic holds json or avro", null);
    } else if (source.topic() != null) {
      return new TopicUse(source.topic(), (format == null ? Format.JSON : format).name());
    }
    Span at = source.node().nearest("flow").span();
    List<StoredVersion> flows = catalog.latestVersions();
    StoredVersion flow =
        flows.stream()
            .filter(each -> each.getFlow().equals(source.flow()))
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        at,
                        "there is no such flow",
                        Spelling.suggest(
                            String.valueOf(source.flow()),
                            flows.stream().map(StoredVersion::getFlow).toList())));
    List<TopicUse> topics =
        flow.getTargets().stream().filter(use -> !Topics.isSink(use.getTopic())).toList();
    if (topics.size() != 1) {
      throw new Refusal(
          at, "that flow does not write to exactly one topic", "name the topic instead");
    }
    return topics.get(0);
  }
}
