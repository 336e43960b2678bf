package io.refinery.local.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.local.ServerProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A single-node Kafka broker on loopback, which keeps its data in one folder. */
public final class LocalBroker implements AutoCloseable {
  private final KafkaRaftServer server;
  private final int port;

  private LocalBroker(KafkaRaftServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /** Runs a broker as a child process. The arguments are its folder and its port. */
  public static void main(String[] arguments) {
    ServerProcess.run(() -> start(Path.of(arguments[0]), Integer.parseInt(arguments[1])));
  }

  /** Returns once the broker serves clients. Port 0 stands for any free port. */
  public static LocalBroker start(Path dataDir, int port) {
    return start(dataDir, port, settings -> {});
  }

  /** The same, with changes to its settings. */
  public static LocalBroker start(Path dataDir, int port, Consumer<Map<String, String>> change) {
    String folder = dataDir.toString();
    if (!Files.exists(dataDir.resolve("meta.properties"))) {
      format(folder);
    }
    int clientPort = port == 0 ? freePort() : port;
    Map<String, String> settings = BrokerSettings.of(folder, clientPort, freePort());
    change.accept(settings);
    KafkaConfig config = new KafkaConfig(settings, false);
    KafkaRaftServer server = new KafkaRaftServer(config, Time.SYSTEM);
    LocalBroker broker = new LocalBroker(server, clientPort);
    try {
      server.startup();
    } catch (RuntimeException e) {
      broker.close();
      throw e;
    }
    return broker;
  }

  public String bootstrap() {
    return BrokerSettings.address(port);
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static void format(String folder) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(BrokerSettings.NODE)
          .setControllerListenerName(BrokerSettings.CONTROLLER)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setDirectories(List.of(folder))
          .setMetadataLogDirectory(folder)
          .run();
    } catch (Exception e) {
      throw new IllegalStateException("cannot prepare " + folder + " for the broker", e);
    }
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
