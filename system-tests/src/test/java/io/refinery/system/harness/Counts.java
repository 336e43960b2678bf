package io.refinery.system.harness;

import com.fasterxml.jackson.databind.JsonNode;

/** A flow's counts, as its status gives them. */
public record Counts(long in, long out, long filtered, long rejected, long pending, long missed) {
  public static Counts of(JsonNode status) {
    JsonNode counts = status.path("counts");
    return new Counts(
        counts.path("in").asLong(),
        counts.path("out").asLong(),
        counts.path("filtered").asLong(),
        counts.path("rejected").asLong(),
        counts.path("pending").asLong(),
        counts.path("missed").asLong());
  }

  /** Those of a flow that has read all its records, and has none on their way. */
  public static Counts settled(long out, long filtered, long rejected) {
    return new Counts(out + filtered + rejected, out, filtered, rejected, 0, 0);
  }
}
