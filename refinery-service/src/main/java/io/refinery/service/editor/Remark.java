package io.refinery.service.editor;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link Problem}, placed so that a form can show it as well as the text can. */
@Schema(
    name = "EditorRemark",
    description = "Something wrong with a draft, or worth knowing about it.")
public record Remark(
    String message,
    @Schema(nullable = true) @Nullable String fix,
    @Schema(description = "The keys and indexes that lead to it, such as steps, 2, column.")
        List<String> path,
    @Schema(description = "Its place in the flow's text.") Span inText,
    @Schema(description = "Its place within the value at that path.") Span inValue,
    @Schema(description = "Whether it is only that a branch has no target yet.")
        boolean unfinished) {

  static Remark of(Problem problem, @Nullable Node document, boolean unfinished) {
    Span at = problem.span();
    List<String> path = new ArrayList<>();
    Node node = document;
    for (Node inner = document; inner != null; inner = descend(inner, at, path)) {
      node = inner;
    }
    Span inValue =
        node instanceof Node.Scalar value
            ? new Span(offset(value, at.start()), offset(value, at.end()))
            : new Span(0, 0);
    return new Remark(problem.message(), problem.fix(), path, at, inValue, unfinished);
  }

  private static @Nullable Node descend(Node node, Span at, List<String> path) {
    if (node instanceof Node.Sequence sequence) {
      for (int i = 0; i < sequence.items().size(); i++) {
        if (holds(sequence.items().get(i).span(), at)) {
          path.add(String.valueOf(i));
          return sequence.items().get(i);
        }
      }
    } else if (node instanceof Node.Mapping mapping && !mapping.span().equals(at)) {
      for (Node.Mapping.Entry entry : mapping.entries()) {
        if (holds(new Span(entry.key().span().start(), entry.value().span().end()), at)) {
          path.add(entry.key().text());
          return entry.value();
        }
      }
    }
    return null;
  }

  private static boolean holds(Span outer, Span inner) {
    return outer.start() <= inner.start() && inner.end() <= outer.end();
  }

  /** How many of a value's characters stand before this place in the document. */
  private static int offset(Node.Scalar value, int place) {
    int low = 0;
    int high = value.text().length();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (value.spanOf(middle, middle).start() < place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
