package io.refinery.system;

import static io.refinery.system.harness.Servers.report;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import io.refinery.testing.Installation;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release archives, unpacked elsewhere and run on a Java that has no compiler or tools. */
@Tag("long")
class ReleaseIT {
  private static final String RUNTIME =
      "java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.localedata,jdk.management,"
          + "jdk.naming.dns,jdk.net,jdk.security.auth,jdk.unsupported,jdk.zipfs";
  private static final String PLATFORM =
      System.getProperty("os.name").startsWith("Mac")
          ? "macos"
          : "linux-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  private static final Pattern COMMAND = Pattern.compile("(?m)^\\./refinery ([^#\n]+)");
  private static final long MOST_BYTES = 250_000_000;

  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void install() throws IOException {
    home = unpack(PLATFORM);
    run(
        Path.of(Running.java()).resolveSibling("jlink").toString(),
        "--add-modules",
        RUNTIME,
        "--output",
        "jre");
    run(folder + "/jre/bin/java", "-Xshare:dump");
  }

  @ParameterizedTest
  @CsvSource({
    "linux-x86_64, librocksdbjni-linux64.so librocksdbjni-linux64-musl.so",
    "linux-aarch64, librocksdbjni-linux-aarch64.so librocksdbjni-linux-aarch64-musl.so",
    "macos, librocksdbjni-osx-arm64.jnilib librocksdbjni-osx-x86_64.jnilib"
  })
  void anArchiveIsSmallAndHasEachJarOnceWithItsOwnNativeCode(String platform, String rocksDb)
      throws IOException {
    long size = Files.size(archive(platform));
    report("the archive for " + platform + " takes " + size / 1_000_000 + " MB");
    assertThat(size).isLessThan(MOST_BYTES);
    List<Path> jars = librariesIn(unpack(platform));

    Map<Set<Long>, Set<Object>> filesByContent =
        jars.stream()
            .collect(groupingBy(ReleaseIT::checksumsIn, mapping(ReleaseIT::inodeOf, toSet())));
    assertThat(filesByContent.values()).hasSizeLessThan(jars.size()).allMatch(f -> f.size() == 1);
    assertThat(nativeCodeIn(jars, "rocksdbjni")).containsExactlyInAnyOrder(rocksDb.split(" ", -1));
    for (String codec : List.of("zstd-jni", "snappy-java", "lz4-java")) {
      assertThat(nativeCodeIn(jars, codec))
          .isNotEmpty()
          .allMatch(name -> name.endsWith(platform.equals("macos") ? ".dylib" : ".so"));
    }
  }

  @Test
  void theNoticesNameEveryLibraryAndTheChartIsThere() throws IOException {
    String notices = Files.readString(home.resolve("THIRD-PARTY.md"));
    Set<String> named =
        Pattern.compile("\\(([\\w.-]+):([\\w.-]+):([\\w.-]+) - ")
            .matcher(notices)
            .results()
            .flatMap(
                library ->
                    Stream.of("", library.group(1) + ".")
                        .map(group -> group + library.group(2) + "-" + library.group(3)))
            .collect(toSet());

    assertThat(librariesIn(home))
        .map(jar -> jar.getFileName().toString())
        .filteredOn(jar -> !jar.contains("refinery-"))
        .isNotEmpty()
        .allMatch(jar -> named.stream().anyMatch(jar::startsWith));
    assertThat(notices).contains("## react - ").doesNotContain("Unknown license");
    assertThat(home.resolve("helm/Chart.yaml")).exists();
  }

  @Test
  void theReadmesCommandsRunInTheUnpackedFolder() throws IOException {
    Installation refinery = installation(home, "cache");
    List<String> commands =
        COMMAND
            .matcher(Files.readString(home.resolve("README.md")))
            .results()
            .map(line -> line.group(1).strip())
            .toList();
    assertThat(commands).contains("demo").anyMatch(command -> command.startsWith("run "));

    for (String command : commands) {
      if (command.equals("demo")) {
        assertTheDemoRefines(refinery);
      } else {
        Running running = refinery.local(command.split(" +", -1));
        assertThat(running.result() + running.err()).as(command).isNotBlank();
      }
    }
  }

  @Test
  void aFileRunsWithinASecondOnceItsClassesAreShared() {
    Installation refinery = installation(folder, "timed");
    double first = secondsToRunTheExample(refinery);
    await()
        .atMost(Servers.PATIENCE)
        .ignoreExceptions()
        .until(() -> !find(folder.resolve("timed"), "refinery/[^/]*\\.jsa").isEmpty());
    double later =
        DoubleStream.generate(() -> secondsToRunTheExample(refinery))
            .limit(5)
            .sorted()
            .toArray()[2];
    report("run takes %.2f s, and %.2f s the first time".formatted(later, first));

    assertThat(later).isLessThan(seconds(1));
  }

  @Test
  void anotherPlatformsArchiveSaysWhichToTake() throws IOException {
    Path other = unpack(PLATFORM.equals("macos") ? "linux-x86_64" : "macos");
    Running up = Running.start(folder, List.of(other + "/refinery", "up"));

    assertThat(up.status()).isOne();
    assertThat(up.err()).contains("take the one for " + PLATFORM);
  }

  private static void assertTheDemoRefines(Installation refinery) {
    long began = System.nanoTime();
    try (Up demo = new Up(refinery, "demo")) {
      demo.await(
          "refined records",
          () -> demo.get("flows").findValues("out").stream().anyMatch(out -> out.asLong() > 0));
      double seconds = (System.nanoTime() - began) / 1e9;
      report("demo is refining after %.1f s".formatted(seconds));
      assertThat(Http.get(refinery.url()).body().asText()).contains("<script");

      // The Connect worker and the profile service have jars of their own.
      demo.publish(
          "copy",
          "{name: copy, source: {topic: demo.orders}, targets: [{file: copy.jsonl, roll: 1s}]}");
      File files = refinery.folder().resolve(".refinery/workspace/copy.jsonl").toFile();
      demo.await(
          "a sink's file",
          () -> files.exists() && files.list((in, name) -> name.endsWith(".jsonl")).length > 0);
      demo.await("a live profile", () -> demo.profiledRows("demo.orders") > 0);
      assertThat(seconds).isLessThan(seconds(20));
    }
  }

  /** A bound on time, which a busy machine can stretch. */
  private static double seconds(int onAnIdleMachine) {
    return onAnIdleMachine * Integer.getInteger("slowness", 1);
  }

  private static Installation installation(Path where, String cache) {
    return Installation.onFreePorts(List.of(home + "/refinery"), where)
        .with("JAVA_HOME=" + folder + "/jre", "XDG_CACHE_HOME=" + folder.resolve(cache));
  }

  private static double secondsToRunTheExample(Installation refinery) {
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

  private static Path archive(String platform) throws IOException {
    List<Path> found =
        find(Built.ROOT.resolve("release"), "target/refinery-.*-" + platform + "\\.tar\\.gz");
    Needs.that(!found.isEmpty(), "the release archives (-Prelease)");
    return found.get(0);
  }

  private static Path unpack(String platform) throws IOException {
    Path place = folder.resolve("some place for " + platform);
    if (!Files.exists(place)) {
      String archive = archive(platform).toString();
      run("tar", "-xzf", archive, "--strip-components=1", "-C", "" + Files.createDirectory(place));
    }
    return place;
  }

  private static List<Path> librariesIn(Path place) throws IOException {
    return find(place, ".*/(lib|refinery-sinks)/.*\\.jar");
  }

  private static List<String> nativeCodeIn(List<Path> jars, String library) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().contains(library))
        .flatMap(jar -> entriesOf(jar).stream())
        .map(ZipEntry::getName)
        .filter(name -> name.matches(".*\\.(so|dylib|jnilib|dll)"))
        .distinct()
        .toList();
  }

  private static Set<Long> checksumsIn(Path jar) {
    return entriesOf(jar).stream().map(ZipEntry::getCrc).collect(toSet());
  }

  private static List<? extends ZipEntry> entriesOf(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object inodeOf(Path file) {
    try {
      return Files.getAttribute(file, "unix:ino");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void run(String... command) {
    Running.start(folder, List.of(command)).result();
  }

  private static List<Path> find(Path under, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(under)) {
      return files.filter(file -> under.relativize(file).toString().matches(pattern)).toList();
    }
  }
}
