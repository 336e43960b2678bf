package io.refinery.contracts.report;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link Problem} as it crosses the wire. */
@Schema(description = "Something wrong with a request, or worth knowing about it.")
public record Finding(
    @Schema(description = "What was found.") String message,
    @Schema(description = "What to do about it.", nullable = true) @Nullable String fix,
    @Schema(description = "The id of the step that it concerns.", nullable = true)
        @Nullable String step,
    @Schema(nullable = true) @Nullable Position position) {

  private static final int MOST = 20;
  private static final int LONGEST_TEXT = 600;
  private static final int LONGEST_STEP = 100;

  @Schema(description = "A stretch of a flow's text.")
  public record Position(
      @Schema(description = "Its first line, from 1.") int line,
      @Schema(description = "Its first column, from 1.") int column,
      @Schema(description = "Its start, in UTF-16 units from 0.") int start,
      @Schema(description = "Its end, exclusive.") int end) {}

  public static Finding of(String message) {
    return new Finding(shortened(message, LONGEST_TEXT), null, null, null);
  }

  /** The first problems of a text, cut short so that a verdict always fits a Kafka record. */
  public static List<Finding> in(String text, List<Problem> problems) {
    return problems.stream().limit(MOST).map(problem -> located(problem, text)).toList();
  }

  private static Finding located(Problem problem, String text) {
    Span span = problem.span();
    return new Finding(
        shortened(problem.message(), LONGEST_TEXT),
        problem.fix() == null ? null : shortened(problem.fix(), LONGEST_TEXT),
        problem.step() == null ? null : shortened(problem.step(), LONGEST_STEP),
        new Position(
            problem.line(text),
            problem.column(text),
            Math.min(span.start(), text.length()),
            Math.min(span.end(), text.length())));
  }

  private static String shortened(String text, int most) {
    return text.length() > most ? text.substring(0, most) + "…" : text;
  }

  public static String render(List<Finding> findings, String fileName, String text) {
    return findings.stream()
        .map(finding -> finding.render(fileName, text))
        .collect(Collectors.joining("\n"));
  }

  private String render(String fileName, String text) {
    return position == null
        ? message
        : new Problem(new Span(position.start(), position.end()), step, message, fix)
            .render(fileName, text);
  }
}
