package io.refinery.runner;

import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.profile.Checks;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.step.Environment;
import io.refinery.runner.spill.SpillSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The profile of a flow's whole output. A file or a table is the flow without steps that reads it.
 *
 * @param flow as {@link ProfileOptions#applyTo} gave it
 * @param flowFile what the flow's paths are relative to
 * @param input a file in place of the flow's source
 */
public record ProfileRun(
    Flow flow,
    ProfileOptions options,
    Path flowFile,
    @Nullable Path input,
    Map<String, Path> datasets,
    Connections connections) {

  /** What was gathered, from which a result or a drift can be worked out. */
  public static final class Found {
    private final ProfileRun run;
    private final Plan plan;
    private final ProfileSink sink;
    private final Counts counts;
    private final @Nullable String firstReject;

    private Found(
        ProfileRun run, Plan plan, ProfileSink sink, Counts counts, @Nullable String firstReject) {
      this.run = run;
      this.plan = plan;
      this.sink = sink;
      this.counts = counts;
      this.firstReject = firstReject;
    }

    public Profile profile() {
      return sink.profile();
    }

    public ProfileResult result() {
      ProfileReport report =
          profile().report(run.options.level(), plan.rowSchema(), plan.meanings());
      return new ProfileResult(
          report, Checks.from(report, run.flow.isStream()), counts, sink.sample());
    }
  }

  /**
   * Runs here, and keeps no sample of the rows. Rejected records are in no figure, so a note counts
   * them and quotes the first.
   */
  public Found execute(Consumer<String> notes, Consumer<Problem> flowNotes, RunMeter meter) {
    Found found = execute(notes, flowNotes, meter, null, null);
    if (found.firstReject != null) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "%,d of %,d records could not be used, and are in no figure; the first is %s",
              found.counts.rejected(),
              found.counts.in(),
              found.firstReject));
    }
    return found;
  }

  /**
   * Runs a job.
   *
   * @param server has its datasets and topics
   * @param rejects the file for those. With one, the result also has a sample of the rows
   */
  public Found execute(
      Consumer<String> notes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server,
      @Nullable Path rejects) {
    FlowGraph graph = FlowGraph.upToLastStep(flow);
    TentativeTypes types = new TentativeTypes(true);
    return InputFile.watching(
        meter::read,
        () -> {
          try (RunSources sources = opener(server).open(graph, types, notes);
              DatasetFiles references = new DatasetFiles(datasets, notes)) {
            return types.attempt(
                flowNotes,
                planNotes -> {
                  meter.restart();
                  Plan plan =
                      Plan.compile(
                          flow,
                          graph,
                          sources.rowSchemas(),
                          Environment.bounded(server == null ? references : server));
                  plan.notes().forEach(planNotes);
                  return gather(plan, sources, rejects, meter);
                });
          }
        });
  }

  private Found gather(Plan plan, RunSources sources, @Nullable Path rejects, RunMeter meter) {
    List<String> first = new ArrayList<>();
    RejectSink noting =
        rejected -> {
          if (first.isEmpty()) {
            String source =
                flow.sources().size() > 1 ? " of " + flow.sourceNames().get(rejected.source()) : "";
            first.add("row " + rejected.row() + source + ": " + rejected.reject().reason());
          }
        };
    try (RejectsFile file =
        rejects == null ? null : new RejectsFile(rejects, true, flow, sources, List.of())) {
      ProfileSink profile = new ProfileSink(options, plan.rowSchema(), rejects != null);
      Counts counts =
          new Run(sources, List.of(profile), file == null ? noting : file::add, meter)
              .through(plan, SpillSpace.ofThisProcess());
      profile.finish();
      if (file != null) {
        file.finish();
        file.commit();
      }
      return new Found(
          this,
          plan,
          profile,
          counts,
          counts.rejected() > 0 && !first.isEmpty() ? first.get(0) : null);
    }
  }

  /** Whether an input is one that only a server has. */
  public boolean needsServer() {
    return FlowGraph.upToLastStep(flow).sourcesInUse().stream().anyMatch(opener(null)::needsServer);
  }

  private SourceOpener opener(@Nullable RunServer server) {
    return new SourceOpener(flow, flowFile, InputFiles.of(input), datasets, connections, server);
  }
}
