package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import java.io.Console;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks a server, and prints its answer for people or as JSON. */
abstract class ServerCommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "The server. Default: REFINERY_SERVER, or else http://localhost:8080.")
  private String server = Objects.requireNonNullElse(System.getenv("REFINERY_SERVER"), "");

  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  ServerClient client() {
    return new ServerClient(address(server.isBlank() ? "http://localhost:8080" : server));
  }

  private static URI address(String given) {
    CommandFailure unfit =
        CommandFailure.refused(
            Terminal.line(given)
                + " is not a server's address; write it like http://localhost:8080");
    try {
      URI address = new URI(given.contains("://") ? given : "http://" + given);
      if (address.getHost() == null
          || address.getPort() > 65_535
          || !String.valueOf(address.getScheme()).matches("https?")) {
        throw unfit;
      }
      return address;
    } catch (URISyntaxException e) {
      throw unfit;
    }
  }

  PrintWriter out() {
    return Objects.requireNonNull(spec).commandLine().getOut();
  }

  PrintWriter err() {
    return Objects.requireNonNull(spec).commandLine().getErr();
  }

  void note(String text) {
    err().println(Terminal.lines(text));
  }

  /** Gives a warning. A person is asked whether to go on, and a script goes on. */
  @SuppressWarnings("SystemConsoleNull") // The launcher says whether it is a terminal.
  void warn(String warning, String question, String otherwise) {
    note("warning: " + warning);
    err().flush();
    Console console = System.console();
    if (System.getProperty("refinery.terminals", "").contains("1") && console != null && !json) {
      String answer = console.readLine("%s [y/N] ", question);
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw CommandFailure.refused(otherwise);
      }
    }
  }

  /** Prints the report as JSON if that was asked for, and otherwise leaves it to the caller. */
  void print(Object report, Runnable forPeople) {
    if (json) {
      out().println(Terminal.line(ServerClient.JSON.valueToTree(report).toString()));
    } else {
      forPeople.run();
    }
  }

  void print(Table table, String ifEmpty) {
    if (table.size() == 0) {
      note(ifEmpty);
    } else {
      table.print(out());
    }
  }

  void print(Verdict verdict) {
    print(verdict, verdict.name(), "");
  }

  void print(Verdict verdict, String fileName, String text) {
    verdict.notes().forEach(each -> note("note: " + Finding.render(List.of(each), fileName, text)));
    print(verdict, () -> out().println(Terminal.lines(verdict.message())));
  }
}
