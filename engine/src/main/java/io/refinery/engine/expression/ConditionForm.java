package io.refinery.engine.expression;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A condition as a form shows it. It turns into an expression and back.")
public record ConditionForm(
    @Schema(description = "Whether one true clause is enough, rather than all.") boolean any,
    List<Clause> clauses) {

  public ConditionForm {
    clauses = List.copyOf(clauses);
  }

  /** Null if the expression says more than a form can, or is at fault. */
  public static @Nullable ConditionForm read(String expression) {
    Syntax whole = parse(expression);
    if (whole == null) {
      return null;
    }
    boolean any = whole.form() == Syntax.Form.OR;
    List<Clause> clauses = new ArrayList<>();
    for (Syntax part : any || whole.form() == Syntax.Form.AND ? whole.parts() : List.of(whole)) {
      Clause clause = ClauseReader.read(part);
      if (clause == null) {
        return null;
      }
      clauses.add(clause);
    }
    return new ConditionForm(any, clauses);
  }

  static @Nullable Syntax parse(String expression) {
    try {
      return Expression.read(Node.Scalar.of(expression)).syntax();
    } catch (Refusal unreadable) {
      return null;
    }
  }

  /**
   * The expression for rows with these columns. Clauses that are not filled in yet are left out.
   */
  public String write(RowSchema rowSchema) {
    return clauses.stream()
        .filter(Clause::filledIn)
        .map(clause -> clause.write(rowSchema))
        .collect(Collectors.joining(any ? " or " : " and "));
  }
}
