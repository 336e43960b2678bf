package io.refinery.cli.file;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.StepText;
import io.refinery.engine.suggestion.Suggestion;
import io.refinery.engine.suggestion.Suggestions;
import io.refinery.engine.value.Json;
import io.refinery.runner.Preview;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code refinery suggest}. */
@Command(
    name = "suggest",
    description =
        "Says what the columns of a file, or of a flow's output, hold and which steps they call for.")
public final class SuggestCommand implements Runnable {
  private static final int SAMPLE_ROWS = 10_000;
  private static final int SHOWN_FOR_EACH_OF_MANY = 3;

  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private FlowArguments arguments = new FlowArguments();

  @Option(names = "--column", description = "Gives every suggestion for this column alone.")
  private @Nullable String column;

  @Option(names = "--value", description = "Suggests for a cell of that column with this value.")
  private @Nullable String value;

  @Option(
      names = "--flow",
      description = "Prints a flow of the repairs that the data supports, each with its evidence.")
  private boolean asFlow;

  private record Advice(ColumnSample sample, Meaning meaning, List<Suggestion> suggestions) {}

  @Override
  public void run() {
    if (value != null && column == null) {
      throw CommandFailure.refused("--value needs --column");
    }
    Consumer<String> notes = note -> command.commandLine().getErr().println("note: " + note);
    PrintWriter out = command.commandLine().getOut();
    if (asFlow && column != null) {
      throw CommandFailure.refused("--flow looks at all columns, so it takes no --column");
    } else if (asFlow) {
      Function<Subject, String> writing =
          subject -> {
            if (!arguments.at.isEmpty()
                || subject.flow().targets().stream().anyMatch(target -> !target.input().isEmpty())
                || !subject.plan().graph().isLine()) {
              throw CommandFailure.refused(
                  "--flow adds its repairs below the last step, so it is for a flow of one line; without it, suggest gives the steps for the rows --at any step");
            }
            TidyFlow flow = new TidyFlow(subject, arguments.flow, notes);
            return arguments.json ? flow.json() : flow.yaml();
          };
      out.print(Subject.open(arguments, notes, writing));
      out.flush();
      return;
    }
    List<Advice> advice = Subject.open(arguments, notes, this::advise);
    if (arguments.json) {
      out.println(Json.write(advice.stream().map(SuggestCommand::asJson).toList()));
    } else {
      advice.forEach(each -> print(each, out));
    }
  }

  private List<Advice> advise(Subject subject) {
    Plan plan = subject.plan();
    List<Row> rows = Preview.of(plan, subject.sources(), SAMPLE_ROWS).rows();
    RowSchema rowSchema = plan.rowSchema().including(rows);
    return (column == null ? rowSchema.paths() : List.of(Subject.column(rowSchema, column)))
        .stream().map(each -> advise(ColumnSample.of(each, rows), plan.meanings())).toList();
  }

  private Advice advise(ColumnSample sample, Meanings meanings) {
    List<Suggestion> suggestions =
        value == null
            ? Suggestions.forColumn(sample, meanings)
            : Suggestions.forCell(sample, cell(sample, value), meanings);
    return new Advice(sample, sample.meaning(meanings), suggestions);
  }

  private static Cell cell(ColumnSample sample, String text) {
    return sample.counts().keySet().stream()
        .filter(cell -> cell.text().equals(text))
        .findFirst()
        .orElse(Cell.of(text));
  }

  private void print(Advice advice, PrintWriter out) {
    ColumnSample sample = advice.sample;
    long invalid = sample.invalid(advice.meaning);
    out.println(
        Terminal.line(
            String.format(
                Locale.ROOT,
                "%s: %s, meaning %s; %,d valid, %,d invalid, %,d missing",
                sample.column().name(),
                sample.column().type(),
                advice.meaning.name(),
                sample.present() - invalid,
                invalid,
                sample.missing())));
    // Among many columns, the steps that suit any text or number would drown the faults.
    List<Suggestion> shown =
        column != null
            ? advice.suggestions
            : advice.suggestions.stream()
                .filter(Suggestion::isSpecific)
                .limit(SHOWN_FOR_EACH_OF_MANY)
                .toList();
    for (Suggestion suggestion : shown) {
      String needs =
          suggestion.needs().isEmpty()
              ? ""
              : " (fill in " + String.join(", ", suggestion.needs()) + ")";
      out.println(Terminal.line("  # " + suggestion.title() + needs));
      out.println(Terminal.line("  - " + StepText.of(suggestion.step())));
    }
  }

  private static Map<String, Object> asJson(Advice advice) {
    long invalid = advice.sample.invalid(advice.meaning);
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", advice.sample.column().name());
    json.put("type", advice.sample.column().type().toString());
    json.put("meaning", advice.meaning.name());
    json.put("valid", advice.sample.present() - invalid);
    json.put("invalid", invalid);
    json.put("missing", advice.sample.missing());
    json.put(
        "suggestions",
        advice.suggestions.stream()
            .map(
                each ->
                    new TreeMap<>(
                        Map.of("title", each.title(), "step", each.step(), "needs", each.needs())))
            .toList());
    return json;
  }
}
