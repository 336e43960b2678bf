package io.refinery.contracts;

/** The names of the topics that users meet. */
public final class Topics {
  /** Every topic of Refinery's own starts with this, and no flow may write to one. */
  public static final String PREFIX = "refinery.";

  /** The control topic: a flow's name, then its text or a tombstone, from any producer. */
  public static final String FLOWS = PREFIX + "flows";

  /** Each flow's verdict and state. */
  public static final String FLOW_STATUS = PREFIX + "flow-status";

  private Topics() {}

  public static String rejects(String flow) {
    return PREFIX + "rejects." + flow;
  }
}
