package io.refinery.cli.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.RealPaths;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a profile is shown, and the showing. */
public final class ProfileOutput {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Writes a self-contained report here; - is standard output.")
  private @Nullable Path html;

  @Option(
      names = "--checks",
      description = "Prints the checks that the profile suggests, as steps.")
  private boolean checksAlone;

  public boolean showsChecks() {
    return checksAlone || html != null;
  }

  /** Refuses, before any work, a report that would replace what it is about. */
  public void requireApartFrom(Path input) {
    if (html != null && RealPaths.areSameFile(html, input)) {
      throw CommandFailure.refused(
          Terminal.line(html + " is the input; write the report to another file"));
    }
  }

  /**
   * Shows the profile as the flags say.
   *
   * @param subject what it is a profile of
   * @param asJson prints an object as JSON, and is null unless that was asked for
   */
  public void show(
      String subject,
      ProfileReport report,
      List<SuggestedCheck> checks,
      PrintWriter out,
      @Nullable Consumer<Object> asJson) {
    if (html != null) {
      write(html, ProfilePage.of(subject, report, checks), out);
    }
    if (Path.of("-").equals(html)) {
      return;
    } else if (asJson != null) {
      asJson.accept(checksAlone ? checks : report);
    } else if (checksAlone && checks.isEmpty()) {
      out.println("# The profile suggests no checks.");
    } else if (checksAlone) {
      ProfileText.print(checks, out);
    } else if (html == null) {
      ProfileText.print(report, out);
    }
  }

  private static void write(Path path, String page, PrintWriter out) {
    if (path.equals(Path.of("-"))) {
      out.print(page);
      return;
    }
    try (OutputFile file = OutputFile.create(path)) {
      file.next().put(page.getBytes(UTF_8));
      file.finish();
      file.commit();
    }
  }
}
