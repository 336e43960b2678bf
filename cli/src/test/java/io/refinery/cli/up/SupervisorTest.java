package io.refinery.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisorTest {
  private static final String WAITS = "System.in.read();";

  @TempDir Path data;
  private final StringWriter notes = new StringWriter();
  private volatile boolean answers;
  private DataFolder folder;
  private Supervisor supervisor;

  @AfterEach
  void stop() {
    supervisor.stop();
    folder.close();
  }

  @Test
  void waitsOnForASlowChildThatFlowsCanDoWithout() throws IOException {
    supervise(WAITS, null);
    await(() -> notes.toString().contains("The profiler is still starting"));
    assertThat(supervisor.isAwaited()).isFalse();

    answers = true;
    await(() -> notes.toString().contains("The profiler has started."));
  }

  @Test
  void saysWhySuchAChildCannotStart() throws IOException {
    supervise("System.out.println(\"no room\"); System.exit(3);", null);
    await(() -> notes.toString().contains("Flows run on, but the profiler cannot start: "));
    assertThat(notes.toString()).contains("no room");
  }

  @Test
  void givesUpOnASlowFirstStartOfOneThatTheyNeed() throws IOException {
    AtomicReference<String> reason = new AtomicReference<>();
    supervise(WAITS, reason::set);
    await(() -> reason.get() != null);
    assertThat(reason.get()).contains("did not answer");
  }

  private void supervise(String code, Consumer<String> giveUp) throws IOException {
    folder = DataFolder.claim(data, 0);
    Files.writeString(
        data.resolve("Main.java"),
        "class Main { public static void main(String[] none) throws Exception { " + code + " } }");
    Probe probe =
        () -> {
          if (!answers) {
            throw new IOException("not yet");
          }
        };
    ChildProcess child = new ChildProcess("profiler", List.of("Main.java"), Map.of(), probe);
    supervisor =
        new Supervisor(child, folder, new PrintWriter(notes, true), Duration.ofMillis(200), giveUp);
    supervisor.start();
  }

  private void await(BooleanSupplier condition) {
    assertThat(Polling.until(Duration.ofMinutes(2), condition)).as("%s", notes).isTrue();
  }
}
