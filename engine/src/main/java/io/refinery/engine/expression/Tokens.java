package io.refinery.engine.expression;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.expression.Token.Kind;
import io.refinery.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parser's place among the tokens, and what to say when the next one is not what it needs. */
final class Tokens {
  private final List<Token> tokens;
  private int next;

  Tokens(Node.Scalar source) {
    tokens = Lexer.tokens(source);
    for (Token token : tokens) {
      if (!token.closed()) {
        String quote = token.place().text().substring(0, 1);
        throw token
            .place()
            .refusal(
                "this quote is never closed",
                "end it with " + quote + ", and double any " + quote + " inside it");
      }
    }
  }

  Token peek() {
    return tokens.get(next);
  }

  Token afterNext() {
    return tokens.get(Math.min(next + 1, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next += token.kind() == Kind.END ? 0 : 1;
    return token;
  }

  boolean take(String word) {
    boolean found = peek().is(word);
    next += found ? 1 : 0;
    return found;
  }

  void require(String word) {
    if (!take(word)) {
      throw unexpected("\"" + word + "\"");
    }
  }

  /** From the start of a place to the last token taken. */
  Place since(Place start) {
    return start.through(tokens.get(next - 1).place());
  }

  Refusal unexpected(String wanted) {
    Token token = peek();
    if (token.kind() == Kind.END) {
      return next == 0
          ? token.place().refusal("the expression is empty", "write one, such as qty * price")
          : tokens.get(next - 1).place().refusal(wanted + " must follow this", null);
    }
    String found = Values.quote(token.place().text());
    return token.place().refusal(wanted + " is needed here, not " + found, fix(token));
  }

  private @Nullable String fix(Token token) {
    if (token.kind() == Kind.NAME && next > 0 && tokens.get(next - 1).kind() == Kind.NAME) {
      String name = tokens.get(next - 1).text() + " " + token.text();
      return "a column's name with a space in it takes backticks: `" + name + "`";
    } else if (token.kind() != Kind.SYMBOL) {
      return null;
    }
    return switch (token.text()) {
      case "&" -> "write and; to join text, write +";
      case "|" -> "write or";
      case "^" -> "write pow(base, exponent)";
      case "?" -> "write if(condition, a, b)";
      case "=" -> "the comparisons are == != < <= > >=";
      case "," -> "a number's decimal mark is a point";
      case "->" -> "a lambda is the last argument of a function, as in map(items, i -> i.qty)";
      case "‘", "’", "“", "”" -> "text takes straight quotes: ' or \"";
      default -> token.text().startsWith("$") ? "$col is the only name that starts with $" : null;
    };
  }
}
