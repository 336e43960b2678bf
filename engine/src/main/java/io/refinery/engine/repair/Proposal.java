package io.refinery.engine.repair;

import io.refinery.engine.value.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A repair before it has been tried on the rows. */
record Proposal(
    List<String> columns,
    String title,
    String evidence,
    boolean sure,
    List<Map<String, Object>> steps) {

  Proposal(
      TableColumn column,
      String title,
      String evidence,
      boolean sure,
      List<Map<String, Object>> steps) {
    this(List.of(column.name()), title, evidence, sure, steps);
  }

  /** Whether its steps reject a value that they cannot read. */
  boolean converts() {
    return steps.stream()
        .anyMatch(step -> List.of("convert", "parse_number").contains(step.get("op")));
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Rounded down, so that only all is 100%. */
  static String percent(double share) {
    return (int) (share * 100) + "%";
  }

  /** The first few, in quotes. */
  static String some(Collection<String> texts) {
    return texts.stream().limit(3).map(Values::quote).collect(Collectors.joining(", "))
        + (texts.size() > 3 ? " and " + (texts.size() - 3) + " more" : "");
  }

  /** A pattern that matches just this text. */
  static String literally(String text) {
    return text.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0");
  }

  static String anyOf(Collection<String> texts) {
    return texts.stream()
        .sorted(Comparator.comparing(String::length).reversed())
        .map(Proposal::literally)
        .collect(Collectors.joining("|"));
  }
}
