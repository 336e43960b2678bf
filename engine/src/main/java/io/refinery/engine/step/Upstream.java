package io.refinery.engine.step;

/**
 * What is known of the rows that come to a step, beyond their columns.
 *
 * @param hasChanges whether some are of change events
 * @param isRemembered whether some have passed a step that looks at other rows
 * @param hasWindows whether all are of windows, with window_start as those gave it
 */
public record Upstream(boolean hasChanges, boolean isRemembered, boolean hasWindows) {
  public static final Upstream PLAIN = new Upstream(false, false, false);

  public Upstream and(Upstream other) {
    return new Upstream(
        hasChanges || other.hasChanges,
        isRemembered || other.isRemembered,
        hasWindows && other.hasWindows);
  }

  /** The same, below an action. */
  public Upstream after(Action action, Footprint footprint) {
    boolean makesWindows =
        action instanceof Operator operator && operator.makes() == MadeRow.Kind.WINDOW;
    boolean movesStart =
        footprint.writes().stream().anyMatch(TimeColumn.WINDOW_START::equalsIgnoreCase);
    boolean isFinal = action instanceof WholeAction && footprint.is(Footprint.Trait.SUMMARIZES);
    return new Upstream(
        hasChanges && !isFinal,
        isRemembered || !(action instanceof RowAction),
        makesWindows || (hasWindows && !movesStart));
  }
}
