package io.refinery.engine.learn;

import io.refinery.engine.value.Accents;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Proposes the parts of cells, changed or not, that one example's result holds. */
final class TextPieces {
  /** Only the cheapest cuts are cut again, which bounds the work on long cells. */
  private static final int MOST_CUT_AGAIN = 150;

  private static final int MOST_CUT_THRICE = 40;

  private final Piece<String> column;
  private final Example lead;
  private final List<Example> examples;
  private final List<InputRow> rows;
  private final String wanted;
  private final String wantedSkeleton;
  private final boolean changesCase;
  private final List<Part.Derived> found = new ArrayList<>();

  private TextPieces(
      Piece<String> column, Example lead, List<Example> examples, List<InputRow> rows) {
    this.column = column;
    this.lead = lead;
    this.examples = examples;
    this.rows = rows;
    wanted = Text.lower(lead.output());
    wantedSkeleton = Tokens.skeleton(lead.output());
    changesCase = examples.stream().anyMatch(TextPieces::hasNewWord);
  }

  static List<Part.Derived> of(
      Piece<String> column, Example lead, List<Example> examples, List<InputRow> rows) {
    TextPieces pieces = new TextPieces(column, lead, examples, rows);
    pieces.propose();
    return pieces.found;
  }

  private void propose() {
    String text = column.of(lead.row());
    if (text == null) {
      return;
    }
    offer(column, Part.Kind.COLUMN);
    Rewrites.ofWords(column, examples, rows).forEach(each -> offer(each, Part.Kind.TEXT));
    List<String> texts = new ArrayList<>(List.of(text));
    column.of(rows).stream().filter(Objects::nonNull).forEach(texts::add);
    List<String> landmarks = TextCuts.landmarks(texts);
    List<Piece<String>> firsts =
        new ArrayList<>(List.of(column, TextCuts.trimmed(column), TextCuts.digits(column)));
    if (!texts.stream().allMatch(Text::isAscii)) {
      firsts.add(column.call(0.8, Accents::remove, "remove_accents"));
    }
    firsts.addAll(TextCuts.byContent(column, text, landmarks));
    List<Piece<String>> seconds = new ArrayList<>();
    for (Piece<String> first : cheapest(firsts, MOST_CUT_AGAIN)) {
      String part = textOf(first);
      if (first != column) {
        offer(first, Part.Kind.TEXT);
        seconds.addAll(TextCuts.byContent(first, part, landmarks));
      }
      rewrite(first, part, first.cost() < column.cost() + 1.4);
      count(first, part, true);
    }
    seconds.removeIf(second -> !isPromising(textOf(second)));
    seconds.forEach(second -> offer(second, Part.Kind.TEXT));
    for (Piece<String> second : cheapest(seconds, MOST_CUT_THRICE)) {
      String part = textOf(second);
      rewrite(second, part, false);
      count(second, part, false);
      if (!wanted.contains(Text.lower(part))) {
        TextCuts.byContent(second, part, List.of()).forEach(third -> offer(third, Part.Kind.TEXT));
      }
    }
  }

  private void rewrite(Piece<String> piece, String text, boolean inContent) {
    String skeleton = Tokens.skeleton(text);
    if (!skeleton.isEmpty() && wantedSkeleton.contains(skeleton)) {
      List<Piece<String>> rewrites = Rewrites.ofSeparators(piece, text, lead.output());
      if (changesCase && wanted.contains(skeleton) && skeleton.length() < text.length()) {
        rewrites.add(Rewrites.humped(piece));
      }
      for (Piece<String> rewritten : rewrites) {
        if (offer(rewritten, Part.Kind.TEXT) && changesCase) {
          // For a first letter in another case than the rest.
          offer(
              rewritten.call(
                  1.2, all -> Characters.substring(all, 2, Long.MAX_VALUE), "substring", 2),
              Part.Kind.TEXT);
        }
      }
    }
    if (inContent) {
      Rewrites.ofContent(piece, lead.output()).forEach(each -> offer(each, Part.Kind.TEXT));
    }
  }

  private void count(Piece<String> piece, String text, boolean anywhere) {
    TextCuts.byCounting(piece, text, wanted, anywhere)
        .forEach(each -> offer(each, Part.Kind.COUNTED));
  }

  /** Keeps the piece, in each case and with each padding that the result shows. */
  private boolean offer(Piece<String> piece, Part.Kind kind) {
    String text = textOf(piece);
    if (text.isEmpty() || !wanted.contains(Text.lower(text))) {
      return false;
    }
    Part.Derived part = Part.Derived.text(piece, kind);
    keep(part);
    if (changesCase && text.chars().anyMatch(Character::isLetter)) {
      keep(part.changed(piece.call(0.4, Text::lower, "lower")));
      keep(part.changed(piece.call(0.4, Text::upper, "upper")));
      if (text.length() > 1 && hasCapitalBeforeSmall(lead.output())) {
        keep(part.changed(piece.call(0.45, Text::title, "title")));
      }
    }
    return true;
  }

  private void keep(Part.Derived part) {
    String text = textOf(part.piece());
    if (lead.output().contains(text)) {
      found.add(part);
      Padding.of(part.piece(), column, text, lead, examples)
          .forEach(padded -> found.add(part.changed(padded)));
    }
  }

  /** Whether the result holds this text's first letter or one of its words. */
  private boolean isPromising(String text) {
    String small = Text.lower(text);
    return !small.isEmpty()
        && (wanted.indexOf(small.charAt(0)) >= 0
            || Tokens.of(small).stream()
                .anyMatch(token -> token.length() > 1 && wanted.contains(token)));
  }

  private List<Piece<String>> cheapest(List<Piece<String>> pieces, int most) {
    List<Piece<String>> filled = pieces.stream().filter(piece -> !textOf(piece).isEmpty()).toList();
    return Piece.distinct(filled, rows).stream().limit(most).toList();
  }

  private String textOf(Piece<String> piece) {
    return Objects.requireNonNullElse(piece.of(lead.row()), "");
  }

  private static boolean hasNewWord(Example example) {
    String input = example.row().texts().toString();
    return Tokens.of(example.output()).stream()
        .anyMatch(token -> Tokens.isWord(token) && (token.length() == 1 || !input.contains(token)));
  }

  private static boolean hasCapitalBeforeSmall(String text) {
    for (int at = 1; at < text.length(); at++) {
      if (Character.isUpperCase(text.charAt(at - 1)) && Character.isLowerCase(text.charAt(at))) {
        return true;
      }
    }
    return false;
  }
}
