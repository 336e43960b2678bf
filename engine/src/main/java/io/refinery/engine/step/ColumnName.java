package io.refinery.engine.step;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;

/** A column's name where a flow gives it. */
@Written(as = "column", schema = "{\"type\": [\"string\", \"number\", \"boolean\"]}")
public record ColumnName(String text, Span span) {
  public static ColumnName read(Node node) {
    String text = Scalars.scalar(node).text();
    if (text.isEmpty()) {
      throw new Refusal(node.span(), "a column needs a name", null);
    }
    return new ColumnName(text, node.span());
  }

  /** A name that follows from this one, for a column that the step makes. */
  public ColumnName renamed(String newText) {
    return new ColumnName(newText, span);
  }
}
