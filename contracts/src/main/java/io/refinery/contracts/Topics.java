package io.refinery.contracts;

/** The names of the topics that users meet. */
public final class Topics {
  /** Every topic of Refinery's own starts with this, and no flow may write to one. */
  public static final String PREFIX = "refinery.";

  /** The control topic: a flow's name, then its text or a tombstone, from any producer. */
  public static final String FLOWS = PREFIX + "flows";

  /** Each flow's verdict and state. */
  public static final String FLOW_STATUS = PREFIX + "flow-status";

  /** Who did what, as JSON. */
  public static final String AUDIT = PREFIX + "audit";

  /** What the controller has decided, which both services follow. */
  public static final String CATALOG = PREFIX + "catalog";

  /** How the keys of the catalog's entries for profiled topics start. */
  public static final String WATCH_KEYS = "watch/";

  /** The profile service's consumer groups and topics start with this. */
  public static final String PROFILES = PREFIX + "profiles";

  /** Ends the name of the group in which the profile service reads the profiled topics. */
  public static final String READERS = "-readers";

  /** The topics between flows and their sinks start with this, as do the connectors' names. */
  public static final String SINKS = PREFIX + "sink.";

  /** What Refinery's own topics take: a source record of the largest size, and notes about it. */
  public static final int INTERNAL_RECORD_BYTES = Limits.TOPIC_RECORD_BYTES + 2 * 1024 * 1024;

  private Topics() {}

  public static boolean isSink(String topic) {
    return topic.startsWith(SINKS);
  }

  /** Whether it is Refinery's, Kafka's or the registry's own. */
  public static boolean isInternal(String topic) {
    return topic.startsWith(PREFIX)
        || topic.startsWith("__")
        || topic.startsWith("_confluent")
        || topic.equals("_schemas");
  }

  /** Users may read no internal topic but the status topic and the rejects. */
  public static boolean isClosedToReaders(String topic) {
    return isInternal(topic) && !topic.equals(FLOW_STATUS) && !topic.startsWith(rejects(""));
  }

  public static String rejects(String flow) {
    return PREFIX + "rejects." + flow;
  }
}
