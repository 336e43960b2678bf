package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

@Step(
    op = "remove_stop_words",
    plain = "Removes common words such as “the” and “and”.",
    words = "common words, filler words",
    category = Category.TEXT,
    help =
        "Removes common words, in any case, from text or from a list of words. In text, each takes"
            + " the white space on one side with it, and all else stays.",
    suggestedFor = "natural_language",
    examples = {
      @Example(
          step = "{op: remove_stop_words, column: review, language: english, words: [beer]}",
          input = "{\"review\":\"The best beer in town, and cheap too\"}",
          output = "{\"review\":\"best town, cheap\"}"),
      @Example(
          step = "{op: remove_stop_words, column: words, languages: [german, french]}",
          input = "{\"words\":[\"Der\",\"Hund\",\"et\",\"le\",\"chat\"]}",
          output = "{\"words\":[\"Hund\",\"chat\"]}")
    })
record RemoveStopWords(
    @Inline Cells cells,
    @Shown("Languages")
        @Param(value = "The languages whose stop words go.", alias = "language", otherwise = "[]")
        List<Language> languages,
    @Shown("Your own words") @Param(value = "Your own words to remove.", otherwise = "[]")
        List<Node.Scalar> words)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (languages.isEmpty() && words.isEmpty()) {
      throw scope.refusal("language", "no words are named", "give a language, words or both");
    }
    Set<String> stop = new HashSet<>();
    languages.forEach(language -> language.stopWords().forEach(word -> stop.add(key(word))));
    for (Node.Scalar word : words) {
      if (word.text().chars().anyMatch(Text::isSpace)) {
        throw new Refusal(
            word.span(), "this is more than one word", "list each, or use replace for a phrase");
      }
      stop.add(key(word.text()));
    }
    return cells.edit(
        scope, Takes.only(Type.STRING, Type.LIST), type -> type, value -> without(stop, value));
  }

  private static Object without(Set<String> stop, Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .filter(item -> !(item instanceof String word && stop.contains(key(word))))
          .toList();
    }
    String text = (String) value;
    StringBuilder out = new StringBuilder(text.length());
    int[] copied = {0};
    Segments.words(
        text,
        (start, end) -> {
          if (!isHyphen(text, start - 1)
              && !isHyphen(text, end)
              && stop.contains(key(text.substring(start, end)))) {
            out.append(text, copied[0], start);
            copied[0] = closeGap(out, text, end);
          }
        });
    return out.append(text, copied[0], text.length()).toString();
  }

  /** Skips the white space after a word, or if it has none, takes back that before it. */
  private static int closeGap(StringBuilder before, String text, int end) {
    int next = end;
    while (next < text.length() && Text.isSpace(text.charAt(next))) {
      next++;
    }
    while (next == end && !before.isEmpty() && Text.isSpace(before.charAt(before.length() - 1))) {
      before.setLength(before.length() - 1);
    }
    return next;
  }

  /** The parts of state-of-the-art are not words of their own. */
  private static boolean isHyphen(String text, int at) {
    return text.startsWith("-", at);
  }

  private static String key(String word) {
    return Text.fold(word).replace('’', '\'');
  }
}
