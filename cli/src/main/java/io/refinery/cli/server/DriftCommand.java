package io.refinery.cli.server;

import io.refinery.cli.CommandFailure;
import io.refinery.cli.profile.DriftText;
import io.refinery.cli.profile.ProfileInput;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.profile.Drift;
import io.refinery.engine.profile.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code refinery drift}. */
@Command(
    name = "drift",
    description = "Says how the columns of one file differ from those of an earlier one.")
public final class DriftCommand extends ServerCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..2",
      description = "The earlier file, then the later.")
  private List<Path> files = new ArrayList<>();

  @Mixin private ProfileInput input = new ProfileInput();

  @Override
  public void run() {
    if (files.size() != 2) {
      throw CommandFailure.refused("name two files: the earlier, then the later");
    }
    DriftReport drift = Drift.between(profile(files.get(0)), profile(files.get(1)));
    print(drift, () -> DriftText.print(drift, out()));
  }

  private Profile profile(Path file) {
    return input.ofFile(file, ProfileLevel.INTERMEDIATE, err()).profile();
  }
}
