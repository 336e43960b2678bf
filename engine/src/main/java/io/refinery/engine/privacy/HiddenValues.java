package io.refinery.engine.privacy;

import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that one column held in one row, to be recognised elsewhere in its record. */
final class HiddenValues {
  /** Below these lengths, two fields hold the same text by chance. */
  private static final int TELLING_LETTERS = 6;

  private static final int TELLING_DIGITS = 8;

  /** Any others are found only whole, so that a long list costs no more than its length. */
  private static final int MOST_SOUGHT_INSIDE = 64;

  private static final Pattern ESCAPE = Pattern.compile("%([2-7]\\p{XDigit})");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}\\p{M}]+");

  enum Match {
    NONE,
    /** A short value stands there, which may be chance. */
    WEAK,
    STRONG
  }

  private record Value(String text, String letters, boolean telling) {}

  private final List<Value> values = new ArrayList<>(2);
  private final Set<String> allLetters = new HashSet<>();
  private @Nullable HiddenValues more;

  HiddenValues(List<Object> found) {
    found.forEach(this::add);
  }

  /** Has these count too in a key or a header. */
  void widen(@Nullable HiddenValues others) {
    more = others;
  }

  /** Adds every text and number in the value. */
  private void add(@Nullable Object value) {
    if (value instanceof Map<?, ?> object) {
      object.values().forEach(this::add);
    } else if (value instanceof List<?> list) {
      list.forEach(this::add);
    } else {
      String text = textOf(value);
      String letters = text == null ? "" : HiddenColumnMatcher.letters(text);
      if (text != null && !letters.isEmpty() && allLetters.add(letters)) {
        values.add(new Value(Text.strip(text), letters, isTelling(text, letters)));
      }
    }
  }

  /** Null for what says nothing of a person: null, true, false, and what is no single value. */
  static @Nullable String textOf(@Nullable Object value) {
    return switch (Values.typeOf(value)) {
      case ANY, BOOLEAN, LIST, OBJECT -> null;
      default -> value == null ? null : Values.text(value);
    };
  }

  private static boolean isTelling(String text, String letters) {
    boolean digits = letters.chars().allMatch(Character::isDigit);
    return text.indexOf('@') > 0 || letters.length() >= (digits ? TELLING_DIGITS : TELLING_LETTERS);
  }

  boolean isEmpty() {
    return values.isEmpty() && (more == null || more.isEmpty());
  }

  void teach(HiddenColumnMatcher matcher) {
    sought().forEach(value -> matcher.learn(value.text));
  }

  boolean areSameAs(HiddenValues others) {
    return allLetters.equals(others.allLetters);
  }

  boolean haveFormOf(HiddenColumnMatcher matcher) {
    return sought().stream().anyMatch(value -> matcher.ofValue(value.text));
  }

  /** Whether a key or a header holds one of them, in any case, spacing or URL encoding. */
  Match in(String text) {
    String plain = unescaped(text);
    String letters = HiddenColumnMatcher.letters(plain);
    Match best = more == null ? Match.NONE : more.in(text);
    if (best != Match.STRONG && allLetters.contains(letters)) {
      best = isTelling(plain, letters) ? Match.STRONG : Match.WEAK;
    }
    for (Value value : sought()) {
      if (letters.contains(value.letters) || text.contains(value.text)) {
        if (value.telling) {
          return Match.STRONG;
        } else if (best == Match.NONE && asWord(value).matcher(plain).find()) {
          best = Match.WEAK;
        }
      }
    }
    return best;
  }

  /** Whether this is one of them, and nothing more. */
  boolean include(String text) {
    return allLetters.contains(HiddenColumnMatcher.letters(text));
  }

  /** Whether a field repeats one: as all of its value, or as an address or code within its text. */
  boolean areCopiedIn(String text) {
    String letters = HiddenColumnMatcher.letters(unescaped(text));
    if (allLetters.contains(letters)) {
      return isTelling(text, letters);
    }
    for (Value value : sought()) {
      if (value.telling
          && letters.contains(value.letters)
          && HiddenColumnMatcher.formOf(value.text) != null) {
        return true;
      }
    }
    return false;
  }

  /** Whether one that is too long for chance stands in the text as whole words. */
  boolean areWordsIn(String text) {
    String plain = unescaped(text);
    String letters = HiddenColumnMatcher.letters(plain);
    return sought().stream()
        .anyMatch(
            value -> value.telling && letters.contains(value.letters) && hasWords(plain, value));
  }

  private static boolean hasWords(String text, Value value) {
    StringBuilder letters = new StringBuilder();
    BitSet bounds = new BitSet();
    bounds.set(0);
    BETWEEN_WORDS
        .splitAsStream(text)
        .forEach(word -> bounds.set(letters.append(HiddenColumnMatcher.letters(word)).length()));
    String all = letters.toString();
    return bounds.stream()
        .anyMatch(
            at -> bounds.get(at + value.letters.length()) && all.startsWith(value.letters, at));
  }

  /** Whether a header's name is one of them, or holds one that is too long for chance. */
  boolean areInHeaderName(String name) {
    return include(name)
        || areCopiedIn(name)
        || areWordsIn(name)
        || (more != null && more.areInHeaderName(name));
  }

  /** Whether a member's name holds an address or a code among them. A word may be chance. */
  boolean areNamedBy(String name) {
    return HiddenColumnMatcher.formOf(name) != null && areCopiedIn(name);
  }

  /** The text with each of them concealed where it stands, or failing that, concealed whole. */
  String concealIn(String text, Concealment concealment) {
    String rest = text;
    for (Value value : sought()) {
      if (value.telling) {
        rest =
            asWord(value)
                .matcher(rest)
                .replaceAll(found -> Matcher.quoteReplacement(conceal(found.group(), concealment)));
      }
    }
    return rest.equals(text) || in(rest) == Match.STRONG ? conceal(text, concealment) : rest;
  }

  static String conceal(Object value, Concealment concealment) {
    return concealment.ofValue(value) instanceof String hidden ? hidden : "";
  }

  private List<Value> sought() {
    return values.size() > MOST_SOUGHT_INSIDE ? values.subList(0, MOST_SOUGHT_INSIDE) : values;
  }

  private static Pattern asWord(Value value) {
    return Pattern.compile(
        "(?<![\\p{L}\\p{N}])" + Pattern.quote(value.text) + "(?![\\p{L}\\p{N}])",
        Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  private static String unescaped(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(found.group(1), 16))));
  }
}
