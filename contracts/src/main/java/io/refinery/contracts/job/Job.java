package io.refinery.contracts.job;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Names;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A flow over a whole input, and when and with what a server runs it. */
public record Job(
    @Param("The job's name within its project.") String name,
    @Param("The project that the job belongs to.") @Nullable String project,
    @Param("What the job is for.") @Nullable String description,
    @Param("The flow. The command line also takes the name of its file.") Flow flow,
    @Param(
            "Makes it profile the flow's output, and write no target. A source may stand for the flow.")
        @Nullable ProfileOptions profile,
    @Param("When it runs by itself: a cron expression, or one time.")
        Node.@Nullable Scalar schedule,
    @Param(value = "The time zone of the schedule.", otherwise = "UTC") ZoneId zone,
    @Param(value = "What a run may use.", otherwise = "{}") JobRuntime runtime,
    @Param("The most records that a run may reject and still write, such as 10 or 5%.")
        Node.@Nullable Scalar maxRejected,
    @Param(
            value = "Whether a run may leave a dataset that is in use without rows.",
            otherwise = "false")
        boolean allowEmpty,
    Node.Mapping node) {

  public Job {
    Names.requireName(node, "name");
    Names.requireName(node, "project");
    var unused = limitIn(maxRejected);
    if (schedule == null && node.get("zone") != null) {
      throw new Refusal(
          node.nearest("zone").span(), "a zone is for a schedule", "add a schedule, or remove it");
    }
  }

  public @Nullable MaxRejected rejectLimit() {
    return limitIn(maxRejected);
  }

  private static @Nullable MaxRejected limitIn(Node.@Nullable Scalar written) {
    try {
      return written == null ? null : MaxRejected.parse(written.text());
    } catch (IllegalArgumentException unfit) {
      throw new Refusal(
          Objects.requireNonNull(written).span(),
          "this is no limit on rejects",
          unfit.getMessage());
    }
  }

  /** Reads a job from YAML or JSON, or throws a {@code Refusal}. */
  public static Job parse(String text) {
    Node document = FlowParameters.fill(Documents.parse(text));
    if (document.nearest("flow") instanceof Node.Scalar file && document instanceof Node.Mapping) {
      throw new Refusal(
          file.span(),
          "a server needs the flow itself, not the name of its file",
          "write the flow here, or send both with: refinery job save");
    }
    if (document instanceof Node.Mapping keys
        && keys.get("profile") instanceof Node.Mapping profile) {
      return Binder.bind(ProfileOptions.expand(keys, profile), Job.class);
    }
    return Binder.bind(document, Job.class);
  }
}
