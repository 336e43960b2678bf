package io.refinery.engine.expression;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Span;
import io.refinery.engine.expression.Completion.Kind;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what fits at a cursor. It reads tokens only, as the text is half typed. */
final class Completions {
  private static final List<String> VALUE_WORDS = List.of("case", "false", "not", "null", "true");
  private static final List<String> TESTS = List.of("between", "in", "like");
  private static final List<String> OPERATORS =
      List.of("and", "or", "is null", "is not null", "in", "not in", "between", "like", "not like");
  private static final List<String> CASE_WORDS = List.of("when", "then", "else", "end");
  private static final Set<String> BEFORE_VALUE =
      Set.of("and", "or", "not", "in", "like", "between", "is", "case", "when", "then", "else");
  private static final int NO_MATCH = 3;

  private final ExpressionEditor editor;
  private final List<ExpressionEditor.Offer> more;
  private final List<Token> before;
  private final @Nullable Token current;
  private final Span span;
  private final String typed;
  private final boolean bracketFollows;

  Completions(ExpressionEditor editor, String text, int cursor, List<ExpressionEditor.Offer> more) {
    this.more = more;
    this.editor = editor;
    List<Token> tokens = Lexer.tokens(Node.Scalar.of(text));
    current = tokens.stream().filter(token -> isBeingTyped(token, cursor)).findFirst().orElse(null);
    int start = current == null ? cursor : current.place().from();
    // A quote that is still open has swallowed whatever follows the cursor.
    span = new Span(start, current == null || !current.closed() ? cursor : current.place().to());
    before =
        tokens.stream()
            .filter(token -> token.kind() != Token.Kind.END && token.place().to() <= start)
            .toList();
    typed = Text.fold(Lexer.tokens(Node.Scalar.of(text.substring(start, cursor))).get(0).text());
    bracketFollows = text.startsWith("(", span.end());
  }

  List<Completion> ranked() {
    return candidates()
        .filter(candidate -> rank(candidate) < NO_MATCH)
        .sorted(Comparator.comparingInt(this::rank).thenComparing(Completion::kind))
        .toList();
  }

  private Stream<Completion> candidates() {
    Token.Kind kind = current == null ? Token.Kind.NAME : current.kind();
    if (kind == Token.Kind.TEXT) {
      return follows("key", "(")
          ? constants(path -> quoted(path, "'"))
          : follows("column", "(") ? columns(name -> quoted(name, "'")) : Stream.empty();
    } else if (kind == Token.Kind.NUMBER) {
      return Stream.empty();
    } else if (follows(".")) {
      return offers(paths().fields(), Completions::written);
    } else if (kind == Token.Kind.QUOTED_NAME) {
      return columns(name -> quoted(name, "`"));
    } else if (follows("is") || follows("is", "not")) {
      return keywords(
          follows("is")
              ? List.of("null", "not null", "true", "false")
              : List.of("null", "true", "false"));
    } else if (follows("not") && endsValue(before.size() - 2)) {
      return keywords(TESTS);
    } else if (endsValue(before.size() - 1)) {
      return Stream.concat(keywords(OPERATORS), keywords(isInCase() ? CASE_WORDS : List.of()));
    }
    return Stream.of(
            keywords(follows("case") ? List.of("when") : VALUE_WORDS),
            Stream.ofNullable(editor.currentColumn())
                .map(name -> offer(Kind.COLUMN, "$col", "$col", name, null)),
            offers(paths().items(), Completions::written),
            columns(Completions::written),
            fieldsOnceTyped(),
            constants(path -> "key(" + quoted(path, "'") + ")"),
            more.stream()
                .map(
                    own ->
                        new Completion(
                            Kind.FUNCTION,
                            own.name(),
                            own.name() + (bracketFollows ? "" : "("),
                            span,
                            own.signature(),
                            own.help())),
            FunctionCatalogue.entries().stream().map(this::function))
        .flatMap(each -> each);
  }

