package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import java.util.regex.Pattern;

@Means(
    name = "natural_language",
    help = "Words that people wrote, such as comments.",
    valid = {"Arrived late, but in one piece.", "Fine"},
    invalid = {"12345", "---"},
    rank = 1)
final class NaturalLanguage implements Rule {
  private static final Pattern WORD =
      Pattern.compile("(?<!\\S)\\p{Ll}[\\p{L}'’-]*+[.,;:!?]?(?!\\S)");
  private static final int WORDS_IN_PROSE = 3;

  @Override
  public boolean accepts(Cell cell) {
    return cell.value() instanceof String text && text.codePoints().anyMatch(Character::isLetter);
  }

  /** Small words tell a sentence from a long name. */
  @Override
  public boolean isSign(Cell valid) {
    return WORD.matcher(valid.text()).results().limit(WORDS_IN_PROSE).count() == WORDS_IN_PROSE;
  }
}
