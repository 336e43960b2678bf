package io.refinery.local.broker;

import java.util.HashMap;
import java.util.Map;

/** Where a broker that is alone on one person's machine differs from Kafka's defaults. */
final class BrokerSettings {
  static final int NODE = 1;
  static final String CONTROLLER = "CONTROLLER";

  private BrokerSettings() {}

  static String address(int port) {
    return "127.0.0.1:" + port;
  }

  static Map<String, String> of(String folder, int port, int controllerPort) {
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", String.valueOf(NODE));
    settings.put("log.dirs", folder);
    settings.put(
        "listeners",
        "PLAINTEXT://" + address(port) + "," + CONTROLLER + "://" + address(controllerPort));
    settings.put("controller.listener.names", CONTROLLER);
    // A static quorum's address is not stored, so the port may differ at each start.
    settings.put("controller.quorum.voters", NODE + "@" + address(controllerPort));

    // Retention goes by a record's own timestamp, so an old record would be gone within minutes.
    settings.put("log.retention.ms", "-1");
    // A flow that lost its offsets during a long pause would read its source again.
    settings.put("offsets.retention.minutes", String.valueOf(Integer.MAX_VALUE));

    for (String topic : new String[] {"offsets.topic", "transaction.state.log"}) {
      settings.put(topic + ".replication.factor", "1");
      settings.put(topic + ".num.partitions", "1");
    }
    settings.put("transaction.state.log.min.isr", "1");

    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
    // After a crash, the broker may not register again until its earlier session has run out.
    settings.put("broker.session.timeout.ms", "4000");
    settings.put("broker.heartbeat.interval.ms", "250");
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20));
    return settings;
  }
}
