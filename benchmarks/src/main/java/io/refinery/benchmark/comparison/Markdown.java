package io.refinery.benchmark.comparison;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tables that leave out what was not measured. */
final class Markdown {
  private Markdown() {}

  static String table(String head, Stream<String> rows) {
    String body = rows.collect(Collectors.joining());
    return body.isEmpty() ? "" : head + body;
  }

  static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  static String number(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
