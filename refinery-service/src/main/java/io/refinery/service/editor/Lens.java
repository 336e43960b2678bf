package io.refinery.service.editor;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.engine.expression.ConditionForm;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(name = "EditorLens", description = "How a grid is looked at. It changes no data.")
public record Lens(
    @Schema(description = "How many of the last steps have their changes marked as one.")
        int together,
    @Schema(description = "The columns that are left out.") List<String> hidden,
    @Schema(description = "What the rows that are shown must meet.", nullable = true)
        @Nullable ConditionForm where,
    @Schema(description = "The objects and lists whose fields are shown as columns.")
        @Nullable List<String> opened) {
  public static final Lens PLAIN = new Lens(1, List.of(), null, null);

  public Lens {
    hidden = List.copyOf(hidden);
  }

  /** The columns in sight: each that is not hidden, and after one that is opened, its fields. */
  List<Column> shown(List<Column> columns) {
    List<Column> shown = new ArrayList<>();
    for (Column column : columns) {
      if (!hidden.contains(column.name())) {
        shown.add(column);
        if (opened != null && opened.contains(column.name())) {
          shown.addAll(shown(Grid.fieldsOf(column)));
        }
      }
    }
    return shown;
  }

  /** A condition that does not fit the columns selects no row. */
  Predicate<Line> selects(RowSchema rowSchema) {
    String expression = where == null ? "" : where.write(rowSchema);
    if (expression.isEmpty()) {
      return line -> true;
    }
    try {
      Term condition =
          new ExpressionEditor(rowSchema, new Node.Mapping(List.of(), new Span(0, 0)), null)
              .compile(expression);
      return line -> condition.evaluate(line.row()) instanceof Boolean met && met;
    } catch (Refusal unfit) {
      return line -> false;
    }
  }
}
