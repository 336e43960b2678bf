package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Place;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads one expression of R, with R's precedence. Pipes become the calls that they stand for. */
final class Parser {
  private static final int FORMULA = 1;
  private static final int NOT = 4;
  private static final int COMPARISON = 5;
  private static final int SIGN = 10;
  private static final double EXACT_WHOLES = 0x1p53;
  private static final Set<String> PACKAGES = Set.of("dplyr", "base", "stats", "tidyselect");
  private static final Map<String, Object> CONSTANTS =
      Map.of("TRUE", true, "FALSE", false, "Inf", Double.POSITIVE_INFINITY, "NaN", Double.NaN);
  private static final Set<String> MISSING =
      Set.of("NA", "NA_integer_", "NA_real_", "NA_character_");
  private static final Set<String> KEYWORDS =
      Set.of("NULL", "if", "else", "function", "for", "while", "repeat", "in", "next", "break");

  private final List<Token> tokens;
  private int at;
  private int nesting;

  private Parser(Node.Scalar source) {
    tokens = Lexer.tokens(source);
  }

  static Syntax parse(Node.Scalar source) {
    if (source.text().length() > Limits.FLOW_BYTES) {
      throw new Refusal(source.span(), "this code is longer than a flow may be", null);
    }
    Parser parser = new Parser(source);
    Syntax whole = parser.expression(0);
    if (parser.peek().kind() != Token.Kind.END) {
      throw parser.unexpected("%>% or the end");
    }
    return whole;
  }

  static boolean isReserved(String name) {
    return CONSTANTS.containsKey(name) || MISSING.contains(name) || KEYWORDS.contains(name);
  }

  private static int strength(Token token) {
    if (token.kind() != Token.Kind.SYMBOL) {
      return 0;
    }
    return switch (token.text()) {
      case "~" -> FORMULA;
      case "|", "||" -> 2;
      case "&", "&&" -> 3;
      case "==", "!=", "<", "<=", ">", ">=" -> COMPARISON;
      case "+", "-" -> 6;
      case "*", "/" -> 7;
      case ":" -> 9;
      case "^" -> SIGN + 1;
      default -> token.is("|>") || token.text().startsWith("%") ? 8 : 0;
    };
  }

  /** Takes operators that bind more strongly than this. */
  private Syntax expression(int floor) {
    if (++nesting > Limits.NESTING) {
      throw peek()
          .place()
          .refusal("this is nested more than " + Limits.NESTING + " levels deep", null);
    }
    Syntax left = operand();
    while (strength(peek()) > floor) {
      Token operator = tokens.get(at++);
      int strength = strength(operator);
      Syntax right = expression(operator.is("^") ? SIGN : strength);
      if (strength == COMPARISON && strength(peek()) == COMPARISON) {
        throw peek().place().refusal("comparisons do not chain", "write a < b & b < c");
      }
      left =
          operator.isPipe()
              ? piped(left, right)
              : Syntax.call(operator.text(), since(left.place()), left, right);
    }
    nesting--;
    return left;
  }

  private static Syntax piped(Syntax input, Syntax target) {
    if (target.form() != Form.NAME && (target.form() != Form.CALL || target.isOperator())) {
      throw target.refusal("a pipe leads into a call", "write it like %>% filter(qty > 0)");
    }
    List<Argument> arguments = new ArrayList<>(target.arguments());
    for (int i = 0; i < arguments.size(); i++) {
      Argument each = arguments.get(i);
      if (each.value().form() == Form.NAME && each.value().name().equals(".")) {
        arguments.set(i, new Argument(each.name(), input, each.place(), true));
        return Syntax.call(target.name(), target.place(), arguments);
      }
    }
    arguments.add(0, new Argument(null, input, input.place(), true));
    return Syntax.call(target.name(), target.place(), arguments);
  }

  private Syntax operand() {
    Token token = tokens.get(at++);
    Place place = token.place();
    switch (token.kind()) {
      case NUMBER -> {
        return number(token);
      }
      case TEXT -> {
        return Syntax.literal(token.text(), place);
      }
      case QUOTED_NAME -> {
        return Syntax.name(token.text(), place);
      }
      case NAME -> {
        return word(token);
      }
      default -> {}
    }
    if (token.is("(") || token.is("{")) {
      Syntax inner = expression(0);
      expect(token.is("(") ? ")" : "}");
      return Syntax.call("(", since(place), inner);
    } else if (token.is("-") || token.is("+") || token.is("!") || token.is("~")) {
      Syntax inner = expression(token.is("!") ? NOT : token.is("~") ? FORMULA : SIGN);
      return Syntax.call(token.text(), since(place), inner);
    } else if (token.is("\\")) {
      return lambda(place);
    }
    at--;
    throw unexpected("a value, a column or a call");
  }

