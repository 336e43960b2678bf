package io.refinery.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.refinery.cli.Refinery;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.HeaderLines;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ApiError;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.WindowCounts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How answers are shown. The server gives set answers, some of which a real one rarely would. */
class ServerCommandsTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private HttpServer server;
  private volatile String query;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(int status, Object report) throws IOException {
    byte[] body = ServerClient.JSON.writeValueAsBytes(report);
    server.createContext(
        "/",
        exchange -> {
          query = exchange.getRequestURI().getQuery();
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(status, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }

  private int run(String... arguments) {
    String address = "--server=127.0.0.1:" + server.getAddress().getPort();
    String[] all = Stream.concat(Stream.of(arguments), Stream.of(address)).toArray(String[]::new);
    return Refinery.execute(new PrintWriter(out), new PrintWriter(err), all);
  }

  @Test
  void pointsIntoTheUsersFileWhenRefused(@TempDir Path folder) throws IOException {
    String text = "name: a\nstepps: []\n";
    Path file = Files.writeString(folder.resolve("mine.yaml"), text);
    answer(
        422,
        new ApiError(
            "a:2:1",
            Finding.in(text, List.of(new Problem(new Span(8, 14), "no such key", "mend it")))));

    assertThat(run("publish", file.toString())).isEqualTo(ExitStatus.REFUSED);
    assertThat(err.toString()).startsWith(file + ":2:1: no such key").contains("^^^^^^", "mend it");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void showsControlCharactersAsEscapes() throws IOException {
    answer(
        200,
        new FlowStatus(
            "a",
            FlowState.FAILED,
            null,
            "bad \033[2J\233\nnext",
            1234,
            Counts.NONE,
            WindowCounts.NONE,
            List.of(),
            List.of()));

    assertThat(run("status", "a")).isEqualTo(ExitStatus.DONE);
    assertThat(out.toString()).contains("failed", "1,234", "bad \\u001b[2J\\u009b\n  next");
  }

  @Test
  void showsRejectedWindowsAmongTheRejects() throws IOException {
    Counts counts = new Counts(900, 900, 0, 0, 0);
    WindowCounts windows = new WindowCounts(20, 17);
    answer(
        200,
        new FlowStatus("a", FlowState.RUNNING, 1, null, 0, counts, windows, List.of(), List.of()));

    run("status", "a");
    assertThat(out.toString()).containsPattern("900 +0 +17 ").contains("17 of its 20 windows");
  }

  @Test
  void saysHowManyRecordsAFlowHasMissed() throws IOException {
    Counts counts = new Counts(1, 1, 0, 0, 0, 6_916);
    answer(
        200,
        new FlowStatus(
            "a", FlowState.RUNNING, 1, null, 0, counts, WindowCounts.NONE, List.of(), List.of()));

    run("status", "a");
    assertThat(out.toString()).contains("MISSED", "a: up to 6,916 records left its source");
  }

  @Test
  void escapingLeavesTheMeaningOfJson() throws IOException {
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      String text =
          random.ints(12, 0, 256).mapToObj(Character::toString).collect(Collectors.joining("\\"));
      String shown = Terminal.line(ServerClient.JSON.writeValueAsString(text));
      assertThat(shown).doesNotContainPattern("\\p{Cc}");
      assertThat(ServerClient.JSON.readValue(shown, String.class)).isEqualTo(text);
    }
  }

  @Test
  void sendsFlagsAsTheOptionsTheyStandFor(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a b.csv"), "1;2");
    answer(200, Verdict.of("a", Verdict.Outcome.ACCEPTED, 1, "loaded"));

    run(
        "dataset",
        "load",
        "a",
        file.toString(),
        "--delimiter=;",
        "--header=false",
        "--column=id=string",
        "--types=lock_all");

    ReadOptions sent = sentOptions();
    assertThat(sent.delimiter()).isEqualTo(";");
    assertThat(sent.header()).isEqualTo(new HeaderLines(0));
    assertThat(sent.columns().get("id").type()).isEqualTo(Type.STRING);
    assertThat(sent.types()).isEqualTo(ReadOptions.Inference.LOCK_ALL);
    assertThat(sent.format()).isNull();
  }

  @Test
  void sendsTheDefaultsWhenNoFlagIsGiven(@TempDir Path folder) throws IOException {
    answer(200, Verdict.of("a", Verdict.Outcome.ACCEPTED, 1, "loaded"));

    run("dataset", "load", "a", Files.writeString(folder.resolve("a.csv"), "id").toString());

    assertThat(sentOptions()).isEqualTo(ReadOptions.DEFAULTS);
  }

  private ReadOptions sentOptions() {
    return Binder.bind(Documents.parse(query.replaceFirst(".*&options=", "")), ReadOptions.class);
  }

  @Test
  void saysInOneLineThatNoServerAnswers() {
    server.stop(0);

    assertThat(run("status")).isEqualTo(ExitStatus.FAILED);
    assertThat(err.toString()).hasLineCount(1).contains("refinery up");
  }
}
