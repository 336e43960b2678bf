package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;

/** How many lines of a delimited file hold the names of its columns. */
@Written(as = "true, false or a number", schema = "{\"type\": [\"boolean\", \"integer\"]}")
public record HeaderLines(int count) {
  public static HeaderLines read(Node node) {
    Object value = Scalars.scalar(node).value();
    if (value instanceof Boolean present) {
      return new HeaderLines(present ? 1 : 0);
    } else if (value instanceof Long count && count >= 0 && count < 100) {
      return new HeaderLines(count.intValue());
    }
    throw new Refusal(node.span(), "header is true, false or a number of lines below 100", null);
  }
}
