package io.refinery.service.trace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.service.cluster.Topic;
import io.refinery.service.flow.RejectsTopics;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.ledger.Settled;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.StreamTarget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link Evidence} for one record from the ledger, the rejects and the targets. */
final class EvidenceReader {
  private final FlowHistory flow;
  private final TopicLogs logs;
  private final RecordFinder.Found found;
  private final Position origin;
  private final LedgerHistory ledger;
  private final long now = System.currentTimeMillis();
  private final List<String> notes = new ArrayList<>();

  EvidenceReader(FlowHistory flow, TopicLogs logs, RecordFinder.Found found) {
    this.flow = flow;
    this.logs = logs;
    this.found = found;
    origin = found.origin();
    ledger = new LedgerHistory(origin, found.topicId());
    Topic topic = logs.find(flow.ownTopics().ledger());
    if (topic != null && origin.partition() < topic.partitions()) {
      TopicPartition partition = new TopicPartition(topic.name(), origin.partition());
      logs.read(
          partition,
          0,
          logs.end(partition),
          entry -> {
            ledger.add(requireNonNull(entry.key()), entry.value(), entry.timestamp());
            return true;
          });
    }
  }

  /** Why the flow has not read the record, or null if it has. */
  @Nullable String whyUnread(@Nullable StoredStart start) {
    if (ledger.openReject() != null) {
      return null;
    } else if (start != null
        && found.topicId().equals(start.getTopicId())
        && origin.partition() < start.getOffsets().size()
        && origin.offset() < start.getOffsets().get(origin.partition())
        && !ledger.wasAhead()) {
      return "the record comes before the flow's start; publish with --reprocess-from to read it";
    } else if (ledger.reading(now) != null) {
      return null;
    }
    return SourceUse.anyReads(flow.latest(), origin.topic())
        ? "the flow has not come to this record yet"
        : "the flow no longer reads this topic, and had not come to this record";
  }

  /** Whether it is among the last records that were read, which have not come to their end. */
  boolean isPending() {
    long pending = ledger.pending();
    if (pending == 0 || ledger.openReject() != null) {
      return false;
    }
    long[] later = {0};
    logs.read(
        origin.topicPartition(),
        origin.offset() + 1,
        ledger.nextOffset(),
        record -> ++later[0] < pending);
    return later[0] < pending;
  }

  Evidence read() {
    Period reading =
        requireNonNullElse(
            ledger.reading(now), new Period(1, flow.latest().getNumber(), 0, now, null, null));
    if (ledger.isDueAgain()) {
      notes.add("the flow has gone back in its source, and will read this record again");
    }
    StoredReject open = ledger.openReject();
    if (open != null && isOfThisRecord(open)) {
      return ofReject(open, reading, false);
    }
    StoredSettled settled = ledger.settled();
    if (settled != null && !isOfReading(settled.getReject(), reading)) {
      settled = null;
    }
    if (settled != null && settled.getOutcome().equals(Settled.DISCARDED.toString())) {
      notes.add("it was rejected, and then discarded at " + Instant.ofEpochMilli(settled.getAt()));
      return ofReject(settled.getReject(), reading, true);
    }
    StoredReject closed = ledger.closedReject();
    if (closed != null && isOfReading(closed, reading)) {
      noteReplay(closed.getVersion(), closed.getWhy().getStep());
      Period replay = requireNonNullElse(ledger.settling(), onwards(reading));
      return ofEnded(recordOf(closed), reading, replay, rowOf(closed), true);
    }
    // The ledger forgets a reject that a replay has settled, and the rejects topic does not.
    OutputSearch rejects = new OutputSearch(logs, origin, reading.firstVersion(), false);
    RejectsTopics.of(flow.name(), flow.catalog())
        .forEach(topic -> rejects.search(topic, timestamp()));
    WrittenRecord reject =
        rejects.found().stream()
            .filter(each -> reading.includes(each.version()))
            .findFirst()
            .orElse(null);
    List<Long> rows = ledger.reading(now) == null ? List.of(1L, Long.MAX_VALUE) : ledger.rows();
    if (reject != null) {
      noteReplay(reject.version(), reject.header("refinery.step"));
    }
    return ofEnded(
        found.record(), reading, reject == null ? reading : onwards(reading), rows, reject != null);
  }

