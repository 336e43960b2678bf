package io.refinery.engine.expression;

import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Arithmetic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each part of an expression its meaning and its type. */
record Compiler(Scope scope, Vocabulary vocabulary) {
  Term compile(Syntax syntax) {
    Term term =
        switch (syntax.form()) {
          case LITERAL -> Term.constant(syntax.value());
          case COLUMN -> column(syntax.name(), syntax.place());
          case CURRENT_COLUMN -> currentColumn(syntax.place());
          case CALL -> call(syntax);
          case MEMBER -> member(syntax);
          case NEGATIVE -> Calculation.negative(parts(syntax).get(0));
          case ARITHMETIC -> Calculation.of((Arithmetic) operator(syntax), parts(syntax));
          case COMPARISON -> Conditions.comparison((Relation) operator(syntax), parts(syntax));
          case NOT -> Conditions.not(parts(syntax).get(0));
          case AND -> Conditions.until(false, parts(syntax));
          case OR -> Conditions.until(true, parts(syntax));
          case IN -> Conditions.in(parts(syntax));
          case BETWEEN -> Conditions.between(parts(syntax));
          case LIKE -> Like.of(parts(syntax));
          case CASE -> Branches.byCondition(parts(syntax));
          case CASE_OF -> Branches.byValue(parts(syntax));
        };
    return term.at(syntax.place());
  }

  Term column(String name, Place place) {
    if (name.isEmpty()) {
      throw place.refusal("a column needs a name", null);
    }
    Term supplied = vocabulary.column(name, place);
    if (supplied != null) {
      return supplied;
    }
    Column known = scope.rowSchema().find(name);
    if (known == null && scope.rowSchema().isClosed() && isQuotedInYamlOnly(place)) {
      throw place.refusal(
          "there is no column \"" + name + "\" here",
          "YAML takes these quotes off, so text is written \"'" + name + "'\"");
    }
    return Term.reading(scope.column(new ColumnName(name, place.span())));
  }

  private boolean isQuotedInYamlOnly(Place place) {
    return place.source().written().equals("'" + place.text() + "'")
        && Lexer.isPlainName(place.text())
        && Spelling.nearest(place.text(), scope.rowSchema().names()) == null;
  }

  private Term currentColumn(Place place) {
    String name = vocabulary.currentColumn();
    if (name == null) {
      throw place.refusal(
          "$col stands for a step's own column, and here there is none", "write the column's name");
    }
    return column(name, place);
  }

  private Term call(Syntax syntax) {
    Call call = new Call(syntax, this);
    Term supplied = vocabulary.call(call);
    if (supplied != null) {
      return supplied;
    }
    DeclaredFunction function = FunctionCatalogue.find(call.name());
    if (function == null) {
      Place place = syntax.place();
      int start = place.from() + place.text().indexOf(syntax.name());
      throw new Place(place.source(), start, start + syntax.name().length())
          .refusal(
              "there is no function \"" + syntax.name() + "\" here",
              FunctionCatalogue.fixForUnknown(call.name(), vocabulary.calls()));
    }
    return function.compile(call);
  }

  /** A file or a step that flattens objects makes columns with names such as address.city. */
  private Term member(Syntax syntax) {
    String dotted = dottedName(syntax);
    if (dotted != null && scope.rowSchema().find(dotted) != null) {
      return column(dotted, syntax.place());
    }
    List<Term> parts = parts(syntax);
    Term member = Members.of(parts.get(0), parts.get(1));
    if (dotted == null || scope.rowSchema().isClosed()) {
      return member;
    }
    Slot flat = new Slot(dotted);
    return Term.of(
        Type.ANY, row -> flat.position(row) == Shape.ABSENT ? member.evaluate(row) : flat.get(row));
  }

  private static @Nullable String dottedName(Syntax syntax) {
    if (syntax.form() != Form.MEMBER) {
      return syntax.form() == Form.COLUMN ? syntax.name() : null;
    }
    Syntax key = syntax.parts().get(1);
    boolean named = key.form() == Form.LITERAL && key.value() instanceof String;
    String start = named ? dottedName(syntax.parts().get(0)) : null;
    return start == null ? null : start + "." + key.name();
  }

  private static Object operator(Syntax syntax) {
    return Objects.requireNonNull(syntax.value());
  }

  private List<Term> parts(Syntax syntax) {
    List<Term> terms = new ArrayList<>();
    for (Syntax part : syntax.parts()) {
      terms.add(compile(part));
    }
    return terms;
  }
}
