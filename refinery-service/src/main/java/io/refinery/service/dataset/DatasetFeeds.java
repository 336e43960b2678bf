package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.TemporaryFiles;
import io.refinery.connectors.table.TableSource;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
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
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.TopicReader;
import io.refinery.service.connection.ServerConnections;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.version.StreamSource;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Loads datasets from tables and topics, and keeps those that follow a topic up to date. */
@Singleton
public final class DatasetFeeds {
  /**
   * A refresh stores all rows anew, so one that no flow waits for takes only a share of the time.
   */
  private static final int RESTS_PER_REFRESH = 4;

  private static final Duration AFTER_OUTAGE = Duration.ofSeconds(5);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
  private static final Logger LOG = Logger.getLogger(DatasetFeeds.class);

  /** What loading needs of the server. */
  @Singleton
  public record Context(
      Cluster cluster, RecordFormats formats, ServerConnections connections, PartStore parts) {}

  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final Context context;
  private final Map<String, Long> restingUntil = new HashMap<>();
  private final Map<String, TopicTable.Checkpoint> checkpoints = new HashMap<>();

  public DatasetFeeds(CatalogFollower follower, ControllerClient requests, Context context) {
    this.follower = follower;
    this.requests = requests;
    this.context = context;
  }

  /** Creates or replaces a dataset from a source, written as in a flow. */
  public Verdict load(String name, @Nullable String project, String sourceText, boolean follows) {
    return load(name, project, sourceText, follows, false);
  }

