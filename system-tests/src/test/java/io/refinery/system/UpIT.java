package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpIT {
  @TempDir Path folder;
  private Installation refinery;

  @BeforeEach
  void install() throws IOException {
    refinery = Built.in(Files.createDirectory(folder.resolve("sales, 2026")));
  }

  @Test
  void saysOnceThatItIsReadyHoldsItsFolderAndStopsCleanly() {
    Running up = refinery.up();
    List<ProcessHandle> children = up.process().children().toList();
    try (up) {
      assertThat(refinery.ask("status", "--json")).isEqualToIgnoringWhitespace("[]");
      assertThat(onlyLine(Built.in(refinery.folder()).serve("up"), 1))
          .contains(".refinery is in use", "--data", "port " + refinery.port());
    }
    assertThat(up.status()).isZero();
    assertThat((up.out() + up.err()).lines().filter(line -> line.contains("ready")))
        .singleElement()
        .asString()
        .contains(refinery.url(), refinery.bootstrap(), ":" + refinery.registryPort());
    assertThat(children).hasSize(3).noneMatch(ProcessHandle::isAlive);
    assertThat(refinery.folder().resolve(".refinery/broker/.kafka_cleanshutdown")).exists();
  }

  @Test
  void startsNothingAgainWhenASignalReachesItsChildrenToo() throws Exception {
    Running up = refinery.up();
    Path pids = refinery.folder().resolve(".refinery/pids");
    String service = Files.readString(pids.resolve("service.pid")).strip();
    // The service is the first to be stopped, so holding it still keeps the others waiting.
    signal("STOP", service);
    try {
      up.process().destroy();
      await().until(() -> up.err().contains("Stopping the servers."));
      up.process().children().forEach(ProcessHandle::destroy);
      await()
          .during(Duration.ofSeconds(1))
          .atMost(Duration.ofMinutes(1))
          .until(() -> up.process().children().count() <= 1);
    } finally {
      signal("CONT", service);
    }
    assertThat(up.status()).isZero();
    assertThat(up.err()).doesNotContain("again", "is back");
  }

  private static void signal(String name, String pid) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor();
  }

  @Test
  void childrenLetGoOfTheirPortsWhenItIsKilled() {
    refinery.up().kill();
    for (int port : List.of(refinery.port(), refinery.kafkaPort(), refinery.registryPort())) {
      await().ignoreExceptions().untilAsserted(() -> listenOn(port).close());
    }
  }

  @Test
  void namesAPortInUseAndItsFlag() throws IOException {
    try (ServerSocket taken = listenOn(refinery.kafkaPort())) {
      assertThat(onlyLine(refinery.serve("up"), 1))
          .isEqualTo("port %d is in use: choose another with --kafka-port", taken.getLocalPort());
    }
  }

  @Test
  void saysWhichExistingServerDoesNotAnswer() {
    assertThat(onlyLine(refinery.serve("up", "--bootstrap=" + refinery.bootstrap()), 1))
        .startsWith("no broker answers at " + refinery.bootstrap());
    String registry = "127.0.0.1:" + refinery.registryPort();
    assertThat(onlyLine(refinery.serve("up", "--registry=http://me:secret@" + registry), 1))
        .startsWith("the schema registry at http://" + registry + " cannot be reached");
  }

  @Test
  void refusesAnAddressThatIsNotOne() {
    assertThat(onlyLine(refinery.serve("up", "--bootstrap=kafka"), 2)).contains("HOST:PORT");
    assertThat(onlyLine(refinery.serve("up", "--registry=localhost:1"), 2)).contains("a URL");
  }

  @Test
  void endsWithTheCauseWhenAServerCannotStart() throws IOException {
    Path data = Files.createDirectories(refinery.folder().resolve(".refinery/broker"));
    Files.writeString(data.resolve("meta.properties"), "version=1\nnode.id=7\ncluster.id=other\n");
    Running up = refinery.serve("up");
    assertThat(up.status()).isEqualTo(1);
    assertThat(up.err()).contains("the broker cannot start", "node id 7", "broker.log");
    assertThat(up.out() + up.err()).doesNotContain("ready", "\tat ");
  }

  private static ServerSocket listenOn(int port) throws IOException {
    return new ServerSocket(port, 5, InetAddress.getLoopbackAddress());
  }

  private static String onlyLine(Running command, int status) {
    assertThat(command.status()).isEqualTo(status);
    assertThat(command.out()).isEmpty();
    assertThat(command.err()).hasLineCount(1).doesNotContain("ready");
    return command.err().strip();
  }
}
