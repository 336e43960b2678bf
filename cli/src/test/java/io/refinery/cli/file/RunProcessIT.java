package io.refinery.cli.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can show: pipes, signals and a small heap. */
@Timeout(value = 1, unit = TimeUnit.MINUTES)
class RunProcessIT {
  private Desk desk;
  private Process process;

  @BeforeEach
  void writeFlow(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("flow.yaml", "name: trial\nsource: {file: in.csv}");
  }

  @AfterEach
  void stop() {
    process.destroyForcibly();
  }

  @Test
  void worksBetweenTwoPipes() throws Exception {
    start("--input", "/dev/stdin", "--output", "-");
    try (Writer in = process.outputWriter(UTF_8)) {
      in.write("a;b\n1,5;Zoë\n");
    }

    assertThat(process.inputReader(UTF_8).lines()).containsExactly("{\"a\":1.5,\"b\":\"Zoë\"}");
    assertThat(process.waitFor()).isZero();
    assertThat(desk.files()).containsOnly("flow.yaml");
  }

  @Test
  void writesIntoANamedPipe() throws Exception {
    desk.write("in.csv", "a\n1\n");
    makePipe("out.csv");
    start("--output", "out.csv");

    assertThat(Files.readAllLines(desk.folder().resolve("out.csv"))).containsExactly("a", "1");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void leavesNoDraftWhenItIsStopped() throws Exception {
    desk.write("in.csv", "a\n1\n");
    // Nothing reads the pipe, so the run waits there with its rejects file open.
    makePipe("out.csv");
    start("--output", "out.csv", "--rejects", "bad.jsonl");
    await().until(() -> desk.files().stream().anyMatch(name -> name.endsWith(".part")));

    process.destroy();
    process.waitFor();

    assertThat(desk.files()).containsOnly("flow.yaml", "in.csv", "out.csv");
  }

  @Test
  void readsAnArrayThatIsLargerThanItsHeap() throws Exception {
    String element = "{\"text\":\"" + "x".repeat(200) + "\"},";
    desk.write("in.json", "[" + element.repeat(300_000) + "{\"late\":1}]");
    start("--input", "in.json", "--output", "out.csv");

    assertThat(process.errorReader().lines())
        .containsExactly("300,001 in, 300,001 out, 0 filtered, 0 rejected");
    assertThat(desk.read("out.csv")).startsWith("text,late\n").endsWith("x,\n,1\n");
  }

  private void makePipe(String name) throws Exception {
    assertThat(
            new ProcessBuilder("mkfifo", desk.folder().resolve(name).toString()).start().waitFor())
        .isZero();
  }

  private void start(String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx24m",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + desk.folder(),
                "-cp",
                System.getProperty("java.class.path"),
                Refinery.class.getName(),
                "run",
                "flow.yaml"));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).directory(desk.folder().toFile()).start();
  }
}