  private Evidence ofReject(StoredReject reject, Period reading, boolean isDiscarded) {
    boolean isReplay = reject.getAttempts() > 0;
    if (isReplay) {
      notes.add("it was replayed and rejected again, and this is the last try");
    }
    Period period = isReplay ? requireNonNullElse(ledger.lastTry(), onwards(reading)) : reading;
    return new Evidence(
        recordOf(reject),
        List.of(reject.getVersion()),
        period,
        rowOf(reject),
        reject.getWhy(),
        isDiscarded,
        isReplay,
        outputs(reading, isReplay).found(),
        false,
        notes);
  }

  private Evidence ofEnded(
      @Nullable SourceRecord record,
      Period reading,
      Period last,
      List<Long> rows,
      boolean isReplay) {
    OutputSearch search = outputs(reading, isReplay);
    int written = search.found().stream().mapToInt(WrittenRecord::version).max().orElse(0);
    Period period = last;
    List<Integer> versions =
        IntStream.rangeClosed(last.firstVersion(), last.lastVersion()).boxed().toList();
    // A row that a step holds is written under whatever version runs by then.
    if (written >= last.firstVersion() && !flow.holdsRows(written)) {
      versions = List.of(written);
      period = last.includes(written) ? last : onwards(last);
    }
    return new Evidence(
        record,
        versions,
        period,
        rows,
        null,
        false,
        isReplay,
        search.found(),
        search.isComplete() && written < last.firstVersion(),
        notes);
  }

  private OutputSearch outputs(Period reading, boolean isReplay) {
    OutputSearch search = new OutputSearch(logs, origin, reading.firstVersion(), isReplay);
    Map<String, Long> since = new LinkedHashMap<>();
    int last = isReplay ? flow.latest().getNumber() : reading.lastVersion();
    for (int number = reading.firstVersion(); number <= last; number++) {
      for (StreamTarget target : flow.version(number).targets()) {
        since.merge(
            target.topic(), target.definition().timestamp() == null ? timestamp() : -1, Math::min);
      }
    }
    since.forEach(
        (topic, time) -> {
          if (flow.shares(origin.topic(), topic)) {
            notes.add(
                "another flow writes the same records to " + topic + ", so that was not searched");
            search.leaveOut();
          } else {
            search.search(topic, time);
          }
        });
    WrittenRecord via = found.via();
    if (via != null
        && !RejectsTopics.of(flow.name(), flow.catalog()).contains(via.record().topic())
        && !flow.shares(origin.topic(), via.record().topic())
        && search.found().stream()
            .noneMatch(each -> each.record().origin().equals(via.record().origin()))) {
      search.found().add(via);
    }
    search.found().removeIf(output -> output.version() > flow.latest().getNumber());
    return search;
  }

  private void noteReplay(int version, @Nullable String step) {
    notes.add(
        "version %d rejected it at the step \"%s\", and this is its replay"
            .formatted(version, step));
    if (!FlowGraph.of(flow.version(version).flow()).isLine()) {
      notes.add("a replay repeats only the branches that rejected the record");
    }
  }

  private Period onwards(Period period) {
    return period.onwards(flow.latest().getNumber(), now);
  }

  private long timestamp() {
    SourceRecord known =
        found.record() != null || found.via() == null ? found.record() : found.via().record();
    return known == null ? -1 : known.timestamp();
  }

  /** A topic that was made again has other records at the same offsets. */
  private boolean isOfThisRecord(StoredReject reject) {
    return found.record() == null
        || found.record().timestamp() == reject.getSource().getTimestamp();
  }

  private boolean isOfReading(StoredReject reject, Period reading) {
    return isOfThisRecord(reject) && reject.getVersion() >= reading.firstVersion();
  }

  private static List<Long> rowOf(StoredReject reject) {
    return List.of(reject.getSource().getRow(), reject.getSource().getRow());
  }

  /** A reject keeps its record when the topic has forgotten it, unless a sink refused a row. */
  private @Nullable SourceRecord recordOf(StoredReject reject) {
    if (reject.getOnlyUnwritten() || reject.getSource().getOversize() > 0) {
      return found.record();
    } else if (reject.getOriginal() != null) {
      notes.add("it was corrected by hand, and this is the correction");
    }
    return SourceRecord.of(reject.getSource());
  }
}
