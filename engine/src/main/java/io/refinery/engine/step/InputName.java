package io.refinery.engine.step;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;

/**
 * A source, step or route where a step names it as its second input. A parameter of this type is
 * wired into the flow's graph, and {@link Scope#secondInput} gives its columns.
 */
@Written(as = "input", schema = "{\"type\": [\"string\", \"number\"]}")
public record InputName(String text, Span span) {
  public static InputName read(Node node) {
    if (node instanceof Node.Sequence) {
      throw new Refusal(
          node.span(),
          "one input is needed here",
          "merge them in a step above, with input: [a, b], and name that step");
    }
    return new InputName(Scalars.scalar(node).text(), node.span());
  }
}
