package io.refinery.service.diff;

import io.refinery.engine.plan.Reject;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of some records a version would reject. Nothing is written. */
public final class Rejections {
  private Rejections() {}

  /** For each record, its reject or null. The records' rows count from 1, in their order. */
  public static List<@Nullable Reject> of(Comparison.Side version, List<SourceRecord> records) {
    VersionRun trial = new VersionRun(version, records, false);
    List<@Nullable Reject> rejects = new ArrayList<>();
    records.forEach(record -> rejects.add(trial.of(record.row()).reject));
    return rejects;
  }
}
