package io.refinery.runner;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.plan.FlowEdge;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Opens a flow's sources for a run, each from its own place or from the file that stands in for it.
 *
 * @param flowFile what the flow's paths are relative to
 */
public record SourceOpener(
    Flow flow,
    Path flowFile,
    InputFiles inputs,
    Map<String, Path> datasets,
    Connections connections,
    @Nullable RunServer server) {

  /** The file of the source in this place, or null if it has none. */
  public @Nullable FlowInput file(int place) {
    return FlowInput.of(
        flow.source(place), flowFile, inputs.of(flow, place), datasets, connections);
  }

  /** Whether only a server has the source in this place. */
  public boolean needsServer(int place) {
    Source source = flow.source(place);
    return inputs.of(flow, place) == null
        && (source.isStream()
            || (source.dataset() != null && !datasets.containsKey(source.dataset())));
  }

  /** Opens those that lead to one of the graph's targets. */
  public RunSources open(FlowGraph graph, Consumer<String> notes) {
    return open(graph, place -> true, notes);
  }

  /** The same, less those without a file in their place that the test does not pass. */
  public RunSources open(FlowGraph graph, IntPredicate isAtHand, Consumer<String> notes) {
    return open(graph, isAtHand, new TentativeTypes(false), notes);
  }

  /** For a run that goes through {@link TentativeTypes#attempt}. */
  RunSources open(FlowGraph graph, TentativeTypes types, Consumer<String> notes) {
    return open(graph, place -> true, types, notes);
  }

  private RunSources open(
      FlowGraph graph, IntPredicate isAtHand, TentativeTypes types, Consumer<String> notes) {
    RunSources sources = new RunSources(flow.sources().size(), types);
    try {
      Set<Integer> wanted = graph.sourcesInUse();
      // Beside the rejects of a whole run, only what is given by name is read.
      boolean onlyGiven = inputs.unnamed() != null && openFile(0, true, sources, notes);
      for (int place : wanted) {
        if (inputs.bySource().containsKey(flow.sourceNames().get(place))) {
          openFile(place, false, sources, notes);
        } else if (!onlyGiven && inputs.of(flow, place) == null && isAtHand.test(place)) {
          sources.put(place, openOwn(place, types, notes));
        }
      }
      refuseRejectsInJoins(graph, sources);
      return sources;
    } catch (RuntimeException failure) {
      sources.close();
      throw failure;
    }
  }

  /** Opens a file that stands in, and says whether it holds rejects. */
  private boolean openFile(int place, boolean forAll, RunSources into, Consumer<String> notes) {
    FlowInput input = requireNonNull(file(place));
    FileSet files = input.place().files();
    if (files != null) {
      into.put(place, input.read(files, notes));
      return false;
    }
    InputFile file = input.place().read();
    if (!RejectedRecords.areIn(file)) {
      into.put(place, input.read(file, into.types(), notes));
      return false;
    }
    Consumer<String> ofFile = note -> notes.accept(file.name() + ": " + note);
    try (RejectedRecords rejects = RejectedRecords.open(file, ofFile)) {
      List<String> names = flow.sourceNames();
      Set<String> named =
          names.size() == 1 ? Set.of() : rejects.sourcesAmong(names, names.get(place));
      for (int each = 0; each < names.size(); each++) {
        String name = names.get(each);
        boolean isTaken = forAll && named.contains(name) && !inputs.bySource().containsKey(name);
        if (isTaken || (each == place && (!forAll || named.isEmpty()))) {
          boolean isDefault = each == place;
          RejectedBranches branches = new RejectedBranches();
          Source source = flow.source(each);
          RowSource records =
              rejects.recordsOf(
                  given -> names.size() == 1 || (given == null ? isDefault : given.equals(name)),
                  source.options(),
                  branches,
                  ofFile);
          into.putRejected(each, FlowInput.unwrapped(records, source.envelope(), ofFile), branches);
        }
      }
    }
    return true;
  }

  private RowSource openOwn(int place, TentativeTypes types, Consumer<String> notes) {
    requireReadable(place);
    Source source = flow.source(place);
    FlowInput file = file(place);
    if (file != null) {
      return file.open(types, notes);
    }
    return source.isDatabase()
        ? TableSource.of(source, connections)
        : requireNonNull(server).read(source);
  }

  /**
   * Refuses a source that the graph needs and only a server has, unless a rejects file may stand
   * in.
   */
  public void requireReadable(FlowGraph graph) {
    if (inputs.unnamed() == null) {
      graph.sourcesInUse().forEach(this::requireReadable);
    }
  }

  private void requireReadable(int place) {
    Source source = flow.source(place);
    if (server == null && needsServer(place)) {
      String option =
          flow.sources().size() == 1
              ? "--input"
              : "--input " + flow.sourceNames().get(place) + "=FILE";
      throw new Refusal(
          source.node().span(),
          "run reads only files, tables and queries",
          source.dataset() == null
              ? "give a file in place of this source with " + option + ", or publish the flow"
              : "give this dataset's file with --dataset " + source.dataset() + "=FILE");
    }
  }

  /** With some of its rows, a join would take the others for missing. */
  private void refuseRejectsInJoins(FlowGraph graph, RunSources sources) {
    for (FlowNode node : graph.nodes()) {
      List<FlowEdge> second = graph.inputsOf(node, 1);
      Set<Integer> others = second.isEmpty() ? Set.of() : graph.sourcesOf(second.get(0).from());
      if (!others.isEmpty()
          && graph.sourcesOf(node).stream().anyMatch(sources::areRejects)
          && others.stream()
              .anyMatch(place -> sources.areRejects(place) || !sources.places().contains(place))) {
        throw new Refusal(
            second.get(0).span(),
            "this step needs all rows of \""
                + second.get(0).fromName()
                + "\", and a rejects file has only some",
            "give each source's file as --input NAME=FILE, with rejects only for the step's own input; or mend the sources and run the whole flow again");
      }
    }
  }
}
