package io.refinery.service.monitor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.refinery.contracts.report.DriftReport;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.profile.LiveProfiles;
import io.refinery.service.profile.PublishedFlow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The drift of every profiled flow, as metrics. No label holds anything from a record. */
final class DriftFigures {
  private static final Duration REFRESH = Duration.ofSeconds(10);

  /** Comparing is held to about a tenth of the time, however many flows there are. */
  private static final int REST_FACTOR = 10;

  private final Cluster cluster;
  private final DriftCache reports;
  private final MultiGauge gauge;
  private Instant due = Instant.MIN;

  DriftFigures(LiveProfiles profiles, Cluster cluster, MeterRegistry meters) {
    this.cluster = cluster;
    reports =
        new DriftCache(
            asked -> profiles.find(asked.topic(), "drift", asked.parameters(), DriftReport.class));
    gauge =
        MultiGauge.builder("refinery.profile.drift")
            .description("How a flow's records differ from earlier ones")
            .register(meters);
  }

  static double distance(DriftReport.ColumnDrift column) {
    return Objects.requireNonNullElse(column.distance(), 0.0);
  }

  static double nullChange(DriftReport.ColumnDrift column) {
    return Math.abs(column.nullProportionAfter() - column.nullProportionBefore());
  }

  void refresh(Collection<PublishedFlow> flows, Catalog catalog) {
    List<PublishedFlow> profiled = flows.stream().filter(PublishedFlow::isProfiled).toList();
    Instant start = Instant.now();
    if (start.isBefore(due)) {
      return;
    }
    Map<Tags, DriftCache.Question> questions = new HashMap<>();
    profiled.forEach(flow -> addQuestions(flow, catalog, questions));
    Map<String, Map<TopicPartition, Long>> ends = endsOf(questions.values());
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    reports.beginRound();
    questions.forEach(
        (tags, question) ->
            add(rows, tags, reports.get(question, ends.get(question.topic()), start)));
    gauge.register(rows, true);
    Duration taken = Duration.between(start, Instant.now());
    due = Instant.now().plus(Collections.max(List.of(REFRESH, taken.multipliedBy(REST_FACTOR))));
  }

  /** By topic, in two requests. There are none while Kafka does not answer for all. */
  private Map<String, Map<TopicPartition, Long>> endsOf(Collection<DriftCache.Question> questions) {
    List<TopicPartition> partitions = new ArrayList<>();
    try {
      for (TopicDescription topic :
          cluster.describeAllowed(
              questions.stream().map(DriftCache.Question::topic).collect(toSet()))) {
        topic
            .partitions()
            .forEach(each -> partitions.add(new TopicPartition(topic.name(), each.partition())));
      }
      return cluster.ends(partitions, IsolationLevel.READ_COMMITTED).entrySet().stream()
          .collect(
              groupingBy(
                  end -> end.getKey().topic(), toMap(Map.Entry::getKey, Map.Entry::getValue)));
    } catch (KafkaException unanswered) {
      return Map.of();
    }
  }

  private static void addQuestions(
      PublishedFlow flow, Catalog catalog, Map<Tags, DriftCache.Question> questions) {
    Tags input =
        Tags.of(
            "flow", flow.name(), "side", "input", "topic", "", "target", "", "against", "earlier");
    List<String> read =
        flow.flow().sourceNames().stream()
            .flatMap(source -> flow.topicsOfSource(source, catalog).stream())
            .distinct()
            .toList();
    read.forEach(
        topic ->
            questions.put(
                read.size() == 1 ? input : input.and("topic", topic),
                new DriftCache.Question(topic, Map.of())));
    for (String target :
        flow.flow().targets().stream()
            .flatMap(
                each -> each.topicFrom() == null ? Stream.of(each.name()) : each.topics().stream())
            .distinct()
            .toList()) {
      Tags output = input.and("side", "output", "target", target);
      String topic = flow.topicsOfTarget(target).get(0);
      questions.put(output, new DriftCache.Question(topic, Map.of()));
      if (flow.version().getNumber() > 1) {
        questions.put(
            output.and("against", "previous_version"),
            new DriftCache.Question(
                topic, Map.of("version", String.valueOf(flow.version().getNumber()))));
      }
    }
  }

  private static void add(List<MultiGauge.Row<?>> rows, Tags tags, @Nullable DriftReport drift) {
    if (drift != null && drift.rowsBefore() > 0 && drift.rowsAfter() > 0) {
      List<DriftReport.ColumnDrift> columns = drift.columns();
      Map.<String, Number>of(
              "distance", columns.stream().mapToDouble(DriftFigures::distance).max().orElse(0),
              "null_share_change",
                  columns.stream().mapToDouble(DriftFigures::nullChange).max().orElse(0),
              "new_columns", drift.newColumns().size(),
              "vanished_columns", drift.vanishedColumns().size(),
              "new_values", columns.stream().mapToInt(column -> column.newValues().size()).sum(),
              "vanished_values",
                  columns.stream().mapToInt(column -> column.vanishedValues().size()).sum())
          .forEach(
              (measure, value) -> rows.add(MultiGauge.Row.of(tags.and("measure", measure), value)));
    }
  }
}
