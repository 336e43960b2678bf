package io.refinery.service.trace;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.cluster.Topic;
import io.refinery.service.diff.SourceRecords;
import io.refinery.service.sample.TopicSampler;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.Subscription;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the source record that someone means. It reads no topic that is not the flow's. */
record RecordFinder(FlowHistory flow, TopicLogs logs, TopicSampler sampler, RecordTexts texts) {
  private static final int MOST_OTHERS = 20;
  private static final Comparator<SourceRecord> NEWEST_FIRST =
      Comparator.comparingLong(SourceRecord::timestamp)
          .thenComparingLong(SourceRecord::offset)
          .reversed();

  /**
   * @param record null if the topic no longer has it
   * @param via the output or reject by which it was found
   */
  record Found(
      Position origin,
      String topicId,
      @Nullable SourceRecord record,
      @Nullable WrittenRecord via,
      List<String> others) {}

  Found byPosition(String text) {
    Position asked = Position.parse(text);
    if (asked == null) {
      throw refused("an origin is TOPIC/PARTITION/OFFSET, such as orders/0/17");
    } else if (flow.hasRead(asked.topic())) {
      return inSource(asked, null, List.of());
    } else if (!flow.hasWritten(asked.topic())) {
      throw notOfASource(asked);
    }
    requireTopicWith(asked);
    SourceRecord output = logs.at(asked);
    if (output == null) {
      throw refused(
          "there is no record at %s: it is gone, or was a transaction's marker".formatted(asked));
    }
    return behind(new WrittenRecord(output), List.of());
  }

  /** The newest record with this key in the sources, or else in the targets. */
  Found byKey(String key) {
    int version = flow.latest().getNumber();
    List<SourceRecord> inSources =
        newest(
            SourceUse.of(flow.latest()),
            record -> key.equals(RecordTexts.key(record, texts.sourceReader(record, version))));
    if (!inSources.isEmpty()) {
      return inSource(
          Position.of(inSources.get(0)), null, others(inSources.stream().map(Position::of)));
    }
    List<WrittenRecord> inTargets =
        newest(targets(), record -> key.equals(texts.keyOf(new WrittenRecord(record)))).stream()
            .map(WrittenRecord::new)
            .toList();
    if (inTargets.isEmpty()) {
      throw refused(
          String.format(
              Locale.ROOT,
              "no recent record of %s has this key; the last %,d of its sources and of its targets were searched, as far as they fit in %d MiB. Trace an older one by its origin",
              flow.name(),
              Limits.TRACE_KEY_RECORDS,
              Limits.DIFF_INPUT_BYTES >> 20));
    }
    return behind(inTargets.get(0), others(inTargets.stream().map(WrittenRecord::origin)));
  }

  /** The last records that the flow has written, newest first. */
  List<WrittenRecord> lastOutputs(int most) {
    return SourceRecords.recent(targets(), most, sampler).stream()
        .sorted(NEWEST_FIRST)
        .map(WrittenRecord::new)
        .filter(output -> output.origin() != null)
        .toList();
  }

  private List<SourceUse> targets() {
    List<String> topics = flow.latest().getTargets().stream().map(TopicUse::getTopic).toList();
    return List.of(new SourceUse("", Subscription.of(topics), Format.JSON, null));
  }

  /** Within one partition, the order of offsets counts and not that of timestamps. */
  private List<SourceRecord> newest(List<SourceUse> topics, Predicate<SourceRecord> wanted) {
    List<SourceRecord> found =
        SourceRecords.recent(topics, Limits.TRACE_KEY_RECORDS, sampler).stream()
            .filter(wanted)
            .toList();
    boolean inOnePartition =
        found.stream().map(each -> Position.of(each).topicPartition()).distinct().count() == 1;
    return found.stream()
        .sorted(
            inOnePartition
                ? Comparator.comparingLong(SourceRecord::offset).reversed()
                : NEWEST_FIRST)
        .toList();
  }

  private static List<String> others(Stream<@Nullable Position> origins) {
    return origins
        .filter(Objects::nonNull)
        .distinct()
        .skip(1)
        .limit(MOST_OTHERS)
        .map(String::valueOf)
        .toList();
  }

  private Found behind(WrittenRecord output, List<String> others) {
    Position origin = output.origin();
    if (origin == null) {
      throw refused(
          "%s has no header %s, so its source record is not known; trace that by its key"
              .formatted(output.record().origin(), Sinks.ORIGIN));
    } else if (!flow.hasRead(origin.topic())) {
      throw notOfASource(origin);
    }
    return inSource(origin, output, others);
  }

  private Found inSource(Position origin, @Nullable WrittenRecord via, List<String> others) {
    return new Found(origin, requireTopicWith(origin).id(), logs.at(origin), via, others);
  }

  private Topic requireTopicWith(Position position) {
    Topic topic = logs.find(position.topic());
    if (topic == null) {
      throw refused("there is no topic " + position.topic());
    } else if (position.partition() >= topic.partitions()) {
      throw refused(
          "the partitions of %s are 0 to %d".formatted(topic.name(), topic.partitions() - 1));
    }
    long end = logs.end(position.topicPartition());
    if (position.offset() >= end) {
      throw refused(
          "there is no record at %s: the partition's offsets are below %d"
              .formatted(position, end));
    }
    return topic;
  }

  /** A row that a step has made has the step in place of a topic. */
  private DeclinedException notOfASource(Position position) {
    String[] made = position.topic().split(":", 2);
    return refused(
        made.length == 2
            ? "the step %s made this row of the records that it held; trace one of those"
                .formatted(Values.quote(made[1]))
            : "%s neither reads nor writes the topic %s"
                .formatted(flow.name(), Values.quote(position.topic())));
  }

  private DeclinedException refused(String message) {
    return DeclinedException.refused(flow.name(), message);
  }
}
