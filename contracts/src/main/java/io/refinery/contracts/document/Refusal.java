package io.refinery.contracts.document;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A flow, or another document, cannot be used for the reasons given. */
public final class Refusal extends RuntimeException {
  private static final int MOST_SHOWN = 20;

  private final transient List<Problem> problems;

  public Refusal(List<Problem> problems) {
    super(problems.get(0).message(), null, false, false);
    this.problems = List.copyOf(problems);
  }

  public Refusal(Span span, String message, @Nullable String fix) {
    this(List.of(new Problem(span, message, fix)));
  }

  public List<Problem> problems() {
    return problems;
  }

  public String render(String fileName, String text) {
    String shown =
        problems.stream()
            .limit(MOST_SHOWN)
            .map(problem -> problem.render(fileName, text))
            .collect(joining("\n"));
    int more = problems.size() - MOST_SHOWN;
    return more > 0 ? shown + "\n… and " + more + " more" : shown;
  }
}
