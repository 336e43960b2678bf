import io.refinery.local.ServerProcess;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A broker or controller of Apache Kafka, from a file of settings. */
final class Node {
  private Node() {}

  public static void main(String[] arguments) {
    ServerProcess.run(() -> start(Path.of(arguments[0]))::shutdown);
  }

  static KafkaRaftServer start(Path file) throws Exception {
    Properties settings = read(file);
    String folder = settings.getProperty("log.dirs");
    if (Files.notExists(Path.of(folder, "meta.properties"))) {
      new Formatter()
          .setPrintStream(System.err)
          .setClusterId("cmVmaW5lcnktZmF1bHRzLQ")
          .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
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

  private static Properties read(Path file) throws IOException {
    try (Reader text = Files.newBufferedReader(file)) {
      Properties settings = new Properties();
      settings.load(text);
      return settings;
    }
  }
}
