package io.refinery.cli.up;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code up} and {@code demo} share. */
public final class UpOptions {
  static final String HOST = "127.0.0.1";

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where topics, schemas and logs are kept. Default: ${DEFAULT-VALUE}.")
  Path data = Path.of(".refinery");

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The service's port. Default: ${DEFAULT-VALUE}.")
  int port = 8080;

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "The local broker's port. Default: ${DEFAULT-VALUE}.")
  int kafkaPort = 9092;

  @Option(
      names = "--registry-port",
      paramLabel = "PORT",
      description = "The local registry's port. Default: ${DEFAULT-VALUE}.")
  int registryPort = 8081;

  @Option(
      names = "--bootstrap",
      paramLabel = "HOST:PORT",
      description = "Existing Kafka brokers, separated by commas, to use in place of a local one.")
  @Nullable String bootstrap;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "An existing schema registry to use in place of a local one.")
  @Nullable String registry;

  @Option(
      names = "--connect-port",
      paramLabel = "PORT",
      description = "The local Kafka Connect worker's port. Default: any that is free.")
  int connectPort;

  @Option(
      names = "--connect",
      paramLabel = "URL",
      description = "An existing Kafka Connect cluster to use in place of a local worker.")
  @Nullable String connect;

  @Option(names = "--no-profiles", description = "Leaves out the profile service.")
  boolean withoutProfiles;

  public String serviceUrl() {
    return "http://" + HOST + ":" + port;
  }

  public String brokers() {
    return bootstrap != null ? bootstrap : HOST + ":" + kafkaPort;
  }

  String registryUrl() {
    return registry != null
        ? registry.replaceFirst("/+$", "")
        : "http://" + HOST + ":" + registryPort;
  }

  /** The ports to listen on, by the flag that sets each. */
  Map<String, Integer> ports() {
    Map<String, Integer> ports = new LinkedHashMap<>();
    ports.put("--port", port);
    if (bootstrap == null) {
      ports.put("--kafka-port", kafkaPort);
    }
    if (registry == null) {
      ports.put("--registry-port", registryPort);
    }
    if (connect == null && connectPort != 0) {
      ports.put("--connect-port", connectPort);
    }
    return ports;
  }
}
