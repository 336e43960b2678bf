package io.refinery.cli.server;

import io.refinery.cli.profile.ProfileOutput;
import io.refinery.cli.terminal.Table;
import io.refinery.contracts.report.KeptProfile;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.contracts.report.RunState;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands of {@code refinery job} that are about the results of profile jobs. */
final class JobProfileCommands {
  private JobProfileCommands() {}

  @Command(
      name = "profile",
      description = "Shows a run's profile; by default the latest to have succeeded.")
  static final class Show extends JobRunCommands.OnRun {
    @Mixin private ProfileOutput output = new ProfileOutput();

    @Override
    public void run() {
      int run = number("has no run that succeeded", List.of(RunState.SUCCEEDED::equals));
      ProfileResult result = jobs().profile(name, run);
      output.show(
          name + ", run " + run,
          result.profile(),
          result.checks(),
          out(),
          json ? report -> print(report, () -> {}) : null);
    }
  }

  @Command(
      name = "profiles",
      description = "Lists the profiles that are kept, by input and newest first.")
  static final class ListAll extends JobCommand.InProject {
    @Parameters(
        paramLabel = "INPUT",
        arity = "0..1",
        description = "Only those of this dataset, file, table or topic.")
    private @Nullable String input;

    @Override
    public void run() {
      List<KeptProfile> profiles = jobs().profiles(input);
      Table table = new Table("INPUT", "KIND", "ENDED", "ROWS", "LEVEL", "JOB", "RUN");
      profiles.forEach(
          each ->
              table.add(
                  each.input(),
                  each.kind(),
                  each.ended(),
                  each.rows(),
                  each.level(),
                  each.job(),
                  each.run()));
      print(
          profiles,
          () ->
              print(
                  table,
                  "No profile is kept. A job with the key profile makes one each time it runs."));
    }
  }
}
