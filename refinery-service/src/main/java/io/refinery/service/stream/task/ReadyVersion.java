package io.refinery.service.stream.task;

import io.refinery.engine.plan.Plan;
import io.refinery.service.stream.FlowVersion;
import io.refinery.service.stream.topic.Admission;
import java.util.List;

/** A version with all that it needs to take records: its datasets indexed, its topics there. */
public record ReadyVersion(
    FlowVersion version, Plan plan, List<Admission> targets, Admission rejects) {
  public int number() {
    return version.number();
  }
}
