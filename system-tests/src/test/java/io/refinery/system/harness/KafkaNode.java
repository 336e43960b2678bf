package io.refinery.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.local.ServerProcess;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A broker or a controller of Apache Kafka. */
public final class KafkaNode {
  private KafkaNode() {}

  /** Takes the settings, each as {@code name=value}. */
  public static void main(String[] settings) {
    ServerProcess.run(() -> start(List.of(settings))::shutdown);
  }

  static KafkaRaftServer start(List<String> given) throws Exception {
    Map<String, String> settings = new HashMap<>();
    given.stream().map(each -> each.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
    String folder = settings.get("log.dirs");
    if (Files.notExists(Path.of(folder, "meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setClusterId("cmVmaW5lcnktZmF1bHRzLQ")
          .setNodeId(Integer.parseInt(settings.get("node.id")))
          .setControllerListenerName("CONTROLLER")
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setDirectories(List.of(folder))
          .setMetadataLogDirectory(folder)
          .run();
    }
    KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
    return server;
  }
}
