package io.refinery.cli.terminal;

/** How a command ended. */
public final class ExitStatus {
  /** Done, even if rows were rejected. */
  public static final int DONE = 0;

  public static final int FAILED = 1;

  /** The usage, flow or input was bad, and nothing was written. */
  public static final int REFUSED = 2;

  private ExitStatus() {}
}
