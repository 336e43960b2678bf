package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real launcher in a checkout whose build and Java only say that they were called. */
class LauncherIT {
  private static final String BUILD =
      """
      echo built >> builds
      mkdir -p cli/target/lib local-servers/target/lib refinery-service/target/quarkus-app
      mkdir -p sinks/target/refinery-sinks-plugin profile-service/target/quarkus-app
      touch sinks/target/refinery-sinks.jar
      cp builds cli/target/refinery.jar
      cp builds local-servers/target/local-servers.jar
      """;

  @TempDir Path folder;
  private Path checkout;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = Files.createDirectory(folder.resolve("my checkout")).toRealPath();
    script(checkout.resolve("refinery"), Files.readString(Built.ROOT.resolve("refinery")));
    script(checkout.resolve("mvnw"), BUILD);
    script(Files.createDirectory(folder.resolve("bin")).resolve("java"), "printf '%s\\n' \"$@\"");
    Files.createSymbolicLink(folder.resolve("linked"), Path.of("my checkout/refinery"));
    Files.createDirectories(checkout.resolve("local-servers/src/main"));
  }

  @Test
  void buildsOnceForCommandsThatStartTogetherAndPassesArgumentsOn() {
    List<Running> commands = List.of(launch("run", "a b.yaml"), launch("run", "a b.yaml"));
    assertThat(commands).allSatisfy(run -> assertThat(run.result()).endsWith("\nrun\na b.yaml\n"));
    assertThat(checkout.resolve("builds")).content().hasLineCount(1);
  }

  @Test
  void onlyARunThatWritesTopicsGetsTheServicesJars() {
    assertThat(launch("run", "a.yaml").result()).doesNotContain("quarkus-app");
    assertThat(launch("run", "a.yaml", "--bootstrap=b:1").result())
        .contains("quarkus-app/lib/main/*")
        .doesNotContain("-Xmx")
        .endsWith("\nio.refinery.cli.Refinery\nrun\na.yaml\n--bootstrap=b:1\n");
  }

  @Test
  void doctorHasTheServiceBuiltAndCopiesNothing() {
    assertThat(launch("doctor").result()).endsWith("\ndoctor\n");
    assertThat(checkout.resolve("target/servers.built")).exists();
    assertThat(checkout.resolve("target/running")).doesNotExist();
  }

  @Test
  void theServersCopyHasTheSinksPlugin() {
    launch("up").result();
    assertThat(checkout.resolve("target/running").toFile().listFiles())
        .singleElement()
        .satisfies(
            copy ->
                assertThat(copy.toPath().resolve("sinks/target/refinery-sinks-plugin")).exists());
  }

  @Test
  void rebuildsOnlyForCommandsThatNeedTheChangedModule() throws IOException {
    launch("up").result();
    Path source = Files.createFile(checkout.resolve("local-servers/src/main/New.java"));
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    launch("status").result();
    assertThat(checkout.resolve("builds")).content().hasLineCount(1);
    launch("up").result();
    assertThat(checkout.resolve("builds")).content().hasLineCount(2);
  }

  @Test
  void serversRunFromACopyThatARebuildLeavesAlone() throws IOException {
    List<String> arguments = launch("up").result().lines().toList();
    Path jar = Path.of(arguments.get(arguments.indexOf("-jar") + 1));
    Files.delete(checkout.resolve("target/client.built"));
    launch("status").result();
    assertThat(checkout.resolve("cli/target/refinery.jar")).content().hasLineCount(2);
    assertThat(jar).content().hasLineCount(1);

    launch("up").result();
    assertThat(jar).as("the copy of an up that has ended").doesNotExist();
  }

  @Test
  void triesAgainAfterABuildThatFailed() throws IOException {
    script(checkout.resolve("mvnw"), "exit 3");
    assertThat(launch("status").status()).isEqualTo(1);
    script(checkout.resolve("mvnw"), BUILD);
    assertThat(launch("status").result()).endsWith("status\n");
  }

  @Test
  void aReleaseBuildsAndCopiesNothing() throws IOException {
    Files.delete(checkout.resolve("mvnw"));
    assertThat(launch("up").result()).contains("-Drefinery.home=" + checkout + "\n");
    assertThat(checkout.resolve("target")).doesNotExist();
  }

  private Running launch(String... arguments) {
    List<String> command = new ArrayList<>(List.of("env", "JAVA_HOME=" + folder, "./linked"));
    command.addAll(List.of(arguments));
    return Running.start(folder, command);
  }

  private static void script(Path file, String text) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + text + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
