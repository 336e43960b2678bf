package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.ProfileResult;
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
import java.util.Objects;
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

    private Found(ProfileRun run, Plan plan, ProfileSink sink, Counts counts) {
      this.run = run;
      this.plan = plan;
      this.sink = sink;
      this.counts = counts;
    }

    public Profile profile() {
      return sink.profile();
    }

    public ProfileResult result() {
      ProfileReport report =
          profile().report(run.options.level(), plan.rowSchema(), plan.meanings());
      return new ProfileResult(
          report, Checks.from(report, run.flow.source().isStream()), counts, sink.sample().rows());
    }
  }

  /** Runs here. Rejected records are in no figure, so a note counts them and quotes the first. */
  public Found execute(Consumer<String> notes, Consumer<Problem> flowNotes, RunMeter meter) {
    List<String> first = new ArrayList<>();
    Found found =
        execute(
            notes,
            flowNotes,
            meter,
            null,
            (row, reject, record) -> {
              if (first.isEmpty()) {
                first.add("row " + row + ": " + reject.reason());
              }
            });
    if (found.counts.rejected() > 0) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "%,d of %,d records could not be used, and are in no figure; the first is %s",
              found.counts.rejected(),
              found.counts.in(),
              first.get(0)));
    }
    return found;
  }

  /** Runs for a server, with its datasets and topics. */
  public Found execute(
      Consumer<String> notes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      RunServer server,
      Path rejects) {
    try (RejectsFile file = new RejectsFile(rejects, true, Map.of(), List.of())) {
      Found found = execute(notes, flowNotes, meter, server, file);
      file.finish();
      file.commit();
      return found;
    }
  }

  private Found execute(
      Consumer<String> notes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server,
      RejectSink rejects) {
    return InputFile.watching(
        meter::read,
        () -> {
          try (RowSource source = open(notes, server);
              DatasetFiles references = new DatasetFiles(datasets, notes)) {
            Plan plan =
                Plan.compile(
                    flow,
                    source.rowSchema(),
                    Environment.bounded(server == null ? references : server));
            plan.notes().forEach(flowNotes);
            ProfileSink sink = new ProfileSink(options, plan.rowSchema());
            Counts counts =
                new Run(source, List.of(sink), rejects, meter)
                    .through(plan, SpillSpace.ofThisProcess());
            sink.finish();
            return new Found(this, plan, sink, counts);
          }
        });
  }

  /** Whether the input is one that only a server has. */
  public boolean needsServer() {
    Source source = flow.source();
    return input == null
        && (source.isStream()
            || (source.dataset() != null && !datasets.containsKey(source.dataset())));
  }

  private RowSource open(Consumer<String> notes, @Nullable RunServer server) {
    if (needsServer()) {
      return Objects.requireNonNull(server).read(flow.source());
    }
    FlowInput file = FlowInput.of(flow, flowFile, input, datasets, connections);
    return file == null ? TableSource.of(flow.source(), connections) : file.open(notes);
  }
}
