package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.expression.Token.Kind;
import io.refinery.engine.value.Arithmetic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expression, with one method for each level of precedence, the loosest first. Most
 * keywords count only where an operator can stand, so a column may be called end or like.
 */
final class Parser {
  private final Tokens tokens;
  private int nesting;

  private Parser(Node.Scalar source) {
    tokens = new Tokens(source);
  }

  static Syntax parse(Node.Scalar source) {
    Parser parser = new Parser(source);
    Syntax whole = parser.or();
    if (parser.tokens.peek().kind() != Kind.END) {
      throw parser.tokens.unexpected("an operator");
    }
    return whole;
  }

  private Syntax inner() {
    return nested(this::or);
  }

  private Syntax or() {
    return joined(Form.OR, "or", "||", () -> joined(Form.AND, "and", "&&", this::comparison));
  }

  private Syntax joined(Form form, String word, String symbol, Supplier<Syntax> operand) {
    List<Syntax> parts = new ArrayList<>();
    do {
      parts.add(operand.get());
    } while (tokens.take(word) || tokens.take(symbol));
    return parts.size() == 1 ? parts.get(0) : node(form, null, parts);
  }

  private Syntax comparison() {
    Syntax left = sum();
    Relation relation = Relation.of(tokens.peek());
    if (relation == null) {
      return tokens.take("is") ? is(left) : test(left);
    }
    tokens.take();
    Syntax comparison = node(Form.COMPARISON, relation, List.of(left, sum()));
    if (Relation.of(tokens.peek()) != null) {
      throw tokens
          .peek()
          .place()
          .refusal("one comparison cannot follow another", "write a < b and b < c");
    }
    return comparison;
  }

  private Syntax is(Syntax subject) {
    Relation relation = tokens.take("not") ? Relation.UNEQUAL : Relation.EQUAL;
    if (Stream.of("null", "true", "false").noneMatch(tokens.peek()::is)) {
      throw tokens.unexpected("null, true or false");
    }
    return node(Form.COMPARISON, relation, List.of(subject, primary()));
  }

  private Syntax test(Syntax subject) {
    boolean negated = tokens.take("not");
    List<Syntax> parts = new ArrayList<>(List.of(subject));
    Form form;
    if (tokens.take("in")) {
      form = Form.IN;
      boolean square = tokens.take("[");
      if (!square) {
        tokens.require("(");
      }
      parts.addAll(list(square ? "]" : ")"));
    } else if (tokens.take("between")) {
      form = Form.BETWEEN;
      parts.add(sum());
      tokens.require("and");
      parts.add(sum());
    } else if (tokens.take("like")) {
      form = Form.LIKE;
      parts.add(sum());
    } else if (negated) {
      throw tokens.unexpected("in, between or like");
    } else {
      return subject;
    }
    Syntax test = node(form, null, parts);
    return negated ? node(Form.NOT, null, List.of(test)) : test;
  }

  private Syntax sum() {
    Syntax left = product();
    while (tokens.peek().is("+") || tokens.peek().is("-")) {
      Arithmetic operator = tokens.take().is("+") ? Arithmetic.ADD : Arithmetic.SUBTRACT;
      left = node(Form.ARITHMETIC, operator, List.of(left, product()));
    }
    return left;
  }

  private Syntax product() {
    Syntax left = prefixed();
    while (true) {
      Arithmetic operator;
      if (tokens.take("*")) {
        operator = Arithmetic.MULTIPLY;
      } else if (tokens.take("/")) {
        operator = Arithmetic.DIVIDE;
      } else if (tokens.take("%")) {
        operator = Arithmetic.REMAINDER;
      } else {
        return left;
      }
      left = node(Form.ARITHMETIC, operator, List.of(left, prefixed()));
    }
  }

  private Syntax prefixed() {
    Place start = tokens.peek().place();
    if (tokens.take("not") || tokens.take("!")) {
      return node(Form.NOT, null, List.of(nested(this::comparison)), start);
    } else if (!tokens.take("-")) {
      return path();
    }
    return tokens.peek().kind() == Kind.NUMBER
        ? Syntax.number("-" + tokens.take().text(), tokens.since(start))
        : node(Form.NEGATIVE, null, List.of(nested(this::prefixed)), start);
  }

  private Syntax path() {
    Syntax path = primary();
    while (true) {
      Syntax key;
      if (tokens.take("[")) {
        if (tokens.take("*")) {
          tokens.require("]");
          path = node(Form.EVERY_ITEM, null, List.of(path));
          continue;
        }
        key = inner();
        tokens.require("]");
      } else if (!tokens.take(".")) {
        return path;
      } else if (tokens.peek().isName()) {
        Token name = tokens.take();
        key = Syntax.literal(name.text(), name.place());
      } else {
        throw tokens.unexpected("a field's name");
      }
      path = node(Form.MEMBER, null, List.of(path, key));
    }
  }

