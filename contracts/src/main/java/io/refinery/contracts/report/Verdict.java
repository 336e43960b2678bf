package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What the controller made of a request.")
public record Verdict(
    @Schema(description = "The flow or dataset.") String name,
    Outcome outcome,
    @Schema(description = "The version that stands now, if there is one.", nullable = true)
        @Nullable Integer version,
    @Schema(description = "The outcome in words.") String message,
    @Schema(description = "Why a flow's text was refused.") List<Finding> problems,
    @Schema(description = "What is worth knowing, though it stopped nothing.")
        List<Finding> notes) {

  @Schema(
      description =
          "How a request ended. Unknown says that nothing has the name, and stale that the change was based on another version.",
      enumeration = {
        "accepted",
        "unchanged",
        "paused",
        "resumed",
        "renamed",
        "deleting",
        "deleted",
        "refused",
        "unknown",
        "stale"
      })
  public enum Outcome {
    ACCEPTED,
    UNCHANGED,
    PAUSED,
    RESUMED,
    RENAMED,
    DELETING,
    DELETED,
    REFUSED,
    UNKNOWN,
    STALE;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Verdict of(
      String name, Outcome outcome, @Nullable Integer version, String message) {
    return new Verdict(name, outcome, version, message, List.of(), List.of());
  }

  public Verdict withoutNotes(List<Finding> known) {
    List<Finding> rest = notes.stream().filter(note -> !known.contains(note)).toList();
    return new Verdict(name, outcome, version, message, problems, rest);
  }

  public Verdict withNotes(List<Finding> more) {
    List<Finding> all = Stream.concat(notes.stream(), more.stream()).toList();
    return new Verdict(name, outcome, version, message, problems, all);
  }
}
