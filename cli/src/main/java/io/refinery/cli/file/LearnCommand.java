package io.refinery.cli.file;

import io.refinery.cli.input.SourceFlags;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.learn.LearnedSteps;
import io.refinery.engine.learn.Learner;
import io.refinery.engine.learn.NoStepsFit;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import io.refinery.runner.InputFiles;
import io.refinery.runner.Preview;
import io.refinery.runner.RunSources;
import io.refinery.runner.SourceOpener;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code refinery learn}. */
@Command(
    name = "learn",
    description =
        "Finds steps that make a column from the others. The rows in which it is filled are the examples.")
public final class LearnCommand implements Runnable {
  private static final int SAMPLE_ROWS = 10_000;

  @Spec private CommandSpec command = CommandSpec.create();

  @Parameters(paramLabel = "FILE", description = "The file; - is standard input.")
  private Path file = Path.of("");

  @Option(
      names = "--column",
      required = true,
      paramLabel = "NAME",
      description = "The column that holds the examples.")
  private String column = "";

  @Option(
      names = "--from",
      split = ",",
      paramLabel = "NAME",
      description = "Makes it from these columns alone.")
  private List<String> from = new ArrayList<>();

  @Option(names = "--json", description = "Reports as JSON.")
  private boolean json;

  @Mixin private SourceFlags flags = new SourceFlags();

  @Override
  public void run() {
    PrintWriter err = command.commandLine().getErr();
    Consumer<String> notes = note -> err.println("note: " + Terminal.lines(note));
    Flow flow = Flow.parse(Json.write(Map.of("name", "learn", "source", source())));
    Path path = file.equals(Path.of("-")) ? Path.of("/dev/stdin") : file;
    SourceOpener opener =
        new SourceOpener(flow, path, InputFiles.of(path), Map.of(), Connections.ofProcess(), null);
    try (RunSources source = opener.open(FlowGraph.of(flow), notes)) {
      Plan plan =
          Plan.compile(flow, source.rowSchemas(), Environment.bounded(Datasets.of(Map.of())));
      List<Row> rows = sample(plan, source);
      report(learn(plan.rowSchema().including(rows), rows), rows, notes);
    } catch (NoStepsFit failure) {
      throw CommandFailure.refused(Terminal.line(file + ": " + failure.getMessage()));
    }
  }

  private Map<String, Object> source() {
    Map<String, Object> source = new LinkedHashMap<>(flags.written());
    source.put("file", "given");
    return source;
  }

  /** The first rows, and as many examples again from wherever they stand. */
  private List<Row> sample(Plan plan, RunSources source) {
    Slot slot = new Slot(column);
    List<Row> rows = new ArrayList<>();
    Preview.forEachRow(
        plan,
        source,
        row -> {
          if (rows.size() < SAMPLE_ROWS
              || (rows.size() < 2 * SAMPLE_ROWS && slot.get(row) != null)) {
            rows.add(row);
          }
        });
    return rows;
  }

  private LearnedSteps learn(RowSchema rowSchema, List<Row> rows) {
    Column learnt = Subject.column(rowSchema, column);
    Slot slot = new Slot(learnt.name());
    Map<Integer, String> examples = new HashMap<>();
    boolean numbers = true;
    for (int index = 0; index < rows.size(); index++) {
      String text = slot.text(rows.get(index));
      if (text != null && !text.isBlank()) {
        examples.put(index, text);
        numbers &= slot.uninferred(rows.get(index)) instanceof Number;
      }
    }
    List<Column> others =
        (from.isEmpty()
                ? rowSchema.columns().stream()
                : from.stream().map(name -> Subject.column(rowSchema, name)))
            .filter(each -> !each.name().equals(learnt.name()))
            .toList();
    return new Learner(rowSchema, rows, others, examples).steps(learnt.name(), numbers);
  }

  private void report(LearnedSteps lesson, List<Row> rows, Consumer<String> notes) {
    PrintWriter out = command.commandLine().getOut();
    List<Map<String, @Nullable Object>> doubts = new ArrayList<>();
    for (LearnedSteps.Doubt doubt : lesson.doubts()) {
      long number = rows.get(doubt.row()).origin().row();
      Map<String, @Nullable Object> shown = new LinkedHashMap<>();
      shown.put("row", number);
      shown.put("value", doubt.value());
      shown.put("others", doubt.others());
      doubts.add(shown);
      if (!json) {
        String others =
            doubt.others().stream().map(Json::write).collect(Collectors.joining(" or "));
        notes.accept(
            "row "
                + number
                + " gets "
                + (doubt.value() == null ? "no value" : Json.write(doubt.value()))
                + (others.isEmpty() ? "" : ", but could mean " + others)
                + "; fill it in to settle that");
      }
    }
    if (json) {
      out.println(
          Json.write(
              new TreeMap<>(
                  Map.of(
                      "steps",
                      lesson.steps(),
                      "doubts",
                      doubts,
                      "doubted",
                      (long) lesson.doubted()))));
    } else {
      lesson.steps().forEach(step -> out.println("- " + StepText.of(step)));
    }
  }
}
