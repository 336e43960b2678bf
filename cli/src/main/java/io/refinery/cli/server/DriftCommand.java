package io.refinery.cli.server;

import io.refinery.cli.profile.DriftText;
import io.refinery.cli.profile.ProfileInput;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.profile.Drift;
import io.refinery.engine.profile.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code refinery drift}. */
@Command(
    name = "drift",
    description =
        "Says how the columns of a file, a flow or a topic differ from those of a baseline.")
public final class DriftCommand extends ServerCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..2",
      description = "The earlier file, then the later.")
  private List<Path> files = new ArrayList<>();

  @Mixin private ProfileInput input = new ProfileInput();
  @Mixin private LiveSubject live = new LiveSubject();

  @Option(
      names = "--baseline-from",
      paramLabel = "TIME",
      description = "The baseline's start. Default: all that came before.")
  private @Nullable String baselineFrom;

  @Option(
      names = "--baseline-to",
      paramLabel = "TIME",
      description = "The baseline's end. Default: the period's start.")
  private @Nullable String baselineTo;

  @Option(
      names = "--baseline-version",
      paramLabel = "N",
      description = "The version of the flow to compare with.")
  private @Nullable Integer baselineVersion;

  @Override
  public void run() {
    DriftReport drift = live.isGiven() ? ofServer() : ofFiles();
    print(drift, () -> DriftText.print(drift, out()));
  }

  private DriftReport ofFiles() {
    if (files.size() != 2) {
      throw CommandFailure.refused(
          "name two files: the earlier, then the later; or give --flow or --topic");
    } else if (baselineFrom != null || baselineTo != null || baselineVersion != null) {
      throw CommandFailure.refused("the --baseline options go with --flow or --topic");
    }
    return Drift.between(profile(files.get(0)), profile(files.get(1)));
  }

  private DriftReport ofServer() {
    LiveSubject.requireAlone(!files.isEmpty() || input.isNarrowed());
    Map<String, @Nullable Object> baseline = new HashMap<>();
    baseline.put("baseline_from", baselineFrom);
    baseline.put("baseline_to", baselineTo);
    baseline.put("baseline_version", baselineVersion);
    DriftReport drift = live.drift(client(), baseline, err());
    if (drift.rowsBefore() == 0 || drift.rowsAfter() == 0) {
      note(
          "note: one side has no rows; choose others with --from, --baseline-from or --baseline-version");
    }
    return drift;
  }

  private Profile profile(Path file) {
    return input.ofFile(file, ProfileLevel.INTERMEDIATE, err()).profile();
  }
}
