package io.refinery.system.chart;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ChartIT {
  /** They get a network that has only loopback, so the chart's ports and 0.0.0.0 reach no other. */
  @Test
  void thePodsThatHelmRendersRunAFlowASinkAProfileAndAJob(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
    Needs.that(System.getenv("HELM") != null, "Helm (HELM=COMMAND)");
    Needs.program("bwrap", "bubblewrap");
    Needs.that(System.getProperty("user.name").equals("root"), "root, to run pods as their users");
    String values = "--values=deploy/src/test/resources/least.yaml";
    List<String> helm =
        List.of(System.getenv("HELM"), "template", "refinery", "helm", "--namespace=data", values);
    Path manifests = folder.resolve("manifests.yaml");
    Running.start(Built.ROOT, helm, manifests, folder.resolve("helm.log")).result();

    List<String> apart = new ArrayList<>(List.of("bwrap", "--dev-bind", "/", "/", "--unshare-net"));
    Collections.addAll(apart, "--unshare-pid", "--proc", "/proc", "--die-with-parent");
    Collections.addAll(
        apart,
        Running.java(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"));
    Collections.addAll(apart, PodsTrial.class.getName(), manifests.toString());
    Path log = folder.resolve("trial.log");

    assertThat(Running.start(Path.of("").toAbsolutePath(), apart, log, log).lateResult())
        .contains(PodsTrial.PASSED);
  }
}
