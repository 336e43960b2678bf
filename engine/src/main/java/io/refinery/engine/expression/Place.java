package io.refinery.engine.expression;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import org.jspecify.annotations.Nullable;

/** A stretch of an expression's text. Its place in the flow is worked out only for a message. */
public record Place(Node.Scalar source, int from, int to) {
  static final Place NOWHERE = new Place(Node.Scalar.of(""), 0, 0);

  public String text() {
    return source.text().substring(from, to);
  }

  public Span span() {
    return source.spanOf(from, to);
  }

  public Refusal refusal(String message, @Nullable String fix) {
    return new Refusal(span(), message, fix);
  }

  Place through(Place last) {
    return new Place(source, from, last.to);
  }
}
