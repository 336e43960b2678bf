package io.refinery.runner;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.table.TableSinks;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.MaxRejected;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.runner.spill.SpillSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow run from a file, table or query to files, tables and datasets, all or nothing.
 *
 * @param flowFile where the flow was read from, which its paths are relative to
 * @param input a file in place of the flow's source
 * @param output a file in place of the flow's targets, which gets every refined row
 */
public record FileRun(
    Flow flow,
    Path flowFile,
    @Nullable Path input,
    @Nullable Path output,
    @Nullable Path rejects,
    Map<String, Path> datasets,
    Connections connections,
    @Nullable MaxRejected maxRejected) {

  public FileRun(
      Flow flow,
      Path flowFile,
      @Nullable Path input,
      @Nullable Path output,
      @Nullable Path rejects,
      Map<String, Path> datasets,
      Connections connections) {
    this(flow, flowFile, input, output, rejects, datasets, connections, null);
  }

  /** What a run did. {@code rejects} is null if there were none. */
  public record Report(Counts counts, List<String> outputs, @Nullable Path rejects) {}

  /**
   * Runs the flow. A {@link Refusal} or {@link DataRefusal} comes before anything is written, and a
   * {@link DataFailure} leaves every target as it was.
   */
  public Report execute(Consumer<String> fileNotes, Consumer<Problem> flowNotes) {
    return execute(fileNotes, flowNotes, new RunMeter(), null);
  }

  /** The same, while others follow it. With a server, the datasets are the server's. */
  public Report execute(
      Consumer<String> fileNotes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server) {
    return InputFile.watching(meter::read, () -> carryOut(fileNotes, flowNotes, meter, server));
  }

  private Report carryOut(
      Consumer<String> fileNotes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server) {
    boolean served = server != null && flow.source().dataset() != null;
    FlowInput from = input == null && (served || flow.source().isDatabase()) ? null : source();
    List<FlowOutput> outputs = outputs(flowNotes, server != null);
    Path rejectsPath = rejects == null ? FlowOutput.rejects(outputs, flow.name()) : rejects;
    refuseOverwriting(from, outputs, rejectsPath);
    List<RowSink> sinks = new ArrayList<>();
    try (RowSource source = from == null ? withoutFile(server) : from.open(fileNotes);
        TableSinks tables = new TableSinks(connections, source, fileNotes);
        DatasetFiles references = new DatasetFiles(datasets, fileNotes)) {
      Plan plan =
          Plan.compile(
              output == null ? flow : flow.withTargets(List.of()),
              source.rowSchema(),
              Environment.bounded(server == null ? references : server));
      plan.notes().forEach(flowNotes);
      FirstRecords.showTo(plan, source);
      try (RejectsFile rejectsFile =
          new RejectsFile(
              rejectsPath,
              rejects != null,
              RejectedRecords.layoutOf(source),
              outputs.stream().flatMap(each -> Stream.ofNullable(each.place().path())).toList())) {
        open(outputs, tables, references, server, plan.rowSchema(), sinks);
        Run run = new Run(source, sinks, rejectsFile, meter);
        Counts counts = run.through(plan, SpillSpace.ofThisProcess());
        FirstRecords.requireMatched(plan);
        plan.hidden().unseen().forEach(flowNotes);
        long lost = rejectsFile.aggregatedRows();
        Counts totals = new Counts(run.totalsWritten() + lost, run.totalsWritten(), 0, lost, 0);
        String objection =
            new RejectGuard(maxRejected, server == null ? "--max-rejected" : "max_rejected")
                .objection(counts, totals, () -> replaced(outputs, sinks));
        if (objection != null) {
          rejectsFile.finish();
          rejectsFile.commit();
          throw new DataFailure(
              objection
                  + "\nthe first reject"
                  + (server == null ? " in " + rejectsPath : "")
                  + " is at "
                  + rejectsFile.firstReason());
        }
        sinks.forEach(RowSink::finish);
        rejectsFile.finish();
        if (server != null) {
          rejectsFile.commit();
          server.awaitLeave(counts);
        }
        // A commit can still fail where a file's renaming hardly can, so it goes first.
        tables.commit();
        if (server == null) {
          rejectsFile.commit();
        }
        sinks.forEach(RowSink::commit);
        if (rejectsFile.aggregatedRows() > 0) {
          fileNotes.accept(
              rejectsFile.aggregatedRows()
                  + " of the rows that an aggregate made went to rejects; the counts are of source records, and leave those out");
        }
        return new Report(
            counts,
            outputs.stream().map(each -> each.place().toString()).toList(),
            rejectsFile.hasAny() ? rejectsPath : null);
      }
    } finally {
      sinks.forEach(RowSink::close);
    }
  }

  /** The targets whose earlier rows a commit would do away with. */
  private List<String> replaced(List<FlowOutput> outputs, List<RowSink> sinks) {
    List<String> names = new ArrayList<>();
    List<FlowOutput> whole = new ArrayList<>(outputs);
    for (int place = 0; output == null && place < sinks.size(); place++) {
      Target target = flow.targets().get(place);
      if (sinks.get(place).replacesRows()) {
        names.add(target.name());
      } else if (target.dataset() != null && target.mode() == Target.Mode.INSERT) {
        // Its file is written anew, but with its own rows first.
        whole.removeIf(
            file ->
                file.place() instanceof FilePlace.Local local
                    && local.path().equals(datasets.get(target.name())));
      }
    }
    whole.stream()
        .filter(FlowOutput::holdsRows)
        .forEach(file -> names.add(file.place().toString()));
    return names;
  }

  private RowSource withoutFile(@Nullable RunServer server) {
    return server == null || flow.source().isDatabase()
        ? TableSource.of(flow.source(), connections)
        : server.read(flow.source());
  }

  /** Opens a sink for each target, in their order. */
  private void open(
      List<FlowOutput> outputs,
      TableSinks tables,
      DatasetFiles references,
      @Nullable RunServer server,
      RowSchema rowSchema,
      List<RowSink> sinks) {
    Iterator<FlowOutput> files = outputs.iterator();
    if (output != null) {
      sinks.add(files.next().open(rowSchema));
      return;
    }
    for (Target target : flow.targets()) {
      if (target.dataset() == null) {
        sinks.add(
            target.table() == null ? files.next().open(rowSchema) : tables.open(target, rowSchema));
      } else {
        sinks.add(
            server == null
                ? references.write(target, files.next(), rowSchema)
                : server.write(target, rowSchema));
      }
    }
  }

  private FlowInput source() {
    FlowInput from = FlowInput.of(flow, flowFile, input, datasets, connections);
    if (from == null) {
      String dataset = flow.source().dataset();
      throw new Refusal(
          flow.source().node().span(),
          "run reads only files, tables and queries",
          dataset == null
              ? "give a file in place of this source with --input, or publish the flow"
              : "give this dataset's file with --dataset " + dataset + "=FILE");
    }
    return from;
  }

  private List<FlowOutput> outputs(Consumer<Problem> notes, boolean served) {
    if (output != null) {
      for (Target target : flow.targets()) {
        if (target.when() != null) {
          notes.accept(
              new Problem(
                  target.when().span(),
                  "--output replaces the targets and gets every row, so this \"when\" is not used",
                  "a filter step holds for every output"));
        }
      }
      return List.of(FlowOutput.replacing(output));
    } else if (flow.targets().isEmpty()) {
      throw new DataRefusal(
          flowFile
              + ": the flow has no targets; name a file with --output, or - for standard output");
    }
    DatasetTargets.requireDistinct(flow);
    return flow.targets().stream()
        .filter(target -> target.table() == null && !(served && target.dataset() != null))
        .map(
            target ->
                target.dataset() == null
                    ? FlowOutput.of(target, flowFile, connections)
                    : DatasetTargets.file(target, datasets))
        .toList();
  }

  private void refuseOverwriting(
      @Nullable FlowInput source, List<FlowOutput> outputs, Path rejectsPath) {
    Map<FilePlace, String> used = new LinkedHashMap<>();
    used.put(new FilePlace.Local(flowFile), "the flow");
    Map<String, Path> onlyRead = new HashMap<>(datasets);
    if (output == null) {
      flow.targets().forEach(target -> onlyRead.remove(target.dataset()));
    }
    onlyRead.forEach((name, path) -> used.put(new FilePlace.Local(path), "the dataset " + name));
    if (source != null) {
      used.put(source.place(), "the input");
    }
    outputs.forEach(each -> claim(each.place(), "an output", used));
    claim(new FilePlace.Local(rejectsPath), "the rejects file", used);
  }

  private static void claim(FilePlace place, String role, Map<FilePlace, String> used) {
    used.forEach(
        (other, otherRole) -> {
          if (place.isSameAs(other)) {
            throw new DataRefusal(
                "%s cannot be %s, as it is also %s; write to another file"
                    .formatted(place, role, otherRole));
          }
        });
    used.put(place, role);
  }
}
