package io.refinery.cli.file;

import io.refinery.contracts.document.Node;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.repair.Repair;
import io.refinery.engine.repair.RepairCheck;
import io.refinery.engine.repair.Tidy;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import io.refinery.runner.Preview;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The flow that {@code suggest --flow} prints: the sure repairs, and the others as comments. */
final class TidyFlow {
  private final Subject subject;
  private final Path file;
  private final List<Repair> sure = new ArrayList<>();
  private final List<Repair> doubtful = new ArrayList<>();

  TidyFlow(Subject subject, Path file, Consumer<String> notes) {
    this.subject = subject;
    this.file = file;
    Plan plan = subject.plan();
    int most = Tidy.sampleSize(plan.rowSchema());
    Preview sample = Preview.of(plan, subject.sources(), most);
    List<Row> rows = new ArrayList<>(sample.rows());
    RowSchema rowSchema = plan.rowSchema().including(rows);
    List<Repair> repairs = Tidy.propose(rowSchema, rows, plan.meanings());
    RepairCheck check = new RepairCheck(rowSchema, List.of());
    if (sample.counts().in() >= most) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "the evidence is from the first %,d records; the repairs were tried on all",
              most));
      check = onAllRows(rowSchema, repairs);
      if (rows.addAll(check.rejected())) {
        repairs = Tidy.propose(rowSchema, rows, plan.meanings());
        check = onAllRows(rowSchema, repairs);
      }
    }
    for (Repair repair : repairs) {
      (repair.sure() && !check.rejectsRows(repair) ? sure : doubtful).add(repair);
    }
  }

  private RepairCheck onAllRows(RowSchema rowSchema, List<Repair> repairs) {
    RepairCheck check = new RepairCheck(rowSchema, repairs);
    Preview.forEachRow(subject.plan(), subject.sources(), check);
    return check;
  }

  /** The flow without its remarks, for scripts. */
  String json() {
    Map<String, Object> flow = start();
    flow.put("steps", steps());
    return Json.write(flow) + "\n";
  }

  String yaml() {
    Map<String, Object> flow = start();
    Object targets = flow.remove("targets");
    flow.remove("steps");
    StringBuilder text = new StringBuilder();
    flow.forEach((key, value) -> text.append(key + ": " + StepText.of(value) + "\n"));
    text.append(steps().isEmpty() ? "steps: []\n" : "steps:\n");
    steps().forEach(step -> append(step, "  ", text));
    if (!doubtful.isEmpty()) {
      text.append("  # These need a closer look.\n");
      doubtful.forEach(repair -> repair.steps().forEach(step -> append(step, "  # ", text)));
    }
    return targets == null ? text.toString() : text + "targets: " + StepText.of(targets) + "\n";
  }

  /** The given flow, or one from the given file to a file beside the flow. */
  private Map<String, Object> start() {
    if (Subject.isFlow(file)) {
      return new LinkedHashMap<>(subject.flow().node().value());
    }
    String stem =
        String.valueOf(file.getFileName())
            .replaceFirst("\\..*", "")
            .replaceAll("[^A-Za-z0-9]+", "-");
    String name = "tidy-" + stem.substring(0, Math.min(stem.length(), 60));
    boolean nested = subject.sources().get(0).rowSchema().extent() != RowSchema.Extent.NAMED;
    Map<String, Object> flow = new LinkedHashMap<>();
    flow.put("name", name);
    flow.put("source", Map.of("file", file.toAbsolutePath().normalize().toString()));
    flow.put("targets", List.of(Map.of("file", name + (nested ? ".jsonl" : ".csv"))));
    return flow;
  }

  private List<Map<String, Object>> steps() {
    return Stream.concat(
            subject.flow().steps().stream().map(Node.Mapping::value),
            sure.stream().flatMap(repair -> repair.steps().stream()))
        .toList();
  }

  /** A key to a line, and a table of values an entry to a line. */
  private static void append(Map<String, Object> step, String margin, StringBuilder text) {
    String lead = "- ";
    for (Map.Entry<String, Object> key : step.entrySet()) {
      text.append(margin + lead + StepText.of(key.getKey()) + ":");
      if (key.getValue() instanceof Map<?, ?> table && table.size() > 1) {
        table.forEach(
            (from, to) ->
                text.append("\n" + margin + "    " + StepText.of(from) + ": " + StepText.of(to)));
      } else {
        text.append(" " + StepText.of(key.getValue()));
      }
      text.append('\n');
      lead = "  ";
    }
  }
}
