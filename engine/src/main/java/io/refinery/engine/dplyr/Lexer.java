package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Node;
import io.refinery.engine.expression.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts R into tokens. What it cannot read becomes a fault, as an editor's text is unfinished. */
final class Lexer {
  private static final String NAME = "(?:\\p{L}|\\.(?![0-9]))[\\p{L}\\p{M}0-9._]*+";
  private static final Pattern PLAIN_NAME = Pattern.compile(NAME);
  private static final Pattern WORD =
      Pattern.compile(
          "(?<blank>[\\s\\p{Z}]++|#[^\\n]*+)"
              + "|(?<number>(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?L?)"
              + "|(?<name>"
              + NAME
              + ")"
              + "|%[^%\\s]{0,20}%|\\|>|<-|->|[<>=!]=|&&|\\|\\||::|\\*\\*|[-+*/^<>=!&|~:,(){}\\[\\]$\\\\;]");
  private static final Pattern CODE_POINT =
      Pattern.compile(
          "x(\\p{XDigit}{1,2})|u(\\p{XDigit}{1,4})|U(\\p{XDigit}{1,8})|[uU]\\{(\\p{XDigit}{1,8})}");

  private final Node.Scalar source;
  private final String text;
  private int at;

  private Lexer(Node.Scalar source) {
    this.source = source;
    text = source.text();
  }

  /** The last token is the end. */
  static List<Token> tokens(Node.Scalar source) {
    return new Lexer(source).all();
  }

  /** A column's name as R code has to spell it. */
  static String spell(String name) {
    return PLAIN_NAME.matcher(name).matches() && !Parser.isReserved(name)
        ? name
        : "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
  }

  private List<Token> all() {
    List<Token> tokens = new ArrayList<>();
    Matcher word = WORD.matcher(text);
    while (at < text.length()) {
      int from = at;
      if ("\"'`".indexOf(text.charAt(at)) >= 0) {
        tokens.add(quoted());
      } else if (!word.region(at, text.length()).lookingAt()) {
        at = text.offsetByCodePoints(at, 1);
        String found = text.substring(from, at);
        String advice = "“”‘’".contains(found) ? "; text takes straight quotes" : "";
        tokens.add(token(Token.Kind.FAULT, found + " has no meaning here" + advice, from));
      } else {
        at = word.end();
        if (word.start("blank") < 0) {
          Token.Kind kind =
              word.start("number") >= 0
                  ? Token.Kind.NUMBER
                  : word.start("name") >= 0 ? Token.Kind.NAME : Token.Kind.SYMBOL;
          tokens.add(token(kind, word.group().equals("**") ? "^" : word.group(), from));
        }
      }
    }
    tokens.add(token(Token.Kind.END, "", at));
    return tokens;
  }

  private Token quoted() {
    int from = at;
    char quote = text.charAt(at++);
    StringBuilder content = new StringBuilder();
    boolean sound = true;
    while (at < text.length() && text.charAt(at) != quote) {
      char next = text.charAt(at++);
      if (next == '\\' && at < text.length()) {
        sound &= escape(content);
      } else {
        content.append(next);
      }
    }
    if (at == text.length()) {
      return token(Token.Kind.FAULT, "this " + quote + " is never closed", from);
    }
    at++;
    return sound
        ? token(quote == '`' ? Token.Kind.QUOTED_NAME : Token.Kind.TEXT, content.toString(), from)
        : token(Token.Kind.FAULT, "this has an unknown escape; a backslash is written \\\\", from);
  }

  private boolean escape(StringBuilder content) {
    int simple = "ntrfb\\\"'` ".indexOf(text.charAt(at));
    if (simple >= 0) {
      content.append("\n\t\r\f\b\\\"'` ".charAt(simple));
      at++;
      return true;
    }
    Matcher code = CODE_POINT.matcher(text).region(at, text.length());
    if (!code.lookingAt()) {
      return false;
    }
    at = code.end();
    long point = Long.parseLong(code.group().substring(1).replaceAll("[{}]", ""), 16);
    content.appendCodePoint((int) Math.min(point, Character.MAX_CODE_POINT));
    return point <= Character.MAX_CODE_POINT;
  }

  private Token token(Token.Kind kind, String content, int from) {
    return new Token(kind, content, new Place(source, from, at));
  }
}
