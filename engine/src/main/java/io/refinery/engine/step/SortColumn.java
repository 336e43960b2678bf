package io.refinery.engine.step;

import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.engine.row.RowSchema;

/** A column to sort by, where a flow gives it. A leading minus means descending. */
@Written(as = "column, or -column for descending", schema = "{\"type\": [\"string\", \"number\"]}")
public record SortColumn(ColumnName written) {
  public static SortColumn read(Node node) {
    return new SortColumn(ColumnName.read(node));
  }

  /** A column whose own name starts with a minus is taken at its word. */
  boolean isDescending(RowSchema rowSchema) {
    String text = written.text();
    return text.length() > 1 && text.startsWith("-") && rowSchema.find(text) == null;
  }
}
