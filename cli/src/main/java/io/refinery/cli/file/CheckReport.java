package io.refinery.cli.file;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code check} says of a flow that it accepts. */
record CheckReport(String name, List<TypedColumn> input, RowSchema output, List<String> notes) {

  String text() {
    List<String> parts = new ArrayList<>();
    if (!input.isEmpty()) {
      parts.add(table());
    }
    if (!conversion().isEmpty()) {
      parts.add(
          "With types: lock_all, these first steps give the same types:\n  - "
              + String.join("\n  - ", conversion()));
    }
    if (!output.columns().isEmpty()) {
      parts.add(
          output.columns().stream()
              .map(
                  column ->
                      column.name()
                          + " ("
                          + column.type()
                          + (column.meaning() == null ? "" : ", " + column.meaning())
                          + ")")
              .collect(
                  Collectors.joining(
                      ", ", "Output: ", output.isClosed() ? "" : ", and any others")));
    }
    parts.add("The flow " + name + " is valid.");
    return String.join("\n\n", parts);
  }

  String json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", name);
    json.put("input", input.stream().map(CheckReport::describeInput).toList());
    json.put("conversion", conversion());
    json.put("output", output.columns().stream().map(CheckReport::describe).toList());
    json.put("notes", notes);
    return Json.write(json);
  }

  private List<String> conversion() {
    return input.stream().map(TypedColumn::step).filter(Objects::nonNull).toList();
  }

  private String table() {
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
