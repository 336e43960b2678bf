package io.refinery.engine.expression;

import io.refinery.contracts.document.Spelling;
import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each part of an expression its meaning and its type. */
record Compiler(Scope scope, Vocabulary vocabulary, List<Variable> variables) {
  private static final Set<Form> READINGS =
      Set.of(Form.COLUMN, Form.CURRENT_COLUMN, Form.MEMBER, Form.EVERY_ITEM);

  /** The item of a lambda that the expression stands in. */
  record Variable(String name, Term item) {}

  Compiler(Scope scope, Vocabulary vocabulary) {
    this(scope, vocabulary, List.of());
  }

  Term compile(Syntax syntax) {
    return compile(syntax, false);
  }

  /** See {@link PathCompiler#compile} for what it means that a list is wanted. */
  Term compile(Syntax syntax, boolean isListWanted) {
    Term term = uncounted(syntax, isListWanted);
    String own = vocabulary.currentColumn();
    boolean repeats = !variables.isEmpty() || (own != null && own.contains(Contents.ITEM));
    return repeats && READINGS.contains(syntax.form()) ? term.counted() : term;
  }

  /** The lambda that is a function's last argument, for the items of this list. */
  Lambda lambda(Syntax syntax, Term list) {
    if (syntax.form() != Form.LAMBDA) {
      throw syntax
          .place()
          .refusal(
              "a name for the item and an arrow are needed here", "write it like i -> i.qty > 0");
    }
    List<Variable> inner = new ArrayList<>(variables);
    inner.add(
        0, new Variable(syntax.name(), Lambda.item(variables.size(), list.contents().itemOrAny())));
    return new Lambda(
        new Compiler(scope, vocabulary, inner).compile(syntax.parts().get(0)), variables.size());
  }

  /** The item that a name stands for, if it is that of a lambda. It hides any such column. */
  @Nullable Term variable(String name) {
    return variables.stream()
        .filter(each -> Text.fold(each.name).equals(Text.fold(name)))
        .map(Variable::item)
        .findFirst()
        .orElse(null);
  }

  Term uncounted(Syntax syntax, boolean isListWanted) {
    Term term =
        switch (syntax.form()) {
          case LITERAL -> Term.constant(syntax.value());
          case COLUMN ->
              Objects.requireNonNullElseGet(
                  variable(syntax.name()), () -> column(syntax.name(), syntax.place()));
          case CURRENT_COLUMN -> currentColumn(syntax.place());
          case CALL -> call(syntax);
          case MEMBER, EVERY_ITEM -> PathCompiler.compile(syntax, this, isListWanted);
          case BRACKETS -> compile(syntax.parts().get(0), isListWanted);
          case LIST -> Literals.list(parts(syntax));
          case OBJECT -> Literals.object(parts(syntax));
          case LAMBDA ->
              throw syntax
                  .place()
                  .refusal(
                      "a lambda cannot stand here",
                      "it is the last argument of map, filter, any or all");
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
