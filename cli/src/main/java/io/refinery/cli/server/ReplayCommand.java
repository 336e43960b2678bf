package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.SettlementReport;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "replay", description = "Sends a flow's open rejects through its current version.")
public final class ReplayCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Mixin private RejectFlags chosen = new RejectFlags();

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Replays the rejects in this export, each with the record that it has there.")
  private @Nullable Path export;

  @Override
  public void run() {
    if (export != null && !chosen.query().isEmpty()) {
      throw CommandFailure.refused(
          "--from replays every line of its file; remove the lines that you do not mean");
    }
    Finding[] warnings =
        client()
            .triage(
                name,
                "GET",
                "/warnings?" + chosen.query(),
                BodyPublishers.noBody(),
                Finding[].class);
    if (warnings.length > 0) {
      String all = Stream.of(warnings).map(Finding::message).collect(Collectors.joining("\n"));
      warn(all, "Replay all the same?", "nothing was replayed");
    }
    SettlementReport report =
        export == null
            ? client()
                .triage(
                    name,
                    "POST",
                    "/replay?" + chosen.query(),
                    BodyPublishers.noBody(),
                    SettlementReport.class)
            : client()
                .triage(
                    name,
                    "POST",
                    "/corrections",
                    BodyPublishers.ofByteArray(read(export)),
                    SettlementReport.class);
    print(report, () -> out().println(describe(name, report)));
    if (report.rejected() > 0) {
      note("See why with: refinery rejects " + name + " --group");
    }
  }

  static String describe(String flow, SettlementReport report) {
    if (report.records() == 0) {
      return flow + " has no such open rejects.";
    }
    return Stream.of(
            Map.entry("out", report.out()),
            Map.entry("filtered", report.filtered()),
            Map.entry("superseded by newer records", report.superseded()),
            Map.entry("discarded", report.discarded()),
            Map.entry("rejected again", report.rejected()),
            Map.entry("not open, or just dealt with by someone else", report.skipped()))
        .filter(part -> part.getValue() > 0)
        .map(part -> String.format(Locale.ROOT, "%,d %s", part.getValue(), part.getKey()))
        .collect(Collectors.joining(", ", flow + ": ", ""));
  }

  static byte[] read(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      // One byte past the limit is enough for the server to refuse it.
      return content.readNBytes(Limits.CORRECTIONS_BYTES + 1);
    } catch (IOException e) {
      throw CommandFailure.refused(file + " cannot be read: " + DataFailure.explain(e));
    }
  }
}
