package io.refinery.local.connect;

import io.refinery.local.KafkaVariables;
import io.refinery.local.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.cli.ConnectStandalone;

/**
 * Kafka Connect's own worker, in standalone mode. It has no group to rejoin after a crash, and
 * forgets its connectors, which the service then makes again.
 */
public final class LocalConnect {
  private static final String MORE_PLUGINS = "REFINERY_CONNECT_PLUGINS";

  private LocalConnect() {}

  /** Takes the brokers, the port, and the folder that holds Refinery's plugin. */
  public static void main(String[] arguments) {
    LogsWithoutRows.install();
    ServerProcess.run(
        () -> {
          Map<String, String> settings = settings(arguments[0], Integer.parseInt(arguments[1]));
          settings.putAll(plugins(Path.of(arguments[2])));
          return new ConnectStandalone().startConnect(settings)::stop;
        });
  }

  private static Map<String, String> settings(String brokers, int port) throws IOException {
    Map<String, String> settings = WorkerSettings.forSinks(KafkaVariables.clientSettings(brokers));
    settings.put("listeners", "http://127.0.0.1:" + port);
    settings.put("rest.extension.classes", LoopbackOnly.class.getName());
    settings.put("offset.storage.file.filename", emptyScratch().resolve("offsets").toString());
    return settings;
  }

  /** Plugins that do not list their classes are found only by a scan, which takes seconds. */
  private static Map<String, String> plugins(Path own) {
    // Connect splits its path at commas, and those of the working folder's own path drop out.
    Path near = Path.of("").toAbsolutePath().relativize(own);
    String more = System.getenv(MORE_PLUGINS);
    return more == null
        ? Map.of("plugin.path", near.toString(), "plugin.discovery", "service_load")
        : Map.of("plugin.path", near + "," + more, "plugin.discovery", "hybrid_warn");
  }

  /** Removes the half-written files that a killed worker left. */
  private static Path emptyScratch() throws IOException {
    Path scratch = Path.of("connect").toAbsolutePath();
    Utils.delete(scratch.toFile());
    return Files.createDirectories(scratch);
  }
}
