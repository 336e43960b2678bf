package io.refinery.engine.learn;

import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The ways to change a text throughout: other separators, fewer characters, other words. */
final class Rewrites {
  private static final int MOST_WORDS = 12;
  private static final Search WORDS = new Search("[\\pL\\d]+");
  private static final Search STRETCHES = new Search("\\S+");
  private static final Search INITIALS = new Search("(\\pL)\\pL*");
  private static final Search SPACED_INITIALS = new Search("(\\S)\\S*");
  private static final Search CAPITALS = new Search("\\p{Lu}");
  private static final Search NUMBERS = new Search("\\d+");
  private static final Search HUMPS = new Search("([\\p{Ll}\\d])(\\p{Lu})");
  private static final Search DIGIT = new Search("\\d");
  private static final Search PUNCTUATION = new Search("[^\\pL\\d\\s]");
  private static final List<Search> REMOVABLE =
      Stream.of(
              "\\d",
              "\\pL",
              "\\PL",
              "[^\\d.]",
              "[^\\d+]",
              "\\s*\\([^)]*\\)",
              "\\s*\\[[^\\]]*\\]",
              "<[^>]*>",
              "[^\\pL\\s]",
              "^[^\\pL\\d]+|[^\\pL\\d]+$")
          .map(Search::new)
          .toList();

  private Rewrites() {}

  /** Changes that keep every letter and digit. */
  static List<Piece<String>> ofSeparators(Piece<String> piece, String text, String output) {
    List<Piece<String>> rewrites = new ArrayList<>();
    Piece<List<String>> words = WORDS.all(piece);
    Piece<List<String>> stretches = STRETCHES.all(piece);
    Piece<List<String>> unpunctuated = STRETCHES.all(PUNCTUATION.removed(piece, 0));
    Set<String> own = Tokens.separators(text);
    for (String with : separatorsOf(output)) {
      for (String find : own) {
        if (!find.equals(with)) {
          rewrites.add(replaced(piece, 1.3, find, with));
        }
      }
      rewrites.add(Search.joined(stretches, 1.45, with));
      rewrites.add(Search.joined(words, 1.5, with));
      rewrites.add(Search.joined(unpunctuated, 1.9, with));
      if (!with.isEmpty() && !with.contains("$") && !with.contains("\\") && HUMPS.isIn(text)) {
        rewrites.add(HUMPS.replaced(piece, 1.4, "$1" + with + "$2"));
      }
    }
    rewrites.add(PUNCTUATION.removed(piece, 1.5));
    return rewrites;
  }

  /** Words run together, each with a capital. */
  static Piece<String> humped(Piece<String> piece) {
    return replaced(
        Search.joined(WORDS.all(piece), 1.5, " ").call(0.3, Text::title, "title"), 0.3, " ", "");
  }

  /** Changes that lose letters or digits. */
  static List<Piece<String>> ofContent(Piece<String> piece, String output) {
    List<Piece<String>> rewrites = new ArrayList<>();
    for (String with : separatorsOf(output)) {
      rewrites.add(Search.joined(SPACED_INITIALS.all(piece), 1.9, with));
      rewrites.add(Search.joined(INITIALS.all(piece), 2, with));
      rewrites.add(Search.joined(CAPITALS.all(piece), 2.1, with));
      rewrites.add(Search.joined(NUMBERS.all(piece), 1.9, with));
    }
    for (Search removable : REMOVABLE) {
      Piece<String> rest = removable.removed(piece, 1.7);
      rewrites.add(rest);
      rewrites.add(TextCuts.trimmed(rest));
    }
    for (String mask : List.of("*", "X", "x", "#")) {
      if (output.contains(mask)) {
        rewrites.add(DIGIT.replaced(piece, 1.8, mask));
      }
    }
    return rewrites;
  }

  /** Replaces the words that the examples replace, if other rows hold them too. */
  static List<Piece<String>> ofWords(
      Piece<String> piece, List<Example> examples, List<InputRow> rows) {
    List<Piece<String>> rewrites = new ArrayList<>();
    Piece<String> all = piece;
    for (Example example : examples) {
      String text = all.of(example.row());
      if (text == null) {
        continue;
      }
      Piece<String> mended = all;
      for (String find : lacking(text, example.output())) {
        boolean recurs =
            piece.of(rows).stream().filter(each -> each != null && each.contains(find)).count() > 1;
        if (!recurs || find.equals(text)) {
          continue;
        }
        for (String with :
            Stream.concat(Stream.of(""), lacking(example.output(), text).stream()).toList()) {
          if (mended == all && text.replace(find, with).equals(example.output())) {
            mended = replaced(all, 2.2, find, with);
            rewrites.add(mended);
          }
        }
      }
      all = mended;
    }
    return rewrites;
  }

  /** The tokens of one text, alone and with their neighbours, that the other has fewer of. */
  private static Set<String> lacking(String text, String other) {
    List<String> tokens = Tokens.of(text);
    List<String> others = Tokens.of(other);
    Set<String> lacking = new LinkedHashSet<>();
    for (int at = 0, found = 0; at < tokens.size() && found < MOST_WORDS; at++) {
      String token = tokens.get(at);
      if (!token.isBlank()
          && Collections.frequency(others, token) < Collections.frequency(tokens, token)) {
        found++;
        String before = at > 0 && Tokens.isMark(tokens.get(at - 1)) ? tokens.get(at - 1) : "";
        String after = at + 1 < tokens.size() ? tokens.get(at + 1) : "";
        lacking.addAll(List.of(token, before + token, token + after, before + token + after));
        lacking.add(String.join("", tokens.subList(at, Math.min(at + 3, tokens.size()))));
      }
    }
    return lacking;
  }

  private static Piece<String> replaced(
      Piece<String> piece, double cost, String find, String with) {
    return piece.call(cost, text -> text.replace(find, with), "replace", find, with);
  }

  private static Set<String> separatorsOf(String output) {
    Set<String> separators = Tokens.separators(output);
    separators.add("");
    return separators;
  }
}
