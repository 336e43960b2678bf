package io.refinery.service.editor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Each request says in full what it is about, so that any instance can answer it. */
@Schema(name = "EditorView", description = "A flow's sample, as it is after some of its steps.")
public record View(
    @Schema(description = "The flow, in YAML or JSON.") String flow,
    @Schema(description = "The number of the step whose rows are meant, or 0 for the first source.")
        int steps,
    Sampling sample,
    @Schema(description = "A sample is kept until this number changes. It also seeds a random one.")
        long take,
    @Schema(
            description =
                "Sources, steps or routes, as an input names them, whose rows are meant in place of that step's.",
            writeOnly = true)
        @Nullable List<String> inputs) {

  @Schema(
      description =
          "Which rows a sample has. Rejected ones are a published flow's open rejects, or on bounded input those that the steps reject. With all, every row of a bounded input goes through the steps, and the first that leave each are kept.",
      enumeration = {"first", "random", "newest", "rejected", "all"})
  public enum Sampling {
    FIRST,
    RANDOM,
    NEWEST,
    REJECTED,
    ALL;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public View(String flow, int steps, Sampling sample, long take) {
    this(flow, steps, sample, take, null);
  }

  public View {
    Objects.requireNonNull(flow);
    Objects.requireNonNull(sample);
  }
}
