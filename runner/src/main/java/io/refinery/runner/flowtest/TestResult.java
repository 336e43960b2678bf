package io.refinery.runner.flowtest;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.OutputMetadata;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import io.refinery.runner.RejectSink;
import io.refinery.runner.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that one test's run writes, deletes and rejects. */
final class TestResult implements BoundedRun.Listener {
  /**
   * A row or a delete on its way to a target.
   *
   * @param record its key, headers, time and topic, by the names that a test gives them
   * @param isRepeat whether the same row has just gone to another target
   */
  record Output(int target, Row row, Map<String, @Nullable Object> record, boolean isRepeat) {
    boolean isDelete() {
      return Objects.equals(record.get(TestRecord.DELETED), true);
    }
  }

  /** A reject, of the row with this number in this source. */
  record Rejected(int source, long row, Reject reject) {}

  private final Flow flow;
  private final Plan plan;
  private final UnaryOperator<Origin> asItCame;
  private final List<Output> outputs = new ArrayList<>();
  private final List<Rejected> rejects = new ArrayList<>();

  /** The function gives the origin of a record as it came. */
  TestResult(Flow flow, Plan plan, UnaryOperator<Origin> asItCame) {
    this.asItCame = asItCame;
    this.flow = flow;
    this.plan = plan;
  }

  List<Output> outputs(Predicate<Output> wanted) {
    return outputs.stream().filter(wanted).toList();
  }

  /** In the order of the sources and their rows, and last those of rows that a step made. */
  List<Rejected> rejects() {
    return rejects.stream()
        .sorted(
            Comparator.comparing((Rejected each) -> each.row == RejectSink.NO_ROW)
                .thenComparing(Rejected::source)
                .thenComparing(Rejected::row))
        .toList();
  }

  void unreadable(Origin origin, String reason) {
    rejects.add(
        new Rejected(origin.source(), origin.row(), new Reject(Reject.SOURCE, null, reason)));
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    for (int place = 0; place < deliveries.size(); place++) {
      Delivery to = deliveries.get(place);
      outputs.add(
          new Output(
              to.target(),
              row,
              recordOf(row.origin(), to.target(), to.key(), to.topic(), to.metadata(), false),
              place > 0));
    }
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
    Origin record = row.origin().isRecord() ? asItCame.apply(row.origin()) : row.origin();
    Origin origin =
        row.origin().redaction().and(hidden.ofDelete(row.fields(), record)).over(record);
    for (Deletion each : deletions) {
      List<String> topics = flow.targets().get(each.target()).topics();
      for (String topic : topics.isEmpty() ? Collections.<String>singletonList(null) : topics) {
        outputs.add(
            new Output(
                each.target(),
                row.blank(Shape.EMPTY),
                recordOf(origin, each.target(), each.key(), topic, OutputMetadata.NONE, true),
                false));
      }
    }
  }

  @Override
  public void filtered(Row row) {}

  @Override
  public void aggregated(Row row) {}

  @Override
  public void rejected(Row row, Reject reject) {
    Origin origin = row.origin();
    rejects.add(
        new Rejected(
            origin.source(), origin.isRecord() ? origin.row() : RejectSink.NO_ROW, reject));
  }

  @Override
  public void failed(Row row, Reject reject) {
    throw Run.stopped(row, reject, plan);
  }

  private Map<String, @Nullable Object> recordOf(
      Origin origin,
      int place,
      @Nullable Object key,
      @Nullable String topic,
      OutputMetadata metadata,
      boolean isDelete) {
    Target target = flow.targets().isEmpty() ? null : flow.targets().get(place);
    Map<String, Object> headers = new LinkedHashMap<>();
    origin.headerTexts().forEach(header -> headers.put(header.name(), header.text()));
    metadata
        .headers()
        .forEach(
            (name, value) ->
                headers.compute(name, (same, own) -> value == null ? null : Values.text(value)));
    Map<String, @Nullable Object> record = new LinkedHashMap<>();
    record.put(
        TestRecord.KEY,
        key != null || (target != null && target.key() != null) ? key : origin.key());
    record.put(
        TestRecord.TIME, metadata.timestamp() == null ? origin.time() : metadata.timestamp());
    record.put(TestRecord.HEADERS, headers);
    record.put(TestRecord.TOPIC, topic == null && target != null ? target.topic() : topic);
    record.put(TestRecord.DELETED, isDelete);
    return record;
  }
}
