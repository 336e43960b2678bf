package io.refinery.system.harness;

import static java.util.stream.Collectors.joining;

import io.refinery.local.registry.LocalRegistry;
import io.refinery.testing.FreePorts;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;

/**
 * Brokers, instances, a profile service and a Connect worker, each a process to kill. Kafka's
 * controller and the schema registry run in the test's own JVM.
 */
public final class Deployment extends Servers {
  /** Of sessions and transactions, in a deployment {@link #forFaults for faults}. */
  public static final Duration TIMEOUT = Duration.ofMillis(Long.getLong("timeout", 3_000));

  /**
   * Several brokers on one machine need few threads each. Their changelogs are compacted during a
   * run, as they would be in a longer life.
   */
  private static final List<String> UNDER_FAULTS =
      List.of(
          "num.network.threads=1",
          "num.io.threads=2",
          "group.coordinator.threads=1",
          "log.roll.ms=60000");

  public final List<Server> brokers = new ArrayList<>();
  public final List<Server> instances = new ArrayList<>();

  /** These two run only once a test has started them. */
  public final Server profiles;

  public final Server worker;
  final List<String> variables;
  private final Path folder;
  private final String bootstrap;
  private final int controllerPort;
  private final int registryPort;
  private final Duration brokerSession;
  private KafkaRaftServer controller;
  private LocalRegistry registry;

  /**
   * @param options the services' JVM options
   * @param variables every server's environment variables, each as {@code NAME=value}
   */
  public Deployment(
      Path folder,
      int brokerCount,
      int instanceCount,
      Duration brokerSession,
      List<String> options,
      String... variables) {
    this.folder = folder;
    this.brokerSession = brokerSession;
    this.variables = List.of(variables);
    int[] ports = FreePorts.take(4 + brokerCount + instanceCount);
    controllerPort = ports[0];
    registryPort = ports[1];
    bootstrap =
        IntStream.range(0, brokerCount)
            .mapToObj(n -> "127.0.0.1:" + ports[4 + n])
            .collect(joining(","));
    for (int n = 1; n <= brokerCount; n++) {
      List<String> settings = node(n, "broker", "PLAINTEXT", ports[3 + n], brokerCount);
      brokers.add(new Server(this, "broker", n, 0, local(KafkaNode.class.getName(), settings)));
    }
    String plugin = Built.ROOT.resolve("sinks/target/refinery-sinks-plugin").toString();
    List<String> connect = List.of(bootstrap, String.valueOf(ports[2]), plugin);
    worker =
        new Server(
            this, "worker", 1, ports[2], local("io.refinery.local.connect.LocalConnect", connect));
    profiles = service("profile-service", "profiles", 1, ports[3], options);
    List<String> linked = new ArrayList<>(options);
    linked.add("-Drefinery.connect.url=" + worker.url);
    linked.add("-Drefinery.profiles.url=" + profiles.url);
    for (int n = 1; n <= instanceCount; n++) {
      instances.add(service("refinery-service", "instance", n, ports[3 + brokerCount + n], linked));
    }
  }

  /** Three brokers and two instances, which soon notice that another has died. */
  public static Deployment forFaults(Path folder, String... variables) {
    List<String> options =
        List.of(
            "-Xmn96m",
            "-Xmx640m",
            "-Drefinery.kafka.session.timeout.ms=" + TIMEOUT.toMillis(),
            "-Drefinery.kafka.transaction.timeout.ms=" + TIMEOUT.toMillis(),
            "-Drefinery.kafka.heartbeat.interval.ms=500",
            // A replicated transaction costs many requests, and all brokers share these processors.
            "-Drefinery.kafka.commit.interval.ms=500",
            // An instance that comes back takes its share at once, so that tasks keep moving.
            "-Drefinery.kafka.acceptable.recovery.lag=1000000000");
    return new Deployment(folder, 3, 2, TIMEOUT, options, variables);
  }

  /** Starts Kafka, the registry and then the instances, which it does not wait for. */
  public void start() throws Exception {
    report("the logs are in " + folder + ", and stay there if the test fails");
    // Java shares the classes of a process only if they all come from jars.
    String node = KafkaNode.class.getName().replace('.', '/') + ".class";
    String jar = folder.resolve("node.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", "target/test-classes", node);
    brokers.forEach(Server::start);
    controller =
        KafkaNode.start(node(99, "controller", "CONTROLLER", controllerPort, brokers.size()));
    startRegistry();
    try (Admin admin = kafka().admin()) {
      await("the brokers", () -> admin.describeCluster().nodes().get().size() == brokers.size());
    }
    instances.forEach(Server::start);
  }

