package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Secrets;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.exchange.ReorderBuffer;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.ReadyVersion;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a flow's versions ready, on the supervisor's thread, for its tasks to pick up between two
 * records. Older ones are kept only while rows in the shuffle need them.
 */
final class VersionLoader {
  private final Cluster cluster;
  private final Datasets datasets;
  private final Secrets secrets;
  private final FlowTopics topics;
  private final Map<Integer, ReadyVersion> ready = new ConcurrentHashMap<>();
  private final Set<Integer> wanted = ConcurrentHashMap.newKeySet();
  private final Set<Integer> unused = new HashSet<>();
  private Map<String, Dataset> datasetsInUse = Map.of();
  private volatile @Nullable ReadyVersion newest;
  private volatile Map<String, Integer> datasetVersions = Map.of();

  VersionLoader(Cluster cluster, Datasets datasets, Secrets secrets, FlowTopics topics) {
    this.cluster = cluster;
    this.datasets = datasets;
    this.secrets = secrets;
    this.topics = topics;
  }

  ReadyVersion newest() {
    return requireNonNull(newest);
  }

  /** The number of the version that takes new records, or 0 before the first is ready. */
  int running() {
    ReadyVersion current = newest;
    return current == null ? 0 : current.number();
  }

  /** The datasets of the version that takes new records. */
  Set<String> datasets() {
    ReadyVersion current = newest;
    return current == null ? Set.of() : current.plan().datasets();
  }

  /** What the running version loses in a compacted target, if anything. */
  @Nullable String loss() {
    ReadyVersion current = newest;
    return current == null ? null : TargetTopics.lossOf(current);
  }

  /** A version if it is ready. If not, the next {@link #prepareWanted} makes it so. */
  @Nullable ReadyVersion ask(int number) {
    ReadyVersion version = ready.get(number);
    if (version == null) {
      wanted.add(number);
    }
    return version;
  }

  /** Follows an edit, a replaced dataset or a changed topic, and says whether there was one. */
  boolean prepareNewest(
      FlowVersion version, TopicLayout layout, Consumer<ReadyVersion> beforeSwap) {
    // Taken first, so that the plan's datasets are at least as new.
    Map<String, Integer> atLeast = datasets.versions();
    boolean changed = swapIfChanged(version, layout, beforeSwap);
    datasetVersions = atLeast;
    return changed;
  }

  boolean hasDatasets(Map<String, Integer> needed) {
    Map<String, Integer> inUse = datasetVersions;
    return needed.entrySet().stream()
        .allMatch(need -> inUse.getOrDefault(need.getKey(), need.getValue()) >= need.getValue());
  }

  private boolean swapIfChanged(
      FlowVersion version, TopicLayout layout, Consumer<ReadyVersion> beforeSwap) {
    ReadyVersion current = newest;
    Map<String, Dataset> found = new HashMap<>();
    Plan plan;
    if (current != null && current.number() == version.number() && datasetsAreCurrent()) {
      plan = current.plan();
      found.putAll(datasetsInUse);
    } else {
      plan = compile(version, found);
    }
    ReadyVersion next = withTopics(version, plan, layout);
    datasetsInUse = found;
    if (current != null
        && current.plan().equals(plan)
        && current.targets().equals(next.targets())
        && current.rejects().equals(next.rejects())) {
      return false;
    }
    beforeSwap.accept(next);
    ready.put(next.number(), next);
    newest = next;
    return true;
  }

  void prepareWanted(Deployment deployment, TopicLayout layout) {
    for (FlowVersion version : deployment.versions()) {
      if (wanted.contains(version.number()) && !ready.containsKey(version.number())) {
        ready.put(version.number(), withTopics(version, compile(version, new HashMap<>()), layout));
      }
      wanted.remove(version.number());
    }
  }

  /** A version is dropped at the second look that finds no row of it, as commits come later. */
  void dropUnused(Positions positions) {
    Set<Integer> idle = new HashSet<>(ready.keySet());
    idle.remove(running());
    ofRowsAway(positions).forEach(idle::remove);
    unused.retainAll(idle);
    ready.keySet().removeAll(unused);
    idle.removeAll(unused);
    unused.clear();
    unused.addAll(idle);
  }

  /** The versions of the rows that are at keyed steps. */
  static IntStream ofRowsAway(Positions positions) {
    return positions.all().stream()
        .flatMap(position -> position.getLines().stream())
        .mapToInt(ReorderBuffer::versionOf);
  }

  private boolean datasetsAreCurrent() {
    return datasetsInUse.entrySet().stream()
        .allMatch(used -> used.getValue().equals(datasets.find(used.getKey())));
  }

  /** Notes each dataset as it is first found, so that all steps see the same version of it. */
  private Plan compile(FlowVersion version, Map<String, Dataset> found) {
    Datasets once =
        name -> {
          Dataset dataset = found.computeIfAbsent(name, datasets::find);
          if (dataset == null) {
            throw new NotReadyException("the dataset \"" + name + "\" is not loaded yet");
          }
          return dataset;
        };
    try {
      Environment environment =
          new Environment(Environment.Mode.STREAM, once, Clock.systemUTC(), secrets);
      return Plan.compile(
          version.flow(),
          RowSchema.UNKNOWN,
          environment.published().withKeysAsSpelt(version.keysAsSpelt()));
    } catch (Refusal refusal) {
      throw new NotReadyException(
          "version " + version.number() + " cannot run: " + refusal.getMessage());
    }
  }

  private ReadyVersion withTopics(FlowVersion version, Plan plan, TopicLayout layout) {
    Topic source = Topic.widest(layout.sources().all());
    List<TopicConstraints> targets = TargetTopics.of(cluster, version, plan, layout);
    Topic rejects =
        cluster.findOrCreate(topics.rejects(), source.partitions(), source.settingsForRejects());
    return new ReadyVersion(
        version,
        plan,
        targets,
        TargetTopics.constraintsOf(rejects, TopicConstraints.Placement.BY_SOURCE));
  }
}