  private Syntax primary() {
    Token token = tokens.peek();
    Place start = token.place();
    if (tokens.take("(")) {
      Syntax inner = inner();
      tokens.require(")");
      return goesThroughItems(inner)
          ? node(Form.BRACKETS, null, List.of(inner), start)
          : node(inner.form(), inner.value(), inner.parts(), start);
    } else if (tokens.take("[")) {
      return node(Form.LIST, null, list("]"), start);
    } else if (tokens.take("{")) {
      return node(Form.OBJECT, null, fields(), start);
    } else if (tokens.take("$col")) {
      return node(Form.CURRENT_COLUMN, null, List.of(), start);
    }
    return switch (token.kind()) {
      case NUMBER -> Syntax.number(tokens.take().text(), start);
      case TEXT -> Syntax.literal(tokens.take().text(), start);
      case QUOTED_NAME -> node(Form.COLUMN, tokens.take().text(), List.of(), start);
      case NAME -> named(tokens.take());
      case SYMBOL, END -> throw tokens.unexpected("a value");
    };
  }

  private Syntax named(Token name) {
    Token next = tokens.peek();
    if (name.is("true") || name.is("false")) {
      return Syntax.literal(name.is("true"), name.place());
    } else if (name.is("null")) {
      if (tokens.take("(")) {
        tokens.require(")");
      }
      return Syntax.literal(null, tokens.since(name.place()));
    } else if (name.is("case") && startsCase(next)) {
      return cases(name.place());
    } else if (!tokens.take("(")) {
      return node(Form.COLUMN, name.text(), List.of(), name.place());
    } else if (name.is("count") && tokens.take("*")) {
      tokens.require(")");
      return node(Form.CALL, name.text(), List.of(), name.place());
    }
    return node(Form.CALL, name.text(), list(")"), name.place());
  }

  private static boolean startsCase(Token next) {
    return next.kind() == Kind.SYMBOL
        ? next.is("(") || next.is("$col")
        : next.kind() != Kind.END
            && Stream.of("is", "in", "not", "like", "between", "and", "or").noneMatch(next::is);
  }

  private Syntax cases(Place start) {
    List<Syntax> parts = new ArrayList<>();
    Form form = tokens.peek().is("when") ? Form.CASE : Form.CASE_OF;
    if (form == Form.CASE_OF) {
      parts.add(inner());
    }
    tokens.require("when");
    do {
      parts.add(inner());
      tokens.require("then");
      parts.add(inner());
    } while (tokens.take("when"));
    parts.add(tokens.take("else") ? inner() : Syntax.literal(null, start));
    tokens.require("end");
    return node(form, null, parts, start);
  }

  /** What follows an opening bracket, with the closing one. */
  private List<Syntax> list(String closing) {
    List<Syntax> items = new ArrayList<>();
    while (hasMore(items, closing)) {
      items.add(tokens.peek().isName() && tokens.afterNext().is("->") ? lambda() : inner());
    }
    return items;
  }

  private List<Syntax> fields() {
    List<Syntax> pairs = new ArrayList<>();
    while (hasMore(pairs, "}")) {
      if (!tokens.peek().isName() && tokens.peek().kind() != Kind.TEXT) {
        throw tokens.unexpected("a field's name");
      }
      Token name = tokens.take();
      tokens.require(":");
      pairs.add(Syntax.literal(name.text(), name.place()));
      pairs.add(inner());
    }
    return pairs;
  }

  private boolean hasMore(List<Syntax> soFar, String closing) {
    if (tokens.take(closing)) {
      return false;
    } else if (!soFar.isEmpty() && !tokens.take(",")) {
      throw tokens.unexpected("\",\" or \"" + closing + "\"");
    }
    return true;
  }

  private Syntax lambda() {
    Token name = tokens.take();
    tokens.require("->");
    return node(Form.LAMBDA, name.text(), List.of(inner()), name.place());
  }

  private static boolean goesThroughItems(Syntax syntax) {
    return syntax.form() == Form.EVERY_ITEM
        || (syntax.form() == Form.MEMBER && goesThroughItems(syntax.parts().get(0)));
  }

  private Syntax nested(Supplier<Syntax> inside) {
    if (++nesting > Limits.NESTING) {
      throw tokens
          .peek()
          .place()
          .refusal(
              "this is nested more than " + Limits.NESTING + " levels deep",
              "use case when, or spread the work over several steps");
    }
    Syntax syntax = inside.get();
    nesting--;
    return syntax;
  }

  private Syntax node(Form form, @Nullable Object value, List<Syntax> parts) {
    return node(form, value, parts, parts.get(0).place());
  }

  private Syntax node(Form form, @Nullable Object value, List<Syntax> parts, Place start) {
    return Syntax.of(form, value, parts, tokens.since(start));
  }
}
