package io.refinery.service.reject;

import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.MendReport;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.diff.SourceRecords;
import io.refinery.service.flow.Diffs;
import io.refinery.service.flow.Flows;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Turns the correction of one reject into steps that mend the others too. It changes nothing. */
@Singleton
public record RejectRepairer(RejectService rejectService, Diffs diffs) {
  private static final int TRIED_RECORDS = 1_000;

  /** The correction is a line of an export, with the reject's origin and its corrected record. */
  public MendReport propose(String name, byte[] correction) {
    Corrections corrections = new Corrections(name, correction);
    if (corrections.lines().size() != 1) {
      throw DeclinedException.refused(
          name, "give one corrected record; there are " + corrections.lines().size());
    }
    Corrections.Line line = corrections.lines().iterator().next();
    String origin = line.origin();
    List<StoredReject> found = new ArrayList<>();
    rejectService.forEachOpen(
        name, new Selection(null, null, null, Set.of(), Set.of(origin)), found::add);
    found.removeIf(reject -> corrections.lineOf(reject) == null);
    if (found.isEmpty()) {
      throw DeclinedException.refused(name, origin + " is no longer an open reject");
    }
    StoredVersion live = Flows.requireLatest(diffs.follower().fresh(), name);
    String step = found.get(0).getWhy().getStep();
    SourceRecord corrected = numbered(SourceRecord.of(found.get(0).getSource()), 1);
    Selection alike =
        new Selection(step, null, null, Set.of(), Set.of()).ofSource(corrected.source());
    List<List<SourceRecord>> first = new ArrayList<>();
    inBatches(
        name,
        alike,
        batch -> {
          if (first.isEmpty()) {
            first.add(batch);
          }
        });
    try {
      Environment environment = diffs.environment();
      MendTrial trial =
          new MendTrial(
              diffs.side(live, environment),
              environment,
              corrected,
              first.isEmpty() ? List.of() : first.get(0),
              SourceRecords.recent(SourceUse.of(live), TRIED_RECORDS, diffs.recent()));
      List<Map<String, Object>> steps = trial.stepsFor(corrections.recordOf(line));
      long[] counts = new long[2];
      inBatches(
          name,
          alike,
          batch -> {
            counts[0] += batch.size();
            counts[1] += trial.passing(steps, batch);
          });
      String rewired = trial.rewired(steps);
      return new MendReport(
          steps.stream().map(StepText::of).toList(),
          rewired == null ? null : trial.source(),
          rewired,
          live.getNumber(),
          step,
          counts[0],
          counts[1],
          trial.examples(steps));
    } catch (UnavailableException away) {
      throw new UnavailableException("the records cannot be read, as " + away.getMessage(), away);
    }
  }

  /** A flow may have more open rejects than the heap holds. */
  private void inBatches(String name, Selection selection, Consumer<List<SourceRecord>> action) {
    List<SourceRecord> batch = new ArrayList<>();
    long[] bytes = {0};
    rejectService.forEachOpen(
        name,
        selection,
        reject -> {
          SourceRecord record = numbered(SourceRecord.of(reject.getSource()), batch.size() + 1);
          batch.add(record);
          bytes[0] += record.value() == null ? 0 : record.value().length;
          if (batch.size() == TRIED_RECORDS || bytes[0] > Limits.TOPIC_RECORD_BYTES) {
            action.accept(List.copyOf(batch));
            batch.clear();
            bytes[0] = 0;
          }
        });
    if (!batch.isEmpty()) {
      action.accept(batch);
    }
  }

  static SourceRecord numbered(SourceRecord record, int row) {
    return record.with(ReplayContext.NONE).readFor(record.source(), row);
  }
}
