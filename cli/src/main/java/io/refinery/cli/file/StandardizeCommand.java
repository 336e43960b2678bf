package io.refinery.cli.file;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.Limits;
import io.refinery.engine.cluster.Clusters;
import io.refinery.engine.cluster.Method;
import io.refinery.engine.cluster.Proposal;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.Preview;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code refinery standardize}. */
@Command(
    name = "standardize",
    description =
        "Finds the values of a column that are one thing spelt differently, and writes the step that merges them.")
public final class StandardizeCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private FlowArguments arguments = new FlowArguments();

  @Option(
      names = "--column",
      required = true,
      description = "The column of the file, or of the flow's output.")
  private String column = "";

  @Option(
      names = "--method",
      description =
          "fingerprint (the default), ngram, edit_distance, double_metaphone, cologne or beider_morse.")
  private @Nullable Method method;

  @Option(
      names = "--reference",
      paramLabel = "FILE",
      description =
          "Proposes the nearest value in this file for each that is not in it, in place of a method.")
  private @Nullable Path reference;

  @Option(
      names = "--key",
      description = "The reference's column. The default is the one of the same name.")
  private @Nullable String key;

  @Option(names = "--edits", description = "How many letters may differ: 1 to 3. The default is 2.")
  private int edits = Clusters.USUAL_EDITS;

  @Option(
      names = "--accept",
      split = ",",
      paramLabel = "NUMBER",
      description =
          "Prints the step for these proposals, or for all that have no tie: --accept all.")
  private @Nullable List<String> accept;

  @Override
  public void run() {
    if (reference == null ? key != null : method != null) {
      throw CommandFailure.refused("give --method, or else --reference and its --key");
    }
    Map<String, Long> counts = Subject.open(arguments, this::note, this::count);
    try {
      report(counts);
    } catch (IllegalArgumentException unfit) {
      throw CommandFailure.refused(Terminal.line(String.valueOf(unfit.getMessage())));
    }
  }

  private void report(Map<String, Long> counts) {
    List<Proposal> proposals =
        reference == null
            ? Clusters.among(counts, method == null ? Method.FINGERPRINT : method, edits)
            : towards(counts, reference);
    PrintWriter out = command.commandLine().getOut();
    if (accept != null) {
      Map<String, Object> step = Proposal.step(column, accepted(proposals, accept));
      out.println(arguments.json ? Json.write(step) : Terminal.line("- " + StepText.of(step)));
    } else if (arguments.json) {
      out.println(
          Json.write(
              proposals.stream()
                  .map(
                      each ->
                          new TreeMap<>(
                              Map.of(
                                  "to",
                                  each.to(),
                                  "values",
                                  each.values(),
                                  "alternatives",
                                  each.alternatives())))
                  .toList()));
    } else {
      IntStream.range(0, proposals.size())
          .forEach(i -> out.println(Terminal.line(show(i + 1, proposals.get(i)))));
      note(
          proposals.isEmpty()
              ? "no values are alike by this measure"
              : "--accept 1,2 or --accept all prints the step");
    }
  }

  private Map<String, Long> count(Subject subject) {
    Slot slot = new Slot(Subject.column(subject.plan().rowSchema(), column).name());
    Map<String, Long> counts = new LinkedHashMap<>();
    Preview.forEachRow(
        subject.plan(),
        subject.sources(),
        row -> {
          String text = slot.text(row);
          if (text != null
              && counts.merge(text, 1L, Long::sum) == 1
              && counts.size() > Limits.SPELLINGS) {
            throw CommandFailure.refused(Limits.TOO_MANY_SPELLINGS);
          }
        });
    return counts;
  }

  private List<Proposal> towards(Map<String, Long> counts, Path file) {
    try (DatasetFiles files = new DatasetFiles(Map.of("reference", file), this::note)) {
      Dataset dataset = Objects.requireNonNull(files.find("reference"));
      return Clusters.towards(counts, dataset, key == null ? column : key, edits);
    }
  }

  private static List<Proposal> accepted(List<Proposal> proposals, List<String> chosen) {
    List<Integer> numbers =
        chosen.stream()
            .map(each -> each.matches("[0-9]{1,9}") ? Integer.parseInt(each) : 0)
            .toList();
    return Proposal.accepted(proposals, chosen.equals(List.of("all")) ? null : numbers);
  }

  private static String show(int number, Proposal proposal) {
    String values =
        proposal.values().entrySet().stream()
            .map(each -> Values.quote(each.getKey()) + " (" + each.getValue() + ")")
            .collect(Collectors.joining(", "));
    String ties =
        proposal.alternatives().stream()
            .limit(3)
            .map(each -> " or " + Values.quote(each))
            .collect(Collectors.joining());
    return number + ". " + Values.quote(proposal.to()) + ties + " ← " + values;
  }

  private void note(String text) {
    command.commandLine().getErr().println("note: " + text);
  }
}
