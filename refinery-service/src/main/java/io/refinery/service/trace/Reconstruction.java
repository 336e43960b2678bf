package io.refinery.service.trace;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.trace.Walk.Ending;
import io.refinery.service.trace.Walk.Result;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a record in every way that it may have gone, drops the ways that the evidence rules out, and
 * keeps what the rest agree on.
 */
final class Reconstruction {
  private static final int MOST_VERSIONS = 8;

  /** How long before its commit a record may have been taken, or a dataset have been replaced. */
  private static final long LEEWAY = Duration.ofSeconds(30).toMillis();

  private record Way(int version, Map<String, Integer> datasets, Walk walk) {}

  private final FlowHistory flow;
  private final RecordTexts texts;
  private final LoadedDatasets loaded;
  private final Evidence evidence;
  private final List<String> notes = new ArrayList<>();
  private final List<Way> ways = new ArrayList<>();
  private Walk walk = Walk.NONE;

  Reconstruction(FlowHistory flow, RecordTexts texts, LoadedDatasets loaded, Evidence evidence) {
    this.flow = flow;
    this.texts = texts;
    this.loaded = loaded;
    this.evidence = evidence;
    SourceRecord record = evidence.record();
    if (record == null) {
      notes.add(
          "the topic has no record there, so no step can be shown: it has expired or was compacted, or that is the offset of a transaction's marker");
    } else if (evidence.versions().size() <= MOST_VERSIONS && !isUnreadable()) {
      evidence.versions().forEach(version -> run(record, version));
      choose();
    }
    if (version() == null) {
      List<Integer> versions = evidence.versions();
      notes.add(
          "one of the versions %d to %d took it, and which can no longer be known"
              .formatted(versions.get(0), versions.get(versions.size() - 1)));
    }
  }

  private boolean isUnreadable() {
    return evidence.reject() != null && evidence.reject().getStep().equals(Reject.SOURCE);
  }

  private void run(SourceRecord record, int version) {
    StoredVersion stored = flow.stored(version);
    long to = evidence.period().to();
    long from = Math.min(to, Math.max(evidence.period().from() - LEEWAY, stored.getAcceptedAt()));
    PastDatasets then = PastDatasets.between(from, to, stored.getDatasets(), flow.catalog());
    for (Map<String, StoredDataset> choice : then.choices()) {
      Map<String, Dataset> rows = new HashMap<>();
      Map<String, Integer> numbers = new TreeMap<>();
      choice.forEach(
          (name, manifest) -> {
            rows.put(name, loaded.rowsOf(manifest));
            numbers.put(name, manifest.getVersion());
          });
      Datasets datasets = name -> rows.getOrDefault(name, Dataset.UNSEEN);
      // What now(), row() or uuid() gave is unknown, and shows as a difference between these runs.
      long first = evidence.rows().get(0);
      long last = evidence.rows().get(1);
      List<Moment> moments =
          List.of(
              new Moment(from, first),
              new Moment(to, Math.min(first + 1, last)),
              new Moment(to + 1, last));
      Trial trial;
      try {
        trial = new Trial(record, version, then, datasets, moments);
      } catch (Refusal unfit) {
        // It cannot have run with a dataset that lacks its columns.
        continue;
      }
      ways.add(new Way(version, numbers, trial.walk(null)));
      for (String step : List.copyOf(trial.duplicateSteps)) {
        ways.add(new Way(version, numbers, trial.walk(step)));
      }
    }
  }

  private record Moment(long time, long row) {}

  /** The record under one version and one choice of datasets. */
  private final class Trial {
    private final SourceRecord record;
    private final int version;
    private final PastDatasets then;
    private final Map<Moment, Plan> plans = new LinkedHashMap<>();
    private final Set<String> duplicateSteps = new LinkedHashSet<>();

    Trial(
        SourceRecord record,
        int version,
        PastDatasets then,
        Datasets datasets,
        List<Moment> moments) {
      this.record = record;
      this.version = version;
      this.then = then;
      for (Moment moment : moments) {
        plans.put(
            moment,
            flow.plan(
                version, datasets, Clock.fixed(Instant.ofEpochMilli(moment.time), ZoneOffset.UTC)));
      }
    }

    Walk walk(@Nullable String duplicateAt) {
      return plans.entrySet().stream()
          .map(each -> once(each.getValue(), each.getKey().row, duplicateAt))
          .reduce((one, other) -> one.or(other, "it goes by the clock, the row's number or chance"))
          .orElseThrow();
    }

    private Walk once(Plan plan, long row, @Nullable String duplicateAt) {
      FlowVersion own = flow.version(version);
      Rerun rerun = new Rerun(plan, own.flow(), stage -> doubtAt(stage, plan), duplicateAt);
      List<StreamSource> readers = own.sourcesOf(record.topic());
      for (String source :
          readers.isEmpty()
              ? List.of(record.source())
              : readers.stream().map(StreamSource::name).toList()) {
        SourceRecord read = record.readFor(source, row);
        SourceReaders.Bound bound = texts.readers(version).of(read);
        if (bound == null) {
          return Walk.NONE;
        }
        rerun.run(read, bound);
      }
      duplicateSteps.addAll(rerun.duplicateSteps());
      return rerun.walk();
    }

    private @Nullable String doubtAt(Stage stage, Plan plan) {
      String dataset = then.goneAt(stage, plan);
      if (dataset != null) {
        return "the rows that the dataset " + dataset + " had at that time can no longer be known";
      }
      return "sample".equals(stage.step().value().get("op"))
              && !evidence.rows().get(0).equals(evidence.rows().get(1))
          ? "it goes by the record's number, which is not kept"
          : null;
    }
  }

