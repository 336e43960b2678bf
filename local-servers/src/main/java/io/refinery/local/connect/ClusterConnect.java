package io.refinery.local.connect;

import io.refinery.local.KafkaVariables;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.cli.ConnectDistributed;

/** Kafka Connect's own worker in distributed mode, set up by variables, as a container runs it. */
public final class ClusterConnect {
  private static final String WORKER_SETTING = "REFINERY_WORKER_";

  private ClusterConnect() {}

  public static void main(String[] arguments) {
    LogsWithoutRows.install();
    Map<String, String> settings = WorkerSettings.forSinks(KafkaVariables.clientSettings());
    settings.put("group.id", "refinery.connect");
    for (String kept : List.of("config", "offset", "status")) {
      settings.put(kept + ".storage.topic", "refinery.connect-" + kept);
      settings.put(kept + ".storage.replication.factor", "-1");
    }
    // Sinks keep their offsets elsewhere.
    settings.put("offset.storage.partitions", "1");
    // A replaced pod does not come back under its address, so its tasks need not wait for it.
    settings.put("scheduled.rebalance.max.delay.ms", "0");
    settings.put("rest.extension.classes", PasswordOnly.class.getName());
    settings.put("plugin.discovery", "service_load");
    settings.putAll(KafkaVariables.under(WORKER_SETTING));
    new ConnectDistributed().startConnect(settings).awaitStop();
  }
}
