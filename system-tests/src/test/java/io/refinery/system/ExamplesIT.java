package io.refinery.system;

import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesIT {
  private static final String FLOWING = "demo-orders v1: [1-9].*demo-sales v1: \\d+ in, [1-9]";

  @Test
  void demoRunsBothFlowsAndRunsAgainOnTheSameData(@TempDir Path folder) throws IOException {
    Installation refinery = Built.briefly(folder);
    long before;
    try (Running demo = refinery.serve("demo")) {
      demo.awaitOutput(FLOWING);
      before = read(refinery);
    }
    try (Running demo = refinery.serve("demo")) {
      demo.awaitOutput(FLOWING);
      await().atMost(Duration.ofMinutes(1)).until(() -> read(refinery) > before + 200);
    }
  }

  private static long read(Installation refinery) throws IOException {
    return refinery.status("demo-orders").at("/counts/in").asLong();
  }
}