  private void choose() {
    ways.removeIf(
        way ->
            way.walk.endings().stream()
                .noneMatch(ending -> evidence.allows(ending, isHeld(way.walk))));
    if (ways.isEmpty()) {
      notes.add(
          "running the record again does not give what happened to it, so no step is shown; a secret, a plugin or a schema may have changed");
      return;
    }
    preferLeast(way -> evidence.unexplainedBy(way.walk));
    preferLeast(way -> evidence.isUnwritten() && !way.walk.rows().isEmpty() ? 1 : 0);
    preferLeast(way -> differences(way.walk, evidence.ownOutputs()).size());
    preferLeast(way -> hasReason(way.walk) ? 0 : 1);
    walk =
        ways.stream()
            .map(Way::walk)
            .reduce(
                (one, other) ->
                    one.or(
                        other,
                        "it goes by state or datasets of that time, and nothing that is kept shows what they were"))
            .orElseThrow();
    Set<String> unlike =
        differences(walk, evidence.ownOutputs().stream().filter(texts::isPlainJson).toList());
    if (!unlike.isEmpty()) {
      walk = walk.doubting(unlike);
      notes.add(
          "running the record again gives other values than were written in: "
              + String.join(", ", unlike));
    } else if (walk.steps().stream()
        .flatMap(step -> step.changes().stream())
        .anyMatch(change -> !change.known())) {
      notes.add(
          "a value that is not known goes by the clock, by chance, or by a dataset that changed at about that time");
    }
    if (evidence.reject() == null
        && evidence.outputs().isEmpty()
        && !walk.rows().isEmpty()
        && ending().result() == Result.OUT) {
      notes.add(
          "its output was not found: that has expired or was compacted, or lies beyond the records that a trace reads");
    }
  }

  private void preferLeast(ToIntFunction<Way> faults) {
    int least = ways.stream().mapToInt(faults).min().orElseThrow();
    ways.removeIf(way -> faults.applyAsInt(way) > least);
  }

  private static boolean isHeld(Walk walk) {
    return walk.steps().stream().anyMatch(step -> step.outcome().equals("held"));
  }

  private boolean hasReason(Walk way) {
    StoredReason reject = evidence.reject();
    return reject != null
        && way.steps().stream().anyMatch(step -> reject.getReason().equals(step.note()));
  }

  private Set<String> differences(Walk way, List<WrittenRecord> outputs) {
    Set<String> columns = new TreeSet<>();
    // A record of very many rows is judged by its first.
    for (WrittenRecord output : outputs.subList(0, Math.min(outputs.size(), 10))) {
      String value = texts.show(output).value();
      if (value != null) {
        columns.addAll(way.differences(output.record().topic(), value));
      }
    }
    return columns;
  }

  /** The steps, with the reject that was recorded in place of any that was worked out. */
  List<TraceStep> steps() {
    List<TraceStep> steps = new ArrayList<>(walk.steps());
    StoredReason reject = evidence.reject();
    if (reject == null) {
      return steps;
    }
    for (String outcome : List.of("rejected", "held", "unknown", "written")) {
      for (int at = 0; at < steps.size(); at++) {
        TraceStep step = steps.get(at);
        if (step.id().equals(reject.getStep()) && step.outcome().equals(outcome)) {
          steps.set(
              at,
              new TraceStep(
                  step.id(), step.definition(), "rejected", reject.getReason(), List.of()));
          return steps;
        }
      }
    }
    steps.add(new TraceStep(reject.getStep(), "", "rejected", reject.getReason(), List.of()));
    return steps;
  }

  Ending ending() {
    Ending worked = walk.ending();
    Period period = evidence.period();
    if (evidence.reject() != null) {
      return new Ending(
          evidence.isDiscarded() ? Result.FILTERED : Result.REJECTED, evidence.reject().getStep());
    } else if (evidence.isWritten()) {
      return new Ending(Result.OUT, Reject.TARGET);
    } else if (evidence.record() == null) {
      return worked;
    } else if (!period.mayHaveWritten() && period.mayHaveFiltered()) {
      // A replay writes nothing where a newer record of the key stands.
      return worked.result() == Result.FILTERED ? worked : new Ending(Result.FILTERED, null);
    } else if (!period.mayHaveFiltered() && period.mayHaveWritten()) {
      return worked.result() == Result.OUT ? worked : new Ending(Result.OUT, null);
    } else if (evidence.isReplay() && worked.result() == Result.OUT && !isHeld(walk)) {
      return new Ending(evidence.isUnwritten() ? Result.FILTERED : Result.UNKNOWN, null);
    } else if (worked.result() == Result.UNKNOWN
        && evidence.isUnwritten()
        && evidence.versions().stream().noneMatch(flow::holdsRows)) {
      return new Ending(Result.FILTERED, null);
    }
    return worked;
  }

  @Nullable Integer version() {
    List<Integer> versions =
        ways.isEmpty() ? evidence.versions() : ways.stream().map(Way::version).distinct().toList();
    return versions.size() == 1 ? versions.get(0) : null;
  }

  Map<String, Integer> datasets() {
    Map<String, Integer> known = new TreeMap<>(ways.isEmpty() ? Map.of() : ways.get(0).datasets);
    ways.forEach(way -> known.entrySet().retainAll(way.datasets.entrySet()));
    return known;
  }

  Set<String> hidingSteps() {
    return walk.hidingSteps();
  }

  List<String> notes() {
    return notes;
  }
}
