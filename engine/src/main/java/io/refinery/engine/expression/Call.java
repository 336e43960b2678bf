package io.refinery.engine.expression;

import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;

/** A call as it was written, for whoever gives it its meaning. */
public final class Call {
  private final Syntax syntax;
  private final Compiler compiler;

  Call(Syntax syntax, Compiler compiler) {
    this.syntax = syntax;
    this.compiler = compiler;
  }

  /** The function's name, in lower case. */
  public String name() {
    return Text.lower(syntax.name());
  }

  public int argumentCount() {
    return syntax.parts().size();
  }

  /** Compiles an argument in the vocabulary of the call itself. */
  public Term argument(int index) {
    return compiler.compile(syntax.parts().get(index));
  }

  /** The same for an argument that is to be a list, in which {@code [*]} means every item. */
  Term list(int index) {
    return compiler.compile(syntax.parts().get(index), true);
  }

  Lambda lambda(int index, Term list) {
    return compiler.lambda(syntax.parts().get(index), list);
  }

  public Term argument(int index, Vocabulary vocabulary) {
    return new Compiler(scope(), vocabulary).compile(syntax.parts().get(index));
  }

  /** The same for calls that differ only in spaces, brackets and the case of names. */
  public String meaning() {
    return Json.write(syntax.meaning());
  }

  public Place place() {
    return syntax.place();
  }

  public Scope scope() {
    return compiler.scope();
  }

  /** The column of this name, as if it stood in the call's place. */
  public Term column(String name) {
    return compiler.column(name, place());
  }
}
