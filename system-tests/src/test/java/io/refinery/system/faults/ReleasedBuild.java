package io.refinery.system.faults;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Servers;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Release 0.1, from which every later build has to upgrade. */
final class ReleasedBuild {
  private static final String COMMIT = "46fb8e0";

  private ReleasedBuild() {}

  /**
   * The built checkout that the property {@code released} names, or else one that is built once.
   */
  static Path checkout() throws IOException {
    String given = System.getProperty("released");
    if (given != null) {
      return Built.ROOT.resolve(given);
    }
    Path target = Files.createDirectories(Built.ROOT.resolve("target"));
    Path checkout = target.resolve("released-" + COMMIT);
    if (Files.notExists(checkout.resolve("built"))) {
      String archive = checkout + ".tar";
      List<String> export = List.of("git", "-C", "..", "archive", "--output", archive, COMMIT);
      Needs.that(
          Running.start(target, export).status() == 0,
          "the commit " + COMMIT + " in git's history (or -Dreleased=CHECKOUT)");
      Servers.report("building release 0.1 in " + checkout);
      Running.start(Files.createDirectories(checkout), List.of("tar", "-xf", archive)).result();
      String build =
          "./mvnw --batch-mode --quiet -Dquick -Dstudio.skip -Dmaven.test.skip package"
              + " --projects release --also-make";
      Running.start(checkout, List.of(build.split(" ", -1))).lateResult();
      Files.createFile(checkout.resolve("built"));
    }
    return checkout;
  }
}
