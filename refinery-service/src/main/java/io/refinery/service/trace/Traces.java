package io.refinery.service.trace;

import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.sample.TopicSampler;
import io.refinery.service.trace.Walk.Result;
import io.refinery.service.usage.FlowOutline;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.record.SourceRecord;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Traces a flow's records, on any instance. A request that is not met is {@link DeclinedException}.
 */
@Singleton
public record Traces(
    CatalogFollower follower,
    TopicSampler sampler,
    FlowStreams streams,
    LoadedDatasets datasets,
    RecordFormats formats) {
  private static final int MOST_OUTPUTS = 20;

  /** The origin may also be the position of an output or a reject. */
  public TraceReport byOrigin(String name, String origin) {
    return asking(name, finder -> trace(finder, finder.byPosition(origin)));
  }

  public TraceReport byKey(String name, String key) {
    return asking(name, finder -> trace(finder, finder.byKey(key)));
  }

  /** The last records that the flow has written, from which a trace can start. */
  public List<TraceOutput> lastOutputs(String name) {
    return asking(
        name,
        finder -> {
          TraceRedactor redactor =
              new TraceRedactor(FlowOutline.of(finder.flow().latest()).hidden());
          return show(finder.lastOutputs(MOST_OUTPUTS), finder, redactor).stream()
              .map(redactor::output)
              .toList();
        });
  }

  private <T> T asking(String name, Function<RecordFinder, T> question) {
    FlowHistory flow = new FlowHistory(follower.fresh(), name, formats);
    try (TopicLogs logs = new TopicLogs(sampler.cluster())) {
      return question.apply(new RecordFinder(flow, logs, sampler, new RecordTexts(flow)));
    } catch (Refusal refusal) {
      throw DeclinedException.refused(
          name, "the version of that time cannot be run here: " + refusal.getMessage());
    }
  }

  private TraceReport trace(RecordFinder finder, RecordFinder.Found found) {
    FlowHistory flow = finder.flow();
    EvidenceReader reader = new EvidenceReader(flow, finder.logs(), found);
    String unread = reader.whyUnread(streams.startOf(flow.ownTopics(), found.origin().topic()));
    if (unread != null) {
      return unended(finder, found, Result.UNREAD, unread);
    }
    Evidence evidence = reader.read();
    if (evidence.ownOutputs().isEmpty() && reader.isPending()) {
      return unended(
          finder,
          found,
          Result.PENDING,
          "the flow has read the record, and is not done with it; its status says why if it waits or has failed");
    }
    Reconstruction then = new Reconstruction(flow, finder.texts(), datasets, evidence);
    Set<String> hidden = new HashSet<>(FlowOutline.of(flow.latest()).hidden());
    evidence
        .versions()
        .forEach(number -> hidden.addAll(FlowOutline.of(flow.stored(number)).hidden()));
    TraceRedactor redactor = new TraceRedactor(hidden);
    SourceRecord record = evidence.record();
    int readUnder = requireNonNullElse(then.version(), evidence.period().lastVersion());
    TraceReport trace =
        new TraceReport(
            found.origin().toString(),
            then.version(),
            then.steps(),
            word(then.ending().result()),
            then.ending().step(),
            evidence.reject() == null ? null : evidence.reject().getReason(),
            record == null
                ? null
                : RecordTexts.key(record, finder.texts().sourceReader(record, readUnder)),
            record == null
                ? null
                : RecordTexts.value(record, finder.texts().sourceReader(record, readUnder)),
            then.datasets(),
            show(evidence.outputs(), finder, redactor),
            found.others(),
            Stream.concat(evidence.notes().stream(), then.notes().stream()).toList());
    return redactor.applyTo(trace, then.hidingSteps());
  }

  private static TraceReport unended(
      RecordFinder finder, RecordFinder.Found found, Result result, String note) {
    StoredVersion latest = finder.flow().latest();
    SourceRecord record = found.record();
    TraceReport trace =
        new TraceReport(
            found.origin().toString(),
            null,
            List.of(),
            word(result),
            null,
            null,
            record == null
                ? null
                : RecordTexts.key(record, finder.texts().sourceReader(record, latest.getNumber())),
            record == null
                ? null
                : RecordTexts.value(
                    record, finder.texts().sourceReader(record, latest.getNumber())),
            Map.of(),
            List.of(),
            found.others(),
            List.of(note));
    return new TraceRedactor(FlowOutline.of(latest).hidden()).applyTo(trace, Set.of());
  }

  private static List<TraceOutput> show(
      List<WrittenRecord> outputs, RecordFinder finder, TraceRedactor redactor) {
    FlowHistory flow = finder.flow();
    List<TraceOutput> shown =
        outputs.stream().limit(MOST_OUTPUTS).map(finder.texts()::show).toList();
    Set<String> hidden = FlowOutline.of(flow.latest()).hidden();
    shown.stream()
        .filter(
            output -> !FlowOutline.of(flow.stored(output.version())).hidden().containsAll(hidden))
        .forEach(redactor::gatherFrom);
    return shown;
  }

  private static String word(Result result) {
    return result.name().toLowerCase(Locale.ROOT);
  }
}
