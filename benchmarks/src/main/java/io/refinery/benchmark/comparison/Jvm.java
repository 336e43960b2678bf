package io.refinery.benchmark.comparison;

import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A running Java process, as seen from outside. */
record Jvm(ProcessHandle process, Path folder) {
  private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

  /** One of the servers of {@code up}, once it has been started. */
  static Jvm server(Installation refinery, String name) {
    Path file = refinery.folder().resolve(".refinery/pids/" + name + ".pid");
    ProcessHandle process =
        Contender.patiently()
            .ignoreExceptions()
            .until(
                () -> ProcessHandle.of(Long.parseLong(Files.readString(file).strip())),
                Optional::isPresent)
            .orElseThrow();
    return new Jvm(process, refinery.folder());
  }

  double cpuSeconds() {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  double resident() {
    String kilobytes = Running.start(folder, List.of("ps", "-o", "rss=", "-p", pid())).result();
    return Long.parseLong(kilobytes.strip()) * 1024.0;
  }

  /** This forces a full collection. */
  double liveHeap() {
    return Long.parseLong(
        LIVE_BYTES
            .matcher(command("GC.class_histogram"))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }

  String command(String words) {
    String jcmd = Path.of(Running.java()).resolveSibling("jcmd").toString();
    return Running.start(folder, List.of(jcmd, pid(), words)).result();
  }

  private String pid() {
    return String.valueOf(process.pid());
  }
}
