package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.TrickPeer.Trick;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/**
 * What idle applications and their broker take, with and without one consumer that fetches for all.
 */
record IdleCost(Service service, Broker broker, Path folder) {
  private static final int APPLICATIONS = 30;
  private static final Duration SETTLING = Duration.ofSeconds(40);
  private static final Duration MEASURED = Duration.ofSeconds(20);

  String measure(Workload unused) throws Exception {
    return String.format(
        Locale.ROOT,
        "%d idle pass-throughs and their broker take %.3f cores with plain consumers, and %.3f with the idle watch.",
        APPLICATIONS,
        cores(Trick.NONE, unused),
        cores(Trick.CONSUMER, unused));
  }

  private double cores(Trick last, Workload unused) throws Exception {
    String name = "idle-" + last;
    broker.create(name + ".in", Map.of());
    Jvm server = service.process("broker");
    try (Peer peer = Peer.withTricks(last, APPLICATIONS, broker, folder)) {
      peer.start(new Contender.Round(name, name + ".in", unused));
      Jvm own = peer.processes().get(0);
      Thread.sleep(SETTLING.toMillis());
      double before = own.cpuSeconds() + server.cpuSeconds();
      Thread.sleep(MEASURED.toMillis());
      return (own.cpuSeconds() + server.cpuSeconds() - before) / MEASURED.toSeconds();
    }
  }
}