  private static Syntax number(Token token) {
    boolean marked = token.text().endsWith("L");
    String digits = token.text().replace("L", "");
    double real = Double.parseDouble(digits);
    // An identifier too long for a double must not equal its neighbours.
    if (real >= EXACT_WHOLES && real < 0x1p63 && digits.matches("[0-9]+")) {
      return Syntax.literal(Long.parseLong(digits), token.place());
    } else if (marked && real == Math.rint(real) && real < EXACT_WHOLES) {
      return new Syntax(Form.LITERAL, token.text(), (long) real, List.of(), token.place(), 0);
    }
    return Syntax.literal(real, token.place());
  }

  private Syntax word(Token token) {
    String name = token.text();
    Place place = token.place();
    if (CONSTANTS.containsKey(name) || MISSING.contains(name) || name.equals("NULL")) {
      Form form = name.equals("NULL") ? Form.NULL : Form.LITERAL;
      return new Syntax(form, name, CONSTANTS.get(name), List.of(), place, 0);
    } else if (name.equals("function")) {
      return lambda(place);
    } else if (name.equals("if")) {
      return conditional(place);
    } else if (KEYWORDS.contains(name)) {
      throw place.refusal(name + " is not supported here", "a column of this name takes backticks");
    } else if (name.equals(".data") && accept("$")) {
      return Syntax.name(name(), since(place));
    } else if (accept("::")) {
      if (!PACKAGES.contains(name)) {
        throw place.refusal("the package " + name + " is not supported", null);
      } else if (peek().kind() != Token.Kind.NAME || isReserved(peek().text())) {
        throw unexpected("a function");
      }
      name = name();
    }
    if (!accept("(")) {
      return Syntax.name(name, since(place));
    }
    List<Argument> arguments = arguments();
    return Syntax.call(name, since(place), arguments);
  }

  private List<Argument> arguments() {
    List<Argument> arguments = new ArrayList<>();
    while (!accept(")")) {
      Token first = peek();
      boolean named =
          EnumSet.of(Token.Kind.NAME, Token.Kind.QUOTED_NAME, Token.Kind.TEXT)
                  .contains(first.kind())
              && tokens.get(at + 1).is("=");
      if (named && first.text().isEmpty()) {
        throw first.place().refusal("a name cannot be empty", null);
      }
      at += named ? 2 : 0;
      Syntax value = expression(0);
      arguments.add(
          named ? new Argument(first.text(), value, first.place(), false) : Argument.of(value));
      if (!peek().is(")") && !accept(",")) {
        throw unexpected("a comma or )");
      }
    }
    return arguments;
  }

  private Syntax lambda(Place start) {
    expect("(");
    String parameter = name();
    expect(")");
    Syntax body = expression(0);
    return Syntax.node(Form.LAMBDA, parameter, since(start), List.of(Argument.of(body)));
  }

  private Syntax conditional(Place start) {
    expect("(");
    Syntax condition = expression(0);
    expect(")");
    Syntax yes = expression(0);
    if (peek().kind() != Token.Kind.NAME || !peek().text().equals("else")) {
      throw unexpected("else");
    }
    at++;
    Syntax no = expression(0);
    return Syntax.call("if", since(start), condition, yes, no);
  }

  private String name() {
    if (peek().kind() != Token.Kind.NAME && peek().kind() != Token.Kind.QUOTED_NAME) {
      throw unexpected("a name");
    }
    return tokens.get(at++).text();
  }

  private Token peek() {
    return tokens.get(at);
  }

  private boolean accept(String symbol) {
    boolean found = peek().is(symbol);
    at += found ? 1 : 0;
    return found;
  }

  private void expect(String symbol) {
    if (!accept(symbol)) {
      throw unexpected(symbol);
    }
  }

  private Place since(Place start) {
    return new Place(start.source(), start.from(), tokens.get(at - 1).place().to());
  }

  private Refusal unexpected(String wanted) {
    Token token = peek();
    Place place = token.place();
    if (token.kind() == Token.Kind.FAULT) {
      return place.refusal(token.text(), null);
    } else if (token.is("<-") || token.is("->")) {
      return place.refusal(
          "assignment with " + token.text() + " is not supported",
          "the pipeline's result is the step's output; to compare, write x < -1");
    } else if (token.is("[")) {
      return place.refusal(
          "indexing with [ is not supported",
          "write sum(x[y > 0]) as sum(ifelse(y > 0, x, 0)), and x[1] as first(x)");
    } else if (token.is("$")) {
      return place.refusal("$ is not supported", "name the column by itself");
    }
    return place.refusal(
        token.kind() == Token.Kind.END
            ? "the code ends where " + wanted + " is needed"
            : wanted + " is needed here",
        token.is("=") ? "to compare, write ==" : null);
  }
}
