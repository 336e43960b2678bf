package io.refinery.contracts.report;

/** What became of source records. The first is always the sum of the others. */
public record Counts(long in, long out, long filtered, long rejected, long pending) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0);
}
