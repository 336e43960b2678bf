package io.refinery.system;

import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The product as this build has just packaged it. */
final class Built {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Built() {}

  /** Goes round the launcher, which would start a build inside this one. */
  static Installation in(Path folder) {
    String jar = ROOT.resolve("cli/target/refinery.jar").toString();
    return Installation.onFreePorts(
        List.of(Running.java(), "-XX:TieredStopAtLevel=1", "-Drefinery.home=" + ROOT, "-jar", jar),
        folder);
  }

  static ProcessHandle child(Installation refinery, String name) throws IOException {
    String pid = Files.readString(refinery.folder().resolve(".refinery/pids/" + name + ".pid"));
    return ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }
}
