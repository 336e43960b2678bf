package io.refinery.service.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.flow.SourceSample;
import io.refinery.service.reject.Selection;
import io.refinery.service.sample.TopicSampler;
import io.refinery.stream.version.StreamSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Samples a draft's topic, or the rejects of the published flow of its name. */
record StreamInputs(Editor.EditorContext context) {

  Sample sample(Flow flow, int place, View view) {
    StreamSource source =
        SourceSample.resolve(flow, flow.sourceNames().get(place), context.follower().fresh());
    List<String> topics = source.subscription().among(this::topics);
    if (view.sample() == View.Sampling.REJECTED) {
      // Rejects are listed as JSON whatever their topic holds, and may lack any column.
      Sample rejects = read(source.with(Format.JSON), topics, rejects(flow, source.name()));
      return new Sample(rejects.rowSchema().opened(), rejects.lines(), false, List.of());
    } else if (topics.stream().anyMatch(Topics::isClosedToReaders)) {
      throw new Refusal(
          source.definition().node().span(), "this is an internal topic", "read another");
    }
    Set<TopicPartition> partitions =
        topics.stream()
            .flatMap(topic -> context.cluster().partitions(topic).keySet().stream())
            .collect(Collectors.toSet());
    if (partitions.isEmpty()) {
      return new Sample(
          RowSchema.UNKNOWN,
          List.of(),
          false,
          List.of(
              topics.isEmpty()
                  ? "no topic matches the pattern yet"
                  : "there is no topic " + String.join(", ", topics) + " yet"));
    }
    return read(source, topics, recordsOf(partitions, view));
  }

  private Sample read(
      StreamSource source, List<String> topics, List<ConsumerRecord<byte[], byte[]>> records) {
    List<Line> unreadable = new ArrayList<>();
    SourceSample taken =
        SourceSample.take(
            source,
            topics,
            records::forEach,
            context.registry(),
            (record, fault) ->
                unreadable.add(
                    Line.unreadable(
                        new Origin.Numbered(record.offset() + 1),
                        fault.reason(),
                        new String(record.value(), UTF_8))));
    List<Line> lines =
        Stream.concat(taken.rows().stream().map(Line::read), unreadable.stream()).toList();
    return new Sample(taken.rowSchema(), lines, false, List.of());
  }

  private List<ConsumerRecord<byte[], byte[]>> rejects(Flow flow, String source) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    if (context.follower().current().find(EntryKind.FLOW, flow.name()) == null) {
      return records;
    }
    long[] bytes = {0};
    context
        .rejectService()
        .list(flow.name(), Selection.ALL, false, Limits.SAMPLE_ROWS)
        .accept(
            line -> {
              if (bytes[0] < Limits.SAMPLE_BYTES
                  && Json.parse(line) instanceof Map<?, ?> reject
                  && (flow.sources().size() == 1 || source.equals(reject.get("source")))) {
                Object record = reject.get("record");
                byte[] value =
                    (record instanceof String text ? text : Json.write(record)).getBytes(UTF_8);
                bytes[0] += value.length;
                records.add(new ConsumerRecord<>(flow.name(), 0, records.size(), null, value));
              }
            });
    return records;
  }

  /** The topics that a flow may read, by name. */
  List<String> topics() {
    try (KafkaConsumer<byte[], byte[]> consumer = context.cluster().consumer(Map.of())) {
      return consumer.listTopics().keySet().stream()
          .filter(topic -> !Topics.isInternal(topic))
          .sorted()
          .toList();
    }
  }

  TopicFormatFinder.Found formatOf(String topic) {
    Set<TopicPartition> partitions =
        Topics.isClosedToReaders(topic) ? Set.of() : context.cluster().partitions(topic).keySet();
    return new TopicFormatFinder(context.registry(), topic)
        .find(
            partitions.isEmpty()
                ? List.of()
                : recordsOf(partitions, new View("", 0, View.Sampling.NEWEST, 0)));
  }

  /** Records that have a value, oldest first. */
  private List<ConsumerRecord<byte[], byte[]>> recordsOf(
      Set<TopicPartition> partitions, View view) {
    TopicSampler sampler = new TopicSampler(context.cluster());
    TopicSampler.Budget budget =
        new TopicSampler.Budget(
            Limits.SAMPLE_ROWS, Limits.SAMPLE_BYTES, Duration.ofSeconds(10), false);
    List<ConsumerRecord<byte[], byte[]>> records =
        switch (view.sample()) {
          case FIRST, ALL -> sampler.first(partitions, budget);
          case RANDOM -> sampler.random(partitions, budget, view.take());
          case NEWEST, REJECTED -> sampler.newest(partitions, budget);
        };
    return records.stream()
        .sorted(
            Comparator.<ConsumerRecord<?, ?>>comparingLong(ConsumerRecord::timestamp)
                .thenComparingLong(ConsumerRecord::offset))
        .toList();
  }
}
