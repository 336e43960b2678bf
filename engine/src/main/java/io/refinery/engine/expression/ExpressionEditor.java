package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.OnError;
import io.refinery.engine.step.Scope;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an editor needs for an expression that stands alone. Spans are offsets into its text.
 *
 * @param rowSchema the columns that reach it
 * @param currentColumn the column that {@code $col} stands for, if there is one
 */
public record ExpressionEditor(
    RowSchema rowSchema, Node.Mapping constants, @Nullable String currentColumn) {
  /** The type of an expression that is sound, or else what is wrong with it. */
  public record Verdict(@Nullable Type type, List<Problem> problems) {}

  /** A column's name as an expression writes it. */
  public static String written(String column) {
    return Completions.written(column);
  }

  /** Text as an expression writes it. */
  public static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** A sound expression with other text wherever it reads this column. */
  public static String replacing(String expression, String column, String with) {
    StringBuilder text = new StringBuilder(expression);
    Syntax syntax = ConditionForm.parse(expression);
    if (syntax != null) {
      replace(syntax, column, with, text);
    }
    return text.toString();
  }

  /** Works from the right, so that the places still to come stay true. */
  private static void replace(Syntax syntax, String column, String with, StringBuilder text) {
    if (syntax.form() == Syntax.Form.COLUMN && syntax.name().equalsIgnoreCase(column)) {
      text.replace(syntax.place().from(), syntax.place().to(), with);
    }
    for (int i = syntax.parts().size() - 1; i >= 0; i--) {
      replace(syntax.parts().get(i), column, with, text);
    }
  }

  /** What fits at the cursor, the best first. */
  public List<Completion> complete(String text, int cursor) {
    return complete(text, cursor, List.of());
  }

  /** A function that only some steps have. */
  public record Offer(String name, String signature, String help) {}

  /** The same, with a step's own functions. */
  public List<Completion> complete(String text, int cursor, List<Offer> more) {
    return text.length() > Limits.FLOW_BYTES
        ? List.of()
        : new Completions(this, text, Math.max(0, Math.min(cursor, text.length())), more).ranked();
  }

  public Verdict check(String text) {
    try {
      return new Verdict(compile(text).type(), List.of());
    } catch (Refusal refusal) {
      return new Verdict(null, refusal.problems());
    }
  }

  /** The expression, ready for rows, or a {@link Refusal}. */
  public Term compile(String text) {
    Compilation compilation =
        new Compilation(Environment.bounded(Datasets.of(Map.of())), constants, rowSchema);
    Node.Mapping step = new Node.Mapping(List.of(), new Span(0, text.length()));
    Scope scope = new Scope(compilation, step, "", 1, new OnError.Reject());
    Vocabulary vocabulary =
        currentColumn == null ? Vocabulary.PLAIN : Vocabulary.writing(currentColumn);
    return Expression.read(Node.Scalar.of(text)).compile(scope, vocabulary);
  }
}