  public void startRegistry() throws IOException {
    registry = LocalRegistry.start(folder.resolve("registry"), registryPort);
  }

  public void stopRegistry() {
    if (registry != null) {
      registry.close();
      registry = null;
    }
  }

  public void awaitInstances() {
    await("all instances", () -> instances.stream().allMatch(Server::isReady));
  }

  /** Every topic, with Kafka's own. */
  public static Collection<TopicDescription> topics(Admin admin) throws Exception {
    var names = admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get();
    return admin.describeTopics(names).allTopicNames().get().values();
  }

  /** Pays for itself if the servers will be started many times. */
  void shareClasses() {
    all().forEach(Server::shareClasses);
  }

  /** Prints each instance's flows, and saves each server's threads beside its log. */
  void describe() throws IOException {
    for (Server server : all().filter(Server::isStarted).toList()) {
      try {
        server.signal("CONT");
        Files.writeString(
            folder.resolve(server.name + ".threads"), jcmd(server.pid(), "Thread.print"));
      } catch (RuntimeException silent) {
        report(server.name + " shows no threads: " + silent.getMessage());
      }
    }
    for (Server instance : instances) {
      report(instance.name + ": " + Http.get(instance.url + "/api/flows").body());
    }
    report("each server's log and threads are in " + folder);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public String bootstrap() {
    return bootstrap;
  }

  @Override
  public String registryUrl() {
    return "http://127.0.0.1:" + registryPort;
  }

  @Override
  public List<String> instanceUrls() {
    return instances.stream().map(instance -> instance.url).toList();
  }

  @Override
  protected void requireAlive() {
    all().forEach(Server::requireAlive);
  }

  @Override
  protected void stop() {
    all().forEach(Server::kill);
    stopRegistry();
    if (controller != null) {
      controller.shutdown();
    }
  }

  private Stream<Server> all() {
    return Stream.of(instances, List.of(profiles, worker), brokers).flatMap(List::stream);
  }

  private Server service(String module, String kind, int number, int port, List<String> options) {
    List<String> arguments = new ArrayList<>(options);
    Collections.addAll(
        arguments,
        "-Dquarkus.http.port=" + port,
        "-Drefinery.data=" + kind + "-" + number,
        "-Drefinery.exit-with-parent=true",
        "-Drefinery.registry.url=" + registryUrl(),
        "-Drefinery.kafka.bootstrap.servers=" + bootstrap,
        "-jar",
        Built.ROOT.resolve(module + "/target/quarkus-app/quarkus-run.jar").toString());
    return new Server(this, kind, number, port, arguments);
  }

  private static List<String> local(String main, List<String> arguments) {
    Path servers = Built.ROOT.resolve("local-servers/target/local-servers.jar");
    String classes = "node.jar" + File.pathSeparator + servers;
    return Stream.concat(Stream.of("-Xmn64m", "-Xmx768m", "-cp", classes, main), arguments.stream())
        .toList();
  }

  /** Topics keep Kafka's default of one replica, which Refinery must not rely on. */
  private List<String> node(int id, String role, String listener, int port, int brokerCount) {
    List<String> settings = new ArrayList<>(brokerCount > 1 ? UNDER_FAULTS : List.of());
    Collections.addAll(
        settings,
        "node.id=" + id,
        "process.roles=" + role,
        "listeners=" + listener + "://127.0.0.1:" + port,
        "log.dirs=" + folder.resolve(role + "-" + id),
        "controller.listener.names=CONTROLLER",
        "controller.quorum.voters=99@127.0.0.1:" + controllerPort,
        "listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT",
        "broker.session.timeout.ms=" + brokerSession.toMillis(),
        "broker.heartbeat.interval.ms=500",
        "auto.create.topics.enable=false",
        "offsets.topic.num.partitions=3",
        "offsets.topic.replication.factor=" + brokerCount,
        "transaction.state.log.num.partitions=3",
        "transaction.state.log.replication.factor=" + brokerCount,
        "transaction.state.log.min.isr=" + (brokerCount + 1) / 2,
        "transaction.abort.timed.out.transaction.cleanup.interval.ms=500",
        "group.min.session.timeout.ms=1000",
        "group.initial.rebalance.delay.ms=0",
        "replica.fetch.backoff.ms=200",
        "leader.imbalance.check.interval.seconds=10",
        "log.cleaner.dedupe.buffer.size=" + (16 << 20),
        "log.index.size.max.bytes=" + (1 << 20));
    return settings;
  }
}
