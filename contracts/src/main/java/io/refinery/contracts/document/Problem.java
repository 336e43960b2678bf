package io.refinery.contracts.document;

import org.jspecify.annotations.Nullable;

/**
 * Something wrong with, or worth knowing about, a document: where, what, and what to do.
 *
 * @param step the id of the step that it concerns
 */
public record Problem(Span span, @Nullable String step, String message, @Nullable String fix) {
  private static final int EXCERPT_WIDTH = 140;

  public Problem(Span span, String message, @Nullable String fix) {
    this(span, null, message, fix);
  }

  public Problem inStep(String id) {
    return new Problem(span, id, message, fix);
  }

  /** The line in {@code text}, from 1. */
  public int line(String text) {
    return 1 + (int) text.chars().limit(start(text)).filter(c -> c == '\n').count();
  }

  /** The column in {@code text}, from 1. */
  public int column(String text) {
    return 1 + text.codePointCount(lineStart(text), start(text));
  }

  /** The message as people read it: position, the line with the place marked, then the fix. */
  public String render(String fileName, String text) {
    StringBuilder out = new StringBuilder();
    out.append(fileName).append(':').append(line(text)).append(':').append(column(text));
    out.append(step == null ? ": " : ": step \"" + step + "\": ").append(message);
    appendExcerpt(out, text);
    return fix == null ? out.toString() : out.append("\n  ").append(fix).toString();
  }

  private void appendExcerpt(StringBuilder out, String text) {
    int start = start(text);
    int from = Math.max(lineStart(text), start - EXCERPT_WIDTH * 2 / 3);
    String rest = text.substring(from, Math.min(text.length(), from + EXCERPT_WIDTH));
    String line = rest.lines().findFirst().orElse("").replaceAll("\\p{Cntrl}", " ");
    if (line.isBlank()) {
      return;
    }
    int indent = Math.min(line.length() - line.stripLeading().length(), start - from);
    int end = Math.max(start, Math.min(span.end(), from + line.length()));
    out.append("\n  ").append(line.substring(indent).stripTrailing());
    out.append("\n  ").append(" ".repeat(text.codePointCount(from + indent, start)));
    out.append("^".repeat(Math.max(1, text.codePointCount(start, end))));
  }

  private int start(String text) {
    return Math.min(span.start(), text.length());
  }

  private int lineStart(String text) {
    return text.lastIndexOf('\n', start(text) - 1) + 1;
  }
}