  /** The same. Force lets it take rows or columns from what reads it. */
  public Verdict load(
      String name, @Nullable String project, String sourceText, boolean follows, boolean force) {
    CommitPart.Builder terms = CommitPart.newBuilder().setProject(project).setForced(force);
    DeclinedException.unlessValid(name);
    Catalog catalog = follower.fresh();
    String home =
        DatasetDecisions.projectOf(name, catalog.find(EntryKind.DATASET, name), project, catalog);
    try {
      Source source = parse(sourceText);
      if (source.isDatabase()) {
        try (RowSource table = openTable(source, catalog, home)) {
          StoredFeed feed = new StoredFeed(name, sourceText, null, false, Map.of(), null, false);
          return store(
              terms, DatasetIngest.forLoading("the table", table, source.options()), feed, null);
        }
      }
      TopicUse topic = topicOf(source, catalog);
      StoredFeed feed = new StoredFeed(name, sourceText, topic, follows, Map.of(), null, false);
      try (TopicTable table = readTopic(feed, RowSchema.UNKNOWN, null)) {
        return store(terms, table, feed, null);
      }
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, refusal.render("source", sourceText));
    } catch (UnavailableException away) {
      throw away;
    } catch (DataRefusal | DataFailure fault) {
      throw DeclinedException.refused(name, String.valueOf(fault.getMessage()));
    }
  }

  /** A connection that does not work is its owner's to mend, and no outage of the server. */
  private RowSource openTable(Source source, Catalog catalog, String project) {
    try {
      return TableSource.of(source, context.connections.of(catalog, project));
    } catch (UnavailableException unreached) {
      throw new DataRefusal(unreached.reason());
    }
  }

  /** Copies the topic that is a flow's source into a file, for a run that profiles it. */
  public TopicCopy copy(Flow flow, Catalog catalog, Path file, BooleanSupplier stopped)
      throws IOException {
    return TopicCopy.take(flow, topicOf(flow.source(0), catalog), context, file, stopped);
  }

  /** Keeps the datasets up with their topics, for as long as this instance is the controller. */
  public void follow(BooleanSupplier inOffice) {
    try {
      while (inOffice.getAsBoolean()) {
        refresh();
        Thread.sleep(BETWEEN_LOOKS.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      List.copyOf(checkpoints.keySet()).forEach(name -> keep(name, null));
    }
  }

  private void refresh() {
    Catalog catalog = follower.current();
    for (String name : List.copyOf(checkpoints.keySet())) {
      if (catalog.find(EntryKind.DATASET_FEED, name) == null) {
        keep(name, null);
      }
    }
    restingUntil.values().removeIf(until -> until - System.nanoTime() <= 0);
    for (StoredFeed feed : catalog.all(EntryKind.DATASET_FEED)) {
      if (feed.getFollows() && !restingUntil.containsKey(feed.getName())) {
        long start = System.nanoTime();
        try {
          refresh(feed, DatasetMetadata.require(catalog, feed.getName()));
        } catch (RuntimeException outage) {
          // One topic's trouble must not hold up the others.
          LOG.warnf(
              "The dataset %s could not be refreshed: %s", feed.getName(), outage.getMessage());
          restingUntil.put(feed.getName(), System.nanoTime() + AFTER_OUTAGE.toNanos());
        }
        if (DatasetUsers.flows(feed.getName(), catalog).isEmpty()) {
          long rest =
              Math.max(
                  TimeUnit.SECONDS.toNanos(1), RESTS_PER_REFRESH * (System.nanoTime() - start));
          restingUntil.putIfAbsent(feed.getName(), System.nanoTime() + rest);
        }
      }
    }
  }

  private void refresh(StoredFeed feed, StoredDataset current) {
    Map<String, Long> ends = endsOf(feed.getTopic().getTopic(), context.cluster);
    if (ends.equals(feed.getEnds())) {
      return;
    }
    StoredFeed.Builder unchanged = StoredFeed.newBuilder(feed).setEnds(ends);
    TopicTable.Checkpoint earlier = checkpoints.get(feed.getName());
    boolean resumes =
        earlier != null
            && earlier.ends().equals(feed.getEnds())
            && earlier.source().equals(feed.getSource());
    try (TopicTable table =
        readTopic(
            feed, DatasetMetadata.rowSchema(current.getColumns()), resumes ? earlier : null)) {
      TopicTable.Checkpoint now =
          table.checkpoint(feed.getSource(), TemporaryFiles.createPrivate());
      keep(feed.getName(), now);
      unchanged.setEnds(now.ends());
      boolean sameTopic =
          !feed.getKeepsRows()
              && !Collections.disjoint(feed.getEnds().keySet(), now.ends().keySet());
      if (now.rows() == 0
          && DatasetMetadata.rows(current.getParts()) > 0
          && !(sameTopic && table.sawTombstones())) {
        unchanged
            .setKeepsRows(true)
            .setFault("the topic has no rows, so it keeps those that it had");
      } else if (table.hasNews()) {
        store(CommitPart.newBuilder(), table, feed, current.getVersion());
        return;
      }
    } catch (DataRefusal | DeclinedException fault) {
      unchanged.setKeepsRows(ends.isEmpty()).setFault(fault.getMessage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests.command(feed.getName(), new CommitFeed(null, unchanged.build(), current.getVersion()));
  }

  /** Where a topic's committed records end, by topic id and partition. */
  static Map<String, Long> endsOf(String topic, Cluster cluster) {
    Map<String, Long> ends = new HashMap<>();
    Map<TopicPartition, String> partitions = cluster.partitions(topic);
    cluster
        .ends(partitions.keySet(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> ends.put(partitions.get(partition), end));
    return ends;
  }

  private void keep(String name, TopicTable.@Nullable Checkpoint checkpoint) {
    TopicTable.Checkpoint before =
        checkpoint == null ? checkpoints.remove(name) : checkpoints.put(name, checkpoint);
    if (before != null) {
      TemporaryFiles.discard(before.file());
    }
  }

  private TopicTable readTopic(
      StoredFeed feed, RowSchema earlier, TopicTable.@Nullable Checkpoint from) {
    String topic = feed.getTopic().getTopic();
    Map<TopicPartition, String> partitions = context.cluster.partitions(topic);
    if (partitions.isEmpty()) {
      throw new DataRefusal("there is no topic " + topic);
    }
    Map<TopicPartition, Long> ends =
        context.cluster.ends(partitions.keySet(), IsolationLevel.READ_COMMITTED);
    SourceReader reader =
        context.formats.reader(
            new StreamSource(
                parse(feed.getSource()), topic, Format.valueOf(feed.getTopic().getFormat())));
    TopicTable table = new TopicTable(reader, earlier, SpillSpace.ofThisProcess().folder());
    try (TopicReader topics = new TopicReader(context.cluster)) {
      table.read(topics, partitions, ends, from);
      return table;
    } catch (RuntimeException e) {
      table.close();
      throw e;
    }
  }

  private Verdict store(
      CommitPart.Builder terms, TopicTable table, StoredFeed feed, @Nullable Integer refreshes) {
    return store(
        terms,
        DatasetIngest.forLoading(
            "the topic " + feed.getTopic().getTopic(), table, parse(feed.getSource()).options()),
        StoredFeed.newBuilder(feed)
            .setEnds(table.ends())
            .setFault(null)
            .setKeepsRows(false)
            .build(),
        refreshes);
  }

  private Verdict store(
      CommitPart.Builder terms,
      DatasetIngest intake,
      StoredFeed feed,
      @Nullable Integer refreshes) {
    try {
      CommitPart commit = intake.upload(feed.getName(), terms, context.parts);
      return DeclinedException.unlessMet(
              requests.command(feed.getName(), new CommitFeed(commit, feed, refreshes)))
          .withNotes(intake.notes());
    } catch (IOException e) {
      throw new DataFailure("the rows of " + feed.getName() + " could not be kept", e);
    }
  }

  /** The source that a dataset follows, by its topic, so that it needs no flow; or null. */
  static @Nullable String followedBy(String name, Catalog catalog) {
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, name);
    if (feed == null
        || !feed.getFollows()
        || !(Documents.parse(feed.getSource()) instanceof Node.Mapping source)) {
      return null;
    }
    Map<String, Object> keys = new TreeMap<>(source.value());
    keys.remove("flow");
    keys.remove("topics");
    keys.put("topic", feed.getTopic().getTopic());
    keys.put("format", Text.lower(feed.getTopic().getFormat()));
    return Json.write(keys);
  }

  /** The feed of an imported dataset, whose rows stand until the topic here has some. */
  static StoredFeed imported(String name, String source) {
    return new StoredFeed(
        name, source, topicOf(parse(source), Catalog.EMPTY), true, Map.of(), null, true);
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
    if (format != null && !ValueReader.FORMATS.contains(format)) {
      throw new Refusal(source.node().nearest("format").span(), ValueReader.FORMATS_IN_WORDS, null);
    } else if (source.topicPattern() != null || source.topics().size() > 1) {
      throw new Refusal(
          source.node().span(),
          "only a published flow reads several topics",
          "merge them with one, and read its output");
    } else if (!source.topics().isEmpty()) {
      return new TopicUse(source.topics().get(0), (format == null ? Format.JSON : format).name());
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
