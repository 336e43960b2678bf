package io.refinery.system;

import static io.refinery.system.harness.Servers.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import io.refinery.testing.Installation;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked elsewhere and run on a Java that has no compiler or tools. */
@Tag("long")
class ReleaseIT {
  private static final String RUNTIME =
      "java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.localedata,jdk.management,"
          + "jdk.naming.dns,jdk.net,jdk.security.auth,jdk.unsupported,jdk.zipfs";

  @TempDir Path folder;

  @Test
  void theArchiveRunsAFileWithinASecondAndTheDemoWithinTwenty() throws IOException {
    Optional<Path> archive = find(Built.ROOT.resolve("release"), "target/refinery-.*\\.tar\\.gz");
    Needs.that(archive.isPresent(), "the release archive (-Prelease)");
    report("the archive takes " + Files.size(archive.get()) / 1_000_000 + " MB");
    assertThat(Files.size(archive.get())).isLessThan(250_000_000);
    Path home = Files.createDirectory(folder.resolve("some place"));
    run("tar", "-xzf", archive.get().toString(), "--strip-components=1", "-C", home.toString());
    run(
        Path.of(Running.java()).resolveSibling("jlink").toString(),
        "--add-modules",
        RUNTIME,
        "--output",
        "jre");
    run(folder + "/jre/bin/java", "-Xshare:dump");
    Path cache = Files.createDirectory(folder.resolve("cache"));
    Installation refinery =
        Installation.onFreePorts(List.of(home + "/refinery"), folder)
            .with("JAVA_HOME=" + folder + "/jre", "XDG_CACHE_HOME=" + cache);

    double first = secondsToRunTheExample(refinery, home);
    await()
        .atMost(Servers.PATIENCE)
        .ignoreExceptions()
        .until(() -> find(cache, ".*\\.jsa").isPresent());
    double later =
        DoubleStream.generate(() -> secondsToRunTheExample(refinery, home))
            .limit(5)
            .sorted()
            .toArray()[2];
    report("run takes %.2f s, and %.2f s the first time".formatted(later, first));

    long began = System.nanoTime();
    try (Up demo = new Up(refinery, "demo")) {
      demo.await(
          "refined records",
          () -> demo.get("flows").findValues("out").stream().anyMatch(out -> out.asLong() > 0));
      double seconds = (System.nanoTime() - began) / 1e9;
      report("demo is refining after %.1f s".formatted(seconds));
      assertThat(later).isLessThan(1);
      assertThat(seconds).isLessThan(20);
    }
  }

  private static double secondsToRunTheExample(Installation refinery, Path home) {
    long began = System.nanoTime();
    Running run =
        refinery.local(
            "run",
            home + "/examples/file/clean-orders.yaml",
            "--output=out.csv",
            "--dataset=products=" + home + "/examples/products.csv");
    run.process().onExit().join();
    double seconds = (System.nanoTime() - began) / 1e9;
    assertThat(run.err()).contains("8 in, 4 out, 2 filtered, 2 rejected");
    return seconds;
  }

  private void run(String... command) {
    Running.start(folder, List.of(command)).result();
  }

  private static Optional<Path> find(Path under, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(under, 2)) {
      return files.filter(file -> under.relativize(file).toString().matches(pattern)).findAny();
    }
  }
}
