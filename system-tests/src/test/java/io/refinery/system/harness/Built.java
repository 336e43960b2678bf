package io.refinery.system.harness;

import io.refinery.testing.Installation;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The product as this build has just packaged it. */
public final class Built {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Built() {}

  public static Installation in(Path folder) {
    return Installation.onFreePorts(command(ROOT), folder);
  }

  /** For servers that live too briefly for the optimizing compiler to repay its processor time. */
  public static Installation briefly(Path folder) {
    return in(folder).with("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1");
  }

  /** For commands that work long enough to gain from the optimizing compiler. */
  public static Installation withHeap(Path folder, String size) {
    List<String> command = new ArrayList<>(command(ROOT));
    command.set(1, "-Xmx" + size);
    command.add(1, "-XX:+UseSerialGC");
    return Installation.onFreePorts(command, folder);
  }

  /** Public data sets, which are not part of the checkout. */
  public static Path data(String name) {
    Path data = ROOT.resolve(System.getProperty("data", "../shared/data")).normalize();
    Needs.that(Files.isDirectory(data), "the public data sets (-Ddata=FOLDER)");
    return data.resolve(name);
  }

  /** The command of a built checkout. It goes round the launcher, which would start a build. */
  public static List<String> command(Path checkout) {
    String jar = checkout.resolve("cli/target/refinery.jar").toString();
    return List.of(
        Running.java(), "-XX:TieredStopAtLevel=1", "-Drefinery.home=" + checkout, "-jar", jar);
  }

  /** The command as the launcher gives it to {@code run --bootstrap}. */
  public static List<String> commandWithKafka() {
    String jars = "%1$s/cli/target/refinery.jar:%1$s/%2$s/main/*:%1$s/%2$s/boot/*";
    return List.of(
        Running.java(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        jars.formatted(ROOT, "refinery-service/target/quarkus-app/lib"),
        "io.refinery.cli.Refinery");
  }

  public static ProcessHandle child(Installation refinery, String name) throws IOException {
    String pid = Files.readString(refinery.folder().resolve(".refinery/pids/" + name + ".pid"));
    return ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }
}
