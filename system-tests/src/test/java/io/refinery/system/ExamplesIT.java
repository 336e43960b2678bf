package io.refinery.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  @Test
  void theFileExampleCleansItsOrders(@TempDir Path folder) {
    Path examples = Built.ROOT.resolve("examples");
    List<String> command = new ArrayList<>(Built.in(folder).command());
    command.addAll(
        List.of(
            "run",
            examples.resolve("file/clean-orders.yaml").toString(),
            "--dataset=products=" + examples.resolve("products.csv"),
            "--output=clean.csv",
            "--rejects=rejects.jsonl"));
    Running.start(folder, command).result();
    assertThat(folder.resolve("clean.csv"))
        .content(UTF_8)
        .hasLineCount(5)
        .contains("1001,Kiln Ltd,GB,Anchor,2,189.50,PAID,379.00");
    assertThat(folder.resolve("rejects.jsonl")).content(UTF_8).hasLineCount(2);
  }

  private static long read(Installation refinery) throws IOException {
    return refinery.status("demo-orders").at("/counts/in").asLong();
  }
}
