package io.refinery.contracts.report;

import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What became of source records. Those read are the sum of the next four.")
public record Counts(
    @Schema(description = "Read from the source.") long in,
    @Schema(description = "Reached a target.") long out,
    @Schema(description = "Left out on purpose.") long filtered,
    @Schema(description = "Rejected, in whole or in part.") long rejected,
    @Schema(description = "Still on their way.") long pending,
    @Schema(description = "Offsets that were gone from a flow's source before it could read them.")
        long missed) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

  public Counts(long in, long out, long filtered, long rejected, long pending) {
    this(in, out, filtered, rejected, pending, 0);
  }

  /** The counts of a run that has ended, in words. */
  public String summary() {
    return String.format(
        Locale.ROOT, "%,d in, %,d out, %,d filtered, %,d rejected", in, out, filtered, rejected);
  }

  public Counts plus(Counts more) {
    return new Counts(
        in + more.in,
        out + more.out,
        filtered + more.filtered,
        rejected + more.rejected,
        pending + more.pending,
        missed + more.missed);
  }
}
