package io.refinery.engine.steps.text;

import com.ibm.icu.text.BreakIterator;
import java.util.Locale;

/** Words and sentences, by Unicode's rules and, for scripts without spaces, ICU's dictionaries. */
final class Segments {
  private static final ThreadLocal<BreakIterator> WORDS =
      ThreadLocal.withInitial(() -> BreakIterator.getWordInstance(Locale.ROOT));
  // The locale knows that "Mr." ends no sentence.
  private static final ThreadLocal<BreakIterator> SENTENCES =
      ThreadLocal.withInitial(
          () -> BreakIterator.getSentenceInstance(Locale.forLanguageTag("en-u-ss-standard")));

  /** Is told where each segment starts and ends. */
  interface Visitor {
    void visit(int start, int end);
  }

  private Segments() {}

  /** Visits words and numbers, but not the spaces and punctuation between them. */
  static void words(String text, Visitor visitor) {
    BreakIterator breaks = WORDS.get();
    walk(
        breaks,
        text,
        (start, end) -> {
          if (breaks.getRuleStatus() >= BreakIterator.WORD_NONE_LIMIT) {
            visitor.visit(start, end);
          }
        });
  }

  static void sentences(String text, Visitor visitor) {
    walk(SENTENCES.get(), text, visitor);
  }

  private static void walk(BreakIterator breaks, String text, Visitor visitor) {
    breaks.setText(text);
    int start = breaks.first();
    for (int end = breaks.next(); end != BreakIterator.DONE; end = breaks.next()) {
      visitor.visit(start, end);
      start = end;
    }
  }
}
