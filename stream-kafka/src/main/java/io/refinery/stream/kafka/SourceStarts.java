package io.refinery.stream.kafka;

import com.google.re2j.Pattern;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.stream.StoredLoss;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Settles where a flow begins in each of its topics, once, when it first sees the topic. */
record SourceStarts(Cluster cluster, FlowSetups setups) {
  private static final StoredStart MISSING = new StoredStart(null, List.of(), Map.of());

  /** Also notes the loss of each source that is gone, before a namesake takes over its start. */
  void settle(Deployment flow, SourceTopics sources, SourceEnds seen) {
    setups.update(
        flow.topics(),
        stored -> {
          StoredSetup setup = new SetupMigration(cluster).apply(stored, flow, sources);
          return StoredSetup.newBuilder(setup)
              .setLosses(losses(setup, flow.newest(), sources, seen))
              .setStarts(starts(setup, flow.newest(), sources))
              .build();
        });
  }

  /** Where the topics of the version that asked for it are read again from. */
  ReprocessingRange history(TopicLayout layout, FlowVersion asking, StoredReprocessing asked) {
    OffsetSpec from =
        asked.getSince() == 0 ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(asked.getSince());
    Map<String, ReprocessingRange.InTopic> topics = new HashMap<>();
    for (Topic topic : layout.sources().all()) {
      if (!asking.sourcesOf(topic.name()).isEmpty()) {
        Map<Integer, Long> offsets = new HashMap<>();
        cluster
            .offsets(topic.allPartitions(), from)
            .forEach((each, offset) -> offsets.put(each.partition(), offset));
        offsets.values().removeIf(offset -> offset < 0);
        topics.put(
            topic.name(), new ReprocessingRange.InTopic(offsets, layout.startsOf(topic.name())));
      }
    }
    return new ReprocessingRange(asked.getVersion(), topics);
  }

  private static Map<String, StoredLoss> losses(
      StoredSetup setup, FlowVersion version, SourceTopics sources, SourceEnds seen) {
    // Those that a namesake has replaced are gone for certain, and this instance may know more.
    Map<String, StoredLoss> losses = new HashMap<>(setup.getLosses());
    setup.getStarts().values().forEach(start -> losses.remove(start.getTopicId()));
    losses.replaceAll(
        (id, known) -> new StoredLoss(known.getStarts(), seen.of(id), known.getSources()));
    setup
        .getStarts()
        .forEach(
            (topic, start) -> {
              String id = start.getTopicId();
              List<String> readers =
                  version.sourcesOf(topic).stream().map(StreamSource::name).toList();
              if (id != null && !readers.isEmpty() && !sources.has(id)) {
                losses.put(id, new StoredLoss(start.getOffsets(), seen.of(id), readers));
              }
            });
    return losses;
  }

  /** All that a missing topic will hold comes after the flow's start, so even latest reads it. */
  private Map<String, StoredStart> starts(
      StoredSetup setup, FlowVersion version, SourceTopics sources) {
    Map<String, StoredStart> starts = new HashMap<>(setup.getStarts());
    for (StreamSource source : version.sources()) {
      source.subscription().topics().forEach(topic -> starts.putIfAbsent(topic, MISSING));
      Stream.ofNullable(keyOfPattern(source))
          .forEach(pattern -> starts.putIfAbsent(pattern, MISSING));
    }
    for (Topic topic : sources.all()) {
      StoredStart known = setup.getStarts().get(topic.name());
      if (known == null || !topic.id().equals(known.getTopicId())) {
        starts.put(topic.name(), begin(topic, sources.readersOf(topic.name()), setup.getStarts()));
      }
    }
    return starts;
  }

  /** A topic is read once, from the earliest start of its sources. */
  private StoredStart begin(
      Topic topic, List<StreamSource> readers, Map<String, StoredStart> settled) {
    Map<String, List<Long>> own = new HashMap<>();
    for (StreamSource source : readers) {
      String pattern = keyOfPattern(source);
      StoredStart known =
          settled.getOrDefault(topic.name(), pattern == null ? null : settled.get(pattern));
      own.put(source.name(), startIn(topic, source.definition().start(), known));
    }
    List<Long> earliest =
        IntStream.range(0, topic.partitions())
            .mapToObj(
                p ->
                    own.values().stream()
                        .map(each -> each.get(p))
                        .reduce(Long.MAX_VALUE, Math::min))
            .toList();
    own.values().removeIf(earliest::equals);
    return new StoredStart(topic.id(), earliest, own);
  }

  private static @Nullable String keyOfPattern(StreamSource source) {
    Pattern pattern = source.subscription().pattern();
    return pattern == null ? null : ":" + pattern.pattern();
  }

  /** What has expired before these offsets was never the flow's to read, and so is not missed. */
  private List<Long> startIn(Topic source, Start start, @Nullable StoredStart known) {
    List<TopicPartition> partitions = source.allPartitions();
    if (known != null && !(start instanceof Start.At)) {
      return Collections.nCopies(partitions.size(), 0L);
    }
    Map<TopicPartition, Long> offsets =
        cluster.offsets(
            partitions,
            start instanceof Start.Earliest ? OffsetSpec.earliest() : OffsetSpec.latest());
    if (start instanceof Start.At at) {
      OffsetSpec time = OffsetSpec.forTimestamp(Math.max(0, at.time().toEpochMilli()));
      Map<TopicPartition, Long> found = cluster.offsets(partitions, time);
      found.values().removeIf(offset -> offset < 0);
      offsets.putAll(found);
    }
    return partitions.stream().map(offsets::get).toList();
  }
}
