package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.engine.expression.Completion;
import io.refinery.engine.expression.Completion.Kind;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.OnError;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a command line needs for dplyr code that stands alone. Spans are offsets into its text.
 *
 * @param rowSchema the columns that reach it
 * @param datasets the names to offer in a join
 */
public record DplyrEditor(RowSchema rowSchema, Environment environment, List<String> datasets) {
  private static final Set<String> SELECTING =
      Set.of("select", "rename", "relocate", "ungroup", "across", "if_any", "if_all", "vars");

  /** The columns that sound code leaves, or else what is wrong with it. */
  public record Verdict(@Nullable RowSchema rowSchema, List<Problem> problems) {}

  /**
   * A command to start from.
   *
   * @param code has each part to fill in as {@code ${name}}
   */
  @Schema(description = "A dplyr command with parts to fill in.")
  public record Template(String name, String help, String code) {}

  private record Prefix(String typed, Span span) {}

  public static List<Template> templates() {
    return Subset.VERBS.values().stream()
        .map(verb -> new Template(verb.signature().name(), verb.help(), verb.template()))
        .toList();
  }

  public Verdict check(String text) {
    Node.Mapping empty = new Node.Mapping(List.of(), new Span(0, text.length()));
    Scope scope =
        new Scope(
            new Compilation(environment, empty, rowSchema), empty, "", 1, new OnError.Reject());
    try {
      Pipeline.read(Node.Scalar.of(text)).expand(scope, stage -> {});
      return new Verdict(scope.rowSchema(), List.of());
    } catch (Refusal refusal) {
      return new Verdict(null, refusal.problems());
    }
  }

  /** What fits at the cursor, the best first. Columns are those that the verbs before it leave. */
  public List<Completion> complete(String text, int cursor) {
    if (text.length() > Limits.FLOW_BYTES) {
      return List.of();
    }
    String before = text.substring(0, Math.max(0, Math.min(cursor, text.length())));
    List<Token> tokens = new ArrayList<>(Lexer.tokens(Node.Scalar.of(before)));
    tokens.remove(tokens.size() - 1);
    Prefix prefix = takePrefix(tokens, before);
    if (prefix == null) {
      return List.of();
    }
    Deque<String> open = new ArrayDeque<>();
    int lastPipe = 0;
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).is("(")) {
        open.push(i > 0 ? tokens.get(i - 1).text() : "");
      } else if (tokens.get(i).is(")")) {
        open.poll();
      } else if (tokens.get(i).isPipe() && open.isEmpty()) {
        lastPipe = tokens.get(i).place().from();
      }
    }
    Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
    List<Completion> offers = new ArrayList<>();
    if (last != null && open.isEmpty() && !last.isPipe()) {
      offers.add(
          new Completion(
              Kind.KEYWORD,
              "%>%",
              "%>% ",
              prefix.span,
              "pipe",
              "Passes the rows to another verb."));
    } else if (last == null || open.isEmpty()) {
      Subset.VERBS
          .values()
          .forEach(verb -> offers.add(callable(verb.signature(), verb.help(), prefix)));
    } else if (last.is("(") && open.element().endsWith("_join")) {
      datasets.forEach(
          name ->
              offers.add(
                  new Completion(
                      Kind.CONSTANT, name, Lexer.spell(name), prefix.span, "dataset", null)));
    } else {
      offerInside(
          open,
          Objects.requireNonNullElse(check(text.substring(0, lastPipe)).rowSchema, rowSchema),
          prefix,
          offers);
    }
    String typed = Text.fold(prefix.typed);
    return offers.stream()
        .filter(offer -> Text.fold(offer.label()).contains(typed))
        .sorted(Comparator.comparing(offer -> !Text.fold(offer.label()).startsWith(typed)))
        .toList();
  }

  /** Removes the name that is being typed. Inside text, a number or a comment, nothing fits. */
  private static @Nullable Prefix takePrefix(List<Token> tokens, String before) {
    int end = before.length();
    Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
    if (last == null || last.place().to() < end || last.kind() == Token.Kind.SYMBOL) {
      int blankFrom = Math.max(last == null ? 0 : last.place().to(), before.lastIndexOf('\n'));
      return before.indexOf('#', blankFrom) >= 0 ? null : new Prefix("", new Span(end, end));
    }
    String written = last.place().text();
    tokens.remove(tokens.size() - 1);
    return last.kind() == Token.Kind.NAME || written.startsWith("`")
        ? new Prefix(written.replace("`", ""), new Span(last.place().from(), end))
        : null;
  }

  private static void offerInside(
      Deque<String> open, RowSchema columns, Prefix prefix, List<Completion> offers) {
    for (Column column : columns.columns()) {
      offers.add(
          new Completion(
              Kind.COLUMN,
              column.name(),
              Lexer.spell(column.name()),
              prefix.span,
              column.type().toString(),
              column.description()));
    }
    Verb verb = Subset.VERBS.get(Subset.canonical(open.element()));
    Builtin function = Subset.FUNCTIONS.get(open.element());
    Signature signature =
        verb != null ? verb.signature() : function == null ? null : function.signature();
    if (signature != null) {
      signature.parameters().stream()
          .filter(name -> signature.defaultOf(name) != null)
          .forEach(
              name ->
                  offers.add(
                      new Completion(
                          Kind.KEYWORD, name, name + " = ", prefix.span, signature.text(), null)));
    }
    if (open.stream().anyMatch(SELECTING::contains)) {
      Selection.PICKERS.forEach(
          picker -> offers.add(callable(picker.signature(), picker.help(), prefix)));
    }
    if (!SELECTING.contains(open.getLast())) {
      offers.add(callable(Across.SIGNATURE, Across.HELP, prefix));
      Subset.FUNCTIONS
          .values()
          .forEach(each -> offers.add(callable(each.signature(), each.help(), prefix)));
      Stream.of("TRUE", "FALSE", "NA")
          .forEach(
              word ->
                  offers.add(new Completion(Kind.KEYWORD, word, word, prefix.span, "value", null)));
    }
  }

  private static Completion callable(Signature signature, String help, Prefix prefix) {
    String insert = signature.name() + (signature.parameters().isEmpty() ? "()" : "(");
    return new Completion(
        Kind.FUNCTION, signature.name(), insert, prefix.span, signature.text(), help);
  }
}