  /** The start of a name beats the start of a later word in it, which beats any other part. */
  private int rank(Completion candidate) {
    String label = Text.fold(candidate.label());
    if (label.startsWith(typed)) {
      return 0;
    } else if (Stream.of("_", " ", ".").anyMatch(gap -> label.contains(gap + typed))) {
      return 1;
    }
    return candidate.kind() == Kind.COLUMN && label.contains(typed) ? 2 : NO_MATCH;
  }

  private TypedPaths paths() {
    return new TypedPaths(before, editor.rowSchema(), editor.currentColumn());
  }

  /** Until something is typed, a nested record's fields would bury its columns. */
  private Stream<Completion> fieldsOnceTyped() {
    RowSchema known = editor.rowSchema();
    return typed.isEmpty()
        ? Stream.empty()
        : offers(
            known.paths().stream().filter(each -> known.find(each.name()) == null).toList(),
            name -> PathText.of(name, known));
  }

  private Stream<Completion> columns(UnaryOperator<String> spelling) {
    return offers(editor.rowSchema().columns(), spelling);
  }

  private Stream<Completion> offers(List<Column> columns, UnaryOperator<String> spelling) {
    return columns.stream()
        .map(
            column ->
                offer(
                    Kind.COLUMN,
                    column.name(),
                    spelling.apply(column.name()),
                    column.type().toString(),
                    column.description()));
  }

  private Stream<Completion> constants(UnaryOperator<String> spelling) {
    List<Completion> found = new ArrayList<>();
    addConstants(Constants.ROOT, editor.constants().value(), spelling, found);
    return found.stream();
  }

  private void addConstants(
      String path, Map<?, ?> group, UnaryOperator<String> spelling, List<Completion> found) {
    group.forEach(
        (name, value) -> {
          String own = path + "." + name;
          if (value instanceof Map<?, ?> inner) {
            addConstants(own, inner, spelling, found);
          } else {
            found.add(offer(Kind.CONSTANT, own, spelling.apply(own), Values.quote(value), null));
          }
        });
  }

  private Completion function(DeclaredFunction function) {
    String insert = function.name() + (bracketFollows ? "" : "(");
    return offer(Kind.FUNCTION, function.name(), insert, function.signature(), function.help());
  }

  private Stream<Completion> keywords(List<String> words) {
    return words.stream().map(word -> offer(Kind.KEYWORD, word, word, "", null));
  }

  private Completion offer(
      Kind kind, String label, String insert, String detail, @Nullable String help) {
    return new Completion(kind, label, insert, span, detail, help);
  }

  private boolean follows(String... words) {
    int first = before.size() - words.length;
    return first >= 0
        && IntStream.range(0, words.length).allMatch(i -> before.get(first + i).is(words[i]));
  }

  private boolean endsValue(int index) {
    if (index < 0) {
      return false;
    }
    Token token = before.get(index);
    return token.kind() == Token.Kind.SYMBOL
        ? token.is(")") || token.is("]") || token.is("}") || token.is("$col")
        : BEFORE_VALUE.stream().noneMatch(token::is);
  }

  private boolean isInCase() {
    return before.stream().mapToInt(token -> token.is("case") ? 1 : token.is("end") ? -1 : 0).sum()
        > 0;
  }

  private static boolean isBeingTyped(Token token, int cursor) {
    Place place = token.place();
    boolean quoted = token.kind() == Token.Kind.TEXT || token.kind() == Token.Kind.QUOTED_NAME;
    boolean word = token.kind() != Token.Kind.SYMBOL || token.text().startsWith("$");
    int last = quoted && token.closed() ? place.to() - 1 : place.to();
    return word && place.from() < cursor && cursor <= last;
  }

  static String written(String name) {
    return Lexer.isPlainName(name) && !VALUE_WORDS.contains(Text.lower(name))
        ? name
        : quoted(name, "`");
  }

  private static String quoted(String text, String quote) {
    return quote + text.replace(quote, quote + quote) + quote;
  }
}
