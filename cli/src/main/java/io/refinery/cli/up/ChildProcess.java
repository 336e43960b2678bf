package io.refinery.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.runner.Plugins;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A Java process that {@code up} keeps running.
 *
 * @param name what messages, its log and its pid file call it
 * @param arguments all that follows {@code java}
 * @param environment settings that may hold a secret, which a command line would show to everyone
 * @param yields whether the others come first when processors are scarce
 */
record ChildProcess(
    String name,
    List<String> arguments,
    Map<String, String> environment,
    Probe probe,
    boolean yields) {
  /**
   * With less inlining the compiler is done sooner, and leaves a small machine's cores to flows.
   */
  private static final String BUSY = "-Xms256m -XX:FreqInlineSize=120 -XX:InlineSmallCode=1000";

  private static final String SMALL = "-Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1";

  ChildProcess(String name, List<String> arguments, Map<String, String> environment, Probe probe) {
    this(name, arguments, environment, probe, false);
  }

  /** Children run in the data folder: Kafka would split an absolute path at its commas. */
  static ChildProcess broker(int port) {
    String tuning = BUSY + " -Xmx1g -XX:+UseParallelGC";
    return new ChildProcess(
        "broker",
        localMain(tuning, "broker.LocalBroker", List.of("broker", String.valueOf(port))),
        Map.of(),
        Probe.kafka(UpOptions.HOST, port));
  }

  static ChildProcess registry(UpOptions options) {
    String port = String.valueOf(options.registryPort);
    return new ChildProcess(
        "registry",
        localMain(SMALL, "registry.LocalRegistry", List.of("registry", port)),
        Map.of(),
        Probe.http(URI.create(options.registryUrl() + "/subjects")));
  }

  /** Its temporary files go to a folder that it empties when it starts. */
  static ChildProcess connect(UpOptions options, int port) {
    String tuning = "-Xms128m -XX:+UseSerialGC -Djava.io.tmpdir=connect";
    String plugin = Home.file("sinks/target/refinery-sinks-plugin").toString();
    return new ChildProcess(
        "connect",
        localMain(
            tuning,
            "connect.LocalConnect",
            List.of(options.brokers(), String.valueOf(port), plugin)),
        Map.of(),
        Probe.http(URI.create("http://" + UpOptions.HOST + ":" + port + "/connectors")));
  }

  /** The profile service's address is empty where there is none. */
  static ChildProcess service(UpOptions options, String connectUrl, String profilesUrl) {
    List<String> arguments = words(BUSY + " -XX:+UseParallelGC -Drefinery.workspace=workspace");
    arguments.addAll(serviceOptions());
    arguments.addAll(quarkus("refinery-service", options.port, "service", options));
    return new ChildProcess(
        "service",
        arguments,
        AccessVariables.addedTo(
            Map.of(
                Plugins.VARIABLE,
                Plugins.folder().toString(),
                "REFINERY_REGISTRY_URL",
                options.registryUrl(),
                "REFINERY_CONNECT_URL",
                connectUrl,
                "REFINERY_PROFILES_URL",
                profilesUrl)),
        Probe.http(URI.create(options.serviceUrl() + "/q/health/ready")));
  }

  static List<String> serviceOptions() {
    return words(System.getenv().getOrDefault("REFINERY_SERVICE_JAVA_OPTS", ""));
  }

  /** It yields, as a profile can catch up later and flows have readers waiting. */
  static ChildProcess profiles(UpOptions options, int port) {
    List<String> arguments = words(BUSY + " -Xmn128m -Xmx1536m -XX:+UseSerialGC");
    arguments.addAll(words(System.getenv().getOrDefault("REFINERY_PROFILES_JAVA_OPTS", "")));
    arguments.addAll(quarkus("profile-service", port, "profiles", options));
    return new ChildProcess(
        "profiler",
        arguments,
        AccessVariables.addedTo(Map.of("REFINERY_REGISTRY_URL", options.registryUrl())),
        Probe.http(URI.create("http://" + UpOptions.HOST + ":" + port + "/q/health/ready")),
        true);
  }

  private static List<String> quarkus(String module, int port, String folder, UpOptions options) {
    return List.of(
        "-Dquarkus.http.host=" + UpOptions.HOST,
        "-Dquarkus.http.port=" + port,
        "-Drefinery.kafka.bootstrap.servers=" + options.brokers(),
        "-Drefinery.data=" + stateFolder(folder, options),
        "-Drefinery.exit-with-parent=true",
        "-jar",
        Home.file(module + "/target/quarkus-app/quarkus-run.jar").toString());
  }

  /** A program of the local servers' jar that listens on no port. */
  static ChildProcess program(String name, String mainClass, List<String> arguments) {
    return new ChildProcess(name, localMain(SMALL, mainClass, arguments), Map.of(), () -> {});
  }

  /** State built from one cluster's topics must not be taken for another's. */
  private static String stateFolder(String name, UpOptions options) {
    return options.bootstrap == null
        ? name
        : name + "-" + UUID.nameUUIDFromBytes(options.bootstrap.getBytes(UTF_8));
  }

  private static List<String> localMain(String tuning, String mainClass, List<String> arguments) {
    List<String> all = words(tuning);
    Path jar = Home.file("local-servers/target/local-servers.jar");
    Collections.addAll(all, "-cp", jar.toString(), "io.refinery.local." + mainClass);
    all.addAll(arguments);
    return all;
  }

  private static List<String> words(String text) {
    return new ArrayList<>(Arrays.stream(text.split("\\s+")).filter(w -> !w.isEmpty()).toList());
  }
}
