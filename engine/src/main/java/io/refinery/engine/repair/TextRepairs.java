package io.refinery.engine.repair;

import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Mojibake;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Faults that show in the letters of a value: garbled accents, padding, case and spacing. */
final class TextRepairs {
  private static final Pattern SPACES = Pattern.compile("\\h+");

  private TextRepairs() {}

  static @Nullable Proposal accents(TableColumn column) {
    List<String> garbled = changedBy(column, Mojibake::repaired);
    if (garbled.isEmpty()) {
      return null;
    }
    return new Proposal(
        column,
        "Repair garbled accents",
        "%s is %s, saved as UTF-8 and read as Windows-1252."
            .formatted(
                Values.quote(garbled.get(0)), Values.quote(Mojibake.repaired(garbled.get(0)))),
        true,
        List.of(StepText.step("repair_accents", "column", column.name())));
  }

  static @Nullable Proposal padding(TableColumn column) {
    List<String> padded = changedBy(column, Text::strip);
    if (padded.isEmpty()) {
      return null;
    }
    int cells = padded.stream().mapToInt(text -> column.count(column.codeOf(text))).sum();
    boolean alsoBare =
        padded.stream().anyMatch(text -> column.codeOf(Text.strip(text)) != TableColumn.NULL);
    return new Proposal(
        column,
        "Trim white space",
        "%d of %s have white space at an end, such as %s."
            .formatted(
                cells, Proposal.count(column.present(), "value"), Values.quote(padded.get(0))),
        alsoBare || cells * 2 < column.present(),
        List.of(StepText.step("trim", "column", column.name())));
  }

  /** Spellings that differ only in case or spaces become the one that most of them have. */
  static @Nullable Proposal caseAndSpacing(TableColumn column) {
    Map<String, List<Integer>> alike = new LinkedHashMap<>();
    column
        .texts()
        .forEach(
            code ->
                alike
                    .computeIfAbsent(plain(column.text(code)), first -> new ArrayList<>())
                    .add(code));
    Map<String, Object> usual = new LinkedHashMap<>();
    for (List<Integer> codes : alike.values()) {
      int most = Collections.max(codes, Comparator.comparingInt(code -> column.count((int) code)));
      for (int code : codes) {
        if (code != most && column.count(most) >= Math.max(3, 2 * column.count(code))) {
          usual.put(column.text(code), column.text(most));
        }
      }
    }
    if (usual.isEmpty()) {
      return null;
    }
    String first = usual.keySet().iterator().next();
    return new Proposal(
        column,
        "Use the usual case and spacing",
        "%s at least twice as frequent in another case or spacing, as %s is as %s."
            .formatted(
                Proposal.count(usual.size(), "value") + (usual.size() == 1 ? " is" : " are"),
                Values.quote(first),
                Values.quote(usual.get(first))),
        true,
        List.of(StepText.step("standardize", "column", column.name(), "values", usual)));
  }

  private static String plain(String text) {
    return SPACES.matcher(Text.fold(text)).replaceAll(" ");
  }

  private static List<String> changedBy(TableColumn column, UnaryOperator<String> edit) {
    return column
        .texts()
        .mapToObj(column::text)
        .filter(text -> !edit.apply(text).equals(text))
        .toList();
  }
}
