package io.refinery.engine.expression;

import io.refinery.contracts.document.Node;
import io.refinery.engine.expression.Token.Kind;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Cuts any text into tokens, even half-typed text: finding fault is left to the parser. */
final class Lexer {
  private static final List<String> PAIRS = List.of("==", "!=", "<>", "<=", ">=", "&&", "||", "->");

  private final Node.Scalar source;
  private final String text;
  private int at;

  private Lexer(Node.Scalar source) {
    this.source = source;
    text = source.text();
  }

  /** The tokens, of which the last is the end. */
  static List<Token> tokens(Node.Scalar source) {
    Lexer lexer = new Lexer(source);
    List<Token> tokens = new ArrayList<>();
    Token token;
    do {
      token = lexer.next();
      tokens.add(token);
    } while (token.kind() != Kind.END);
    return tokens;
  }

  static boolean isPlainName(String name) {
    return !name.isEmpty()
        && startsName(name.codePointAt(0))
        && name.codePoints().allMatch(Lexer::continuesName);
  }

  private Token next() {
    skip(Text::isSpace);
    int start = at;
    if (at == text.length()) {
      return token(Kind.END, start);
    }
    int first = text.codePointAt(at);
    if (first == '\'' || first == '"' || first == '`') {
      return quoted((char) first);
    } else if (isDigitAt(at) || (first == '.' && isDigitAt(at + 1))) {
      return number();
    }
    at += Character.charCount(first);
    if (startsName(first) || first == '$') {
      skip(Lexer::continuesName);
      return token(first == '$' ? Kind.SYMBOL : Kind.NAME, start);
    } else if (at < text.length() && PAIRS.contains(text.substring(start, at + 1))) {
      at++;
    }
    return token(Kind.SYMBOL, start);
  }

  private Token quoted(char quote) {
    int start = at;
    int end = text.indexOf(quote, start + 1);
    while (end >= 0 && end + 1 < text.length() && text.charAt(end + 1) == quote) {
      end = text.indexOf(quote, end + 2);
    }
    at = end < 0 ? text.length() : end + 1;
    String mark = String.valueOf(quote);
    String content = text.substring(start + 1, end < 0 ? at : end).replace(mark + mark, mark);
    Kind kind = quote == '`' ? Kind.QUOTED_NAME : Kind.TEXT;
    return new Token(kind, content, new Place(source, start, at), end >= 0);
  }

  /** Takes in any letters that follow, so that 2nd is one faulty number and not two tokens. */
  private Token number() {
    int start = at;
    skip(c -> c == '.' || continuesName(c));
    boolean signed = text.startsWith("-", at) || text.startsWith("+", at);
    if (signed && Character.toLowerCase(text.charAt(at - 1)) == 'e' && isDigitAt(at + 1)) {
      at++;
      skip(Lexer::continuesName);
    }
    return token(Kind.NUMBER, start);
  }

  private Token token(Kind kind, int start) {
    return new Token(kind, text.substring(start, at), new Place(source, start, at), true);
  }

  private void skip(IntPredicate wanted) {
    while (at < text.length() && wanted.test(text.codePointAt(at))) {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  private boolean isDigitAt(int offset) {
    return offset < text.length() && text.charAt(offset) >= '0' && text.charAt(offset) <= '9';
  }

  private static boolean startsName(int c) {
    return c == '_' || Character.isLetter(c);
  }

  private static boolean continuesName(int c) {
    return Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
  }
}
