package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.engine.step.Scope;

/** An expression where a flow gives it: parsed, but not yet checked against any columns. */
@Written(as = "expression", schema = "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}")
public final class Expression {
  private final Syntax syntax;

  private Expression(Syntax syntax) {
    this.syntax = syntax;
  }

  public static Expression read(Node node) {
    Node.Scalar source = Scalars.scalar(node);
    if (source.text().length() > Limits.FLOW_BYTES) {
      throw new Refusal(source.span(), "this expression is longer than a flow may be", null);
    }
    return new Expression(Parser.parse(source));
  }

  /** Checks names and types against the columns that reach a step, or throws a refusal. */
  public Term compile(Scope scope) {
    return compile(scope, Vocabulary.PLAIN);
  }

  public Term compile(Scope scope, Vocabulary vocabulary) {
    return new Compiler(scope, vocabulary).compile(syntax);
  }

  /** As {@link #compile}, for a term that gives true, false, null or a failure. */
  public Term condition(Scope scope) {
    return compile(scope).asCondition();
  }

  Syntax syntax() {
    return syntax;
  }

  public Span span() {
    return syntax.place().span();
  }

  /** The expression as it was written. */
  public String text() {
    return syntax.place().text();
  }
}
