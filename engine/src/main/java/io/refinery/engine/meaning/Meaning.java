package io.refinery.engine.meaning;

import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a column's values are, as opposed to how they are stored.
 *
 * @param hints words that, in a column's name, point to this meaning
 * @param rank decides between meanings that fit a column equally well
 */
public record Meaning(String name, String help, Rule rule, List<String> hints, int rank) {
  public enum Validity {
    VALID,
    INVALID,
    MISSING
  }

  public Validity validity(@Nullable Cell cell) {
    if (cell == null) {
      return Validity.MISSING;
    }
    return rule.accepts(cell) ? Validity.VALID : Validity.INVALID;
  }

  public Failure unfit(@Nullable Object value) {
    return Failure.of(value, "does not fit the meaning " + name);
  }

  /** Whether one of the words of a name such as {@code pickupLat} is a hint. */
  boolean isHintedBy(String column) {
    return !hints.isEmpty() && wordsOf(column).anyMatch(hints::contains);
  }

  static Stream<String> wordsOf(String column) {
    String words = Text.lower(column.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " "));
    return Pattern.compile("\\P{L}+").splitAsStream(words);
  }
}
