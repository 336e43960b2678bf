package io.refinery.runner;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.table.TableSinks;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.MaxRejected;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.runner.spill.SpillSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow run from files, tables and queries to files, tables, datasets and topics, all or nothing.
 *
 * @param flowFile where the flow was read from, which its paths are relative to
 * @param output a file in place of the flow's targets, which gets every refined row
 * @param at the sources, steps or routes whose rows that file gets, if not those of all targets
 */
public record FileRun(
    Flow flow,
    Path flowFile,
    InputFiles inputs,
    @Nullable Path output,
    List<String> at,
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
    this(
        flow,
        flowFile,
        InputFiles.of(input),
        output,
        List.of(),
        rejects,
        datasets,
        connections,
        null);
  }

  /**
   * What a run did.
   *
   * @param sources the counts of each source by its name, which add up to the others
   * @param rejects null if there were none
   */
  public record Report(
      Counts counts, Map<String, Counts> sources, List<String> outputs, @Nullable Path rejects) {}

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
    return execute(fileNotes, flowNotes, meter, server, null);
  }

  /** The same, where the flow may also write topics. The caller closes those. */
  public Report execute(
      Consumer<String> fileNotes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server,
      @Nullable TopicSinks topics) {
    return InputFile.watching(
        meter::read, () -> carryOut(fileNotes, flowNotes, meter, server, topics));
  }

  private Report carryOut(
      Consumer<String> fileNotes,
      Consumer<Problem> flowNotes,
      RunMeter meter,
      @Nullable RunServer server,
      @Nullable TopicSinks topics) {
    FlowGraph graph = graph();
    SourceOpener opener = new SourceOpener(flow, flowFile, inputs, datasets, connections, server);
    opener.requireReadable(graph);
    Map<Integer, FlowOutput> files = outputs(flowNotes, server != null, topics != null);
    List<FlowOutput> outputs = List.copyOf(files.values());
    Path rejectsPath = rejects == null ? FlowOutput.rejects(outputs, flow.name()) : rejects;
    refuseOverwriting(opener, outputs, rejectsPath);
    TentativeTypes types = new TentativeTypes(canStartAgain(outputs, rejectsPath));
    List<RowSink> sinks = new ArrayList<>();
    try (RunSources sources = opener.open(graph, types, fileNotes);
        TableSinks tables = new TableSinks(connections, null, fileNotes);
        DatasetFiles references = new DatasetFiles(datasets, fileNotes)) {
      sources.all().forEach(tables::keepApartFrom);
      Opened opened =
          new Opened(graph, sources, references, tables, topics, server, files, rejectsPath, sinks);
      return types.attempt(
          flowNotes,
          notes -> {
            sinks.forEach(RowSink::close);
            sinks.clear();
            meter.restart();
            return attempt(opened, fileNotes, notes, meter);
          });
    } finally {
      sinks.forEach(RowSink::close);
    }
  }

  /** Whether all that the run writes can be thrown away, and written anew. */
  private boolean canStartAgain(List<FlowOutput> files, Path rejectsPath) {
    return (output != null || flow.targets().stream().allMatch(target -> target.file() != null))
        && files.stream().allMatch(FlowOutput::canBeTakenBack)
        && !new FilePlace.Local(rejectsPath).isStream();
  }

  /** What outlasts an attempt. An attempt adds its sinks, which its caller closes. */
  private record Opened(
      FlowGraph graph,
      RunSources sources,
      DatasetFiles references,
      TableSinks tables,
      @Nullable TopicSinks topics,
      @Nullable RunServer server,
      Map<Integer, FlowOutput> files,
      Path rejectsPath,
      List<RowSink> sinks) {}

  private Report attempt(
      Opened opened, Consumer<String> fileNotes, Consumer<Problem> flowNotes, RunMeter meter) {
    RunSources sources = opened.sources;
    RunServer server = opened.server;
    TopicSinks topics = opened.topics;
    List<RowSink> sinks = opened.sinks;
    Path rejectsPath = opened.rejectsPath;
    Map<Integer, FlowOutput> files = new LinkedHashMap<>(opened.files);
    Plan plan =
        Plan.compile(
            flow,
            opened.graph,
            sources.rowSchemas(),
            Environment.bounded(server == null ? opened.references : server));
    plan.notes().forEach(flowNotes);
    FirstRecords.showTo(plan, sources);
    // Rejects that run again leave the targets of other branches and sources as they are.
    Set<Integer> reached = output == null ? sources.targetsIn(plan) : Set.of(0);
    files.keySet().retainAll(reached);
    try (RejectsFile rejectsFile =
        new RejectsFile(
            rejectsPath,
            rejects != null,
            flow,
            sources,
            opened.files.values().stream()
                .flatMap(each -> Stream.ofNullable(each.place().path()))
                .toList())) {
      for (int place = 0; place < (output == null ? flow.targets().size() : 1); place++) {
        if (!reached.contains(place)) {
          sinks.add(new ForwardingSink(row -> {}));
        } else if (topics != null && output == null && isTopic(flow.targets().get(place))) {
          sinks.add(topics.open(flow, plan, place, flowNotes));
        } else {
          sinks.add(
              open(
                  place,
                  files.get(place),
                  opened.tables,
                  opened.references,
                  server,
                  plan.rowSchema(place)));
        }
      }
      Run run = new Run(sources, sinks, rejectsFile::add, meter);
      Counts counts = run.through(plan, SpillSpace.ofThisProcess());
      Map<String, Counts> bySource = new LinkedHashMap<>();
      flow.sourceNames().forEach(name -> bySource.put(name, run.bySource().get(bySource.size())));
      FirstRecords.requireMatched(plan);
      plan.hidden().unseen().forEach(flowNotes);
      long lost = rejectsFile.aggregatedRows();
      Counts totals = new Counts(run.totalsWritten() + lost, run.totalsWritten(), 0, lost, 0);
      String objection =
          new RejectGuard(maxRejected, server == null ? "--max-rejected" : "max_rejected")
              .objection(counts, totals, () -> replaced(files.values(), sinks));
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
        server.awaitLeave(counts, bySource);
      }
      // A commit can still fail where a file's renaming hardly can, so it goes first.
      Optional.ofNullable(topics).ifPresent(TopicSinks::send);
      opened.tables.commit();
      Optional.ofNullable(topics).ifPresent(TopicSinks::commit);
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
          bySource,
          files.values().stream().map(each -> each.place().toString()).toList(),
          rejectsFile.hasAny() ? rejectsPath : null);
    }
  }

  /** The targets whose earlier rows a commit would do away with. */
  private List<String> replaced(Collection<FlowOutput> outputs, List<RowSink> sinks) {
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

  private static boolean isTopic(Target target) {
    return !target.topics().isEmpty();
  }

  private FlowGraph graph() {
    if (output == null) {
      return FlowGraph.of(flow);
    }
    return FlowGraph.upTo(flow, at.isEmpty() ? FlowGraph.of(flow).requireSound().outputs() : at);
  }

  private RowSink open(
      int place,
      @Nullable FlowOutput file,
      TableSinks tables,
      DatasetFiles references,
      @Nullable RunServer server,
      RowSchema rowSchema) {
    Target target = output == null ? flow.targets().get(place) : null;
    if (target != null && target.table() != null) {
      return tables.open(target, rowSchema);
    } else if (target != null && target.dataset() != null) {
      return server == null
          ? references.write(target, requireNonNull(file), rowSchema)
          : server.write(target, rowSchema);
    }
    return requireNonNull(file).open(rowSchema);
  }

  /** The files that are written, by the place of their target. */
  private Map<Integer, FlowOutput> outputs(
      Consumer<Problem> notes, boolean served, boolean hasKafka) {
    Map<Integer, FlowOutput> files = new LinkedHashMap<>();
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
      files.put(0, FlowOutput.replacing(output));
      return files;
    } else if (flow.targets().isEmpty()) {
      throw new DataRefusal(
          flowFile
              + ": the flow has no targets; name a file with --output, or - for standard output");
    }
    DatasetTargets.requireDistinct(flow);
    for (int place = 0; place < flow.targets().size(); place++) {
      Target target = flow.targets().get(place);
      if (target.dataset() == null && target.table() == null && !(hasKafka && isTopic(target))) {
        files.put(place, FlowOutput.of(target, flowFile, connections));
      } else if (target.dataset() != null && !served) {
        files.put(place, DatasetTargets.file(target, datasets));
      }
    }
    return files;
  }

  private void refuseOverwriting(SourceOpener sources, List<FlowOutput> outputs, Path rejectsPath) {
    UsedFiles used = new UsedFiles();
    used.read(new FilePlace.Local(flowFile), "the flow");
    Map<String, Path> onlyRead = new HashMap<>(datasets);
    if (output == null) {
      flow.targets().forEach(target -> onlyRead.remove(target.dataset()));
    }
    onlyRead.forEach((name, path) -> used.read(new FilePlace.Local(path), "the dataset " + name));
    for (int place = 0; place < flow.sources().size(); place++) {
      FlowInput source = sources.file(place);
      if (source != null) {
        used.read(source.place(), "the input");
      }
    }
    outputs.forEach(each -> used.write(each.place(), each.folder(), "an output"));
    used.write(new FilePlace.Local(rejectsPath), null, "the rejects file");
  }
}
