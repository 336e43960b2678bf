package io.refinery.cli.file;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.runner.RunSources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} says of a flow that it accepts.
 *
 * @param inputs the columns of each source, by its name
 * @param outputs the columns of each target by its name, or of the first if all get the same rows
 */
record CheckReport(
    String name,
    Map<String, List<TypedColumn>> inputs,
    Map<String, RowSchema> outputs,
    List<String> notes) {

  static CheckReport of(Flow flow, RunSources sources, Plan plan, List<String> notes) {
    Map<String, List<TypedColumn>> inputs = new LinkedHashMap<>();
    flow.sourceNames().forEach(name -> inputs.put(name, List.of()));
    sources
        .places()
        .forEach(place -> inputs.put(flow.sourceNames().get(place), sources.get(place).columns()));
    Map<String, RowSchema> outputs = new LinkedHashMap<>();
    for (FlowNode target : plan.graph().nodes(FlowNode.Kind.TARGET)) {
      if (outputs.isEmpty() || !plan.graph().hasOneOutput()) {
        outputs.put(
            target.id().substring(target.id().indexOf(':') + 1), plan.rowSchema(target.place()));
      }
    }
    return new CheckReport(flow.name(), inputs, outputs, notes);
  }

  String text() {
    List<String> parts = new ArrayList<>();
    inputs.forEach(
        (source, input) -> {
          if (!input.isEmpty()) {
            parts.add((inputs.size() > 1 ? "Source " + source + "\n" : "") + table(input));
          }
          if (!conversion(input).isEmpty()) {
            parts.add(
                "With types: lock_all, these first steps give the same types:\n  - "
                    + String.join("\n  - ", conversion(input)));
          }
        });
    outputs.forEach(
        (target, output) -> {
          if (!output.columns().isEmpty()) {
            parts.add(
                (outputs.size() > 1 ? "Output to " + target : "Output") + ": " + list(output));
          }
        });
    parts.add("The flow " + name + " is valid.");
    return String.join("\n\n", parts);
  }

  /** The keys input and output are of the first source and the first target. */
  String json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", name);
    json.putAll(describeSource(inputs.values().iterator().next()));
    json.put("output", describeTarget(outputs.values().iterator().next()));
    if (inputs.size() > 1) {
      json.put("sources", each(inputs, CheckReport::describeSource));
    }
    if (outputs.size() > 1) {
      json.put("targets", each(outputs, CheckReport::describeTarget));
    }
    json.put("notes", notes);
    return Json.write(json);
  }

  private static <T> Map<String, Object> each(
      Map<String, T> named, Function<T, Object> describing) {
    Map<String, Object> all = new LinkedHashMap<>();
    named.forEach((name, one) -> all.put(name, describing.apply(one)));
    return all;
  }

  private static Map<String, Object> describeSource(List<TypedColumn> input) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("input", input.stream().map(CheckReport::describeInput).toList());
    json.put("conversion", conversion(input));
    return json;
  }

  private static List<?> describeTarget(RowSchema output) {
    return output.columns().stream().map(CheckReport::describe).toList();
  }

  private static String list(RowSchema output) {
    return output.columns().stream()
        .map(
            column ->
                column.name()
                    + " ("
                    + column.type()
                    + (column.meaning() == null ? "" : ", " + column.meaning())
                    + ")")
        .collect(Collectors.joining(", ", "", output.isClosed() ? "" : ", and any others"));
  }

  private static List<String> conversion(List<TypedColumn> input) {
    return input.stream().map(TypedColumn::step).filter(Objects::nonNull).toList();
  }

  private static String table(List<TypedColumn> input) {
    int width = input.stream().mapToInt(typed -> typed.column().name().length()).max().orElse(0);
    String layout = "%-" + Math.max(width, "Column".length()) + "s  %-9s  %-24s  %s";
    List<String> lines =
        new ArrayList<>(
            List.of(
                layout.formatted(
                    "Column", "Type", "Possible", "Values that other types would lose")));
    for (TypedColumn typed : input) {
      String possible =
          typed.possibleTypes().stream().map(Type::toString).collect(Collectors.joining(", "));
      String losses =
          losses(typed).entrySet().stream()
              .filter(loss -> loss.getValue() < typed.values())
              .map(loss -> loss.getKey() + ": " + loss.getValue() + " of " + typed.values())
              .collect(Collectors.joining(", "));
      lines.add(
          layout
              .formatted(typed.column().name(), typed.column().type(), possible, losses)
              .stripTrailing());
    }
    return String.join("\n", lines);
  }

  private static Map<String, Long> losses(TypedColumn typed) {
    Map<String, Long> losses = new LinkedHashMap<>();
    typed.losses().forEach((type, lost) -> losses.put(type.toString(), lost));
    losses.values().removeIf(lost -> lost == 0);
    return losses;
  }

  private static Map<String, @Nullable Object> describeInput(TypedColumn typed) {
    Map<String, @Nullable Object> json = describe(typed.column());
    json.put("values", typed.values());
    json.put("possible", typed.possibleTypes().stream().map(Type::toString).toList());
    json.put("losses", losses(typed));
    return json;
  }

  private static Map<String, @Nullable Object> describe(Column column) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", column.name());
    json.put("type", column.type().toString());
    json.put("meaning", column.meaning());
    json.put("description", column.description());
    json.values().removeIf(Objects::isNull);
    return json;
  }
}
