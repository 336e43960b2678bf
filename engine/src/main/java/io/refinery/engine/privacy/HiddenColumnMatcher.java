package io.refinery.engine.privacy;

import io.refinery.contracts.document.Spelling;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.value.Text;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;
import org.jspecify.annotations.Nullable;

/** Whether a field's name or value looks like that of a hidden column. */
final class HiddenColumnMatcher {
  private static final String EMAIL = "email";
  private static final String CARD = "card";
  private static final String ANY_CODE = "any code";
  private static final List<String> PERSONAL = List.of(EMAIL, "phone", "iban", "ip_address");
  private static final Set<String> CARD_WORDS = Set.of(CARD, "pan", "cc");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern ADDRESS =
      Pattern.compile("[^\\s@]@[\\p{L}\\p{N}-]++\\.[\\p{L}\\p{N}]");
  private static final Pattern CARD_DIGITS = Pattern.compile("(?:\\d[ -]?){13,19}");

  /** A shorter name, such as id, is part of too many others. */
  private static final int SHORTEST_PART = 4;

  private static final int FEWEST_DIGITS = 6;
  private static final int LONGEST_FORM = 45;

  private record Name(String text, String letters, List<String> words) {}

  private final List<Name> names;
  private final Set<String> hintedForms;
  private final boolean hintsAtCodes;
  private final Observations.Subject seenForms;

  /**
   * For a column with these names, now and earlier, and perhaps a meaning that the flow gives it.
   */
  HiddenColumnMatcher(
      List<String> names, @Nullable String meaning, Observations.Subject seenForms) {
    this.names = names.stream().map(name -> new Name(name, letters(name), words(name))).toList();
    this.seenForms = seenForms;
    hintedForms = hintedBy(this.names.stream().flatMap(name -> name.words.stream()).toList());
    if (meaning != null) {
      hintedForms.add(meaning);
    }
    hintsAtCodes = !Set.of(EMAIL).containsAll(hintedForms);
  }

  /** The text less its case and whatever is no letter or digit. Two spellings have the same. */
  static String letters(String text) {
    String folded = Text.fold(text);
    StringBuilder letters = new StringBuilder(folded.length());
    for (int at = 0; at < folded.length(); ) {
      int c = folded.codePointAt(at);
      if (Character.isLetterOrDigit(c)
          || Character.getType(c) == Character.COMBINING_SPACING_MARK) {
        letters.appendCodePoint(c);
      }
      at += Character.charCount(c);
    }
    return letters.toString();
  }

  static boolean areSpellings(String name, String other) {
    if (name.equals(other)) {
      return true;
    }
    String letters = letters(name);
    return !letters.isEmpty() && letters.equals(letters(other));
  }

  /** Whether a header or a key's member is called just as the column, but for a leading x. */
  boolean isCalled(String other) {
    String theirs = letters(other);
    for (Name name : names) {
      if (!name.letters.isEmpty()
          && (theirs.equals(name.letters) || theirs.equals("x" + name.letters))) {
        return true;
      }
    }
    return false;
  }

  boolean ofName(String other) {
    Name theirs = new Name(other, letters(other), words(other));
    return names.stream().anyMatch(name -> areAlike(name, theirs))
        || !Collections.disjoint(hintedForms, hintedBy(theirs.words));
  }

  private static boolean areAlike(Name hidden, Name other) {
    return (hidden.letters.length() >= SHORTEST_PART && other.letters.contains(hidden.letters))
        || (other.letters.length() >= SHORTEST_PART && hidden.letters.contains(other.letters))
        || (!hidden.words.isEmpty() && other.words.containsAll(hidden.words))
        || Spelling.nearest(hidden.text, List.of(other.text)) != null;
  }

  boolean ofValue(String text) {
    if (text.indexOf('@') < 0 && !hintsAtCodes && !seenForms.has(ANY_CODE)) {
      return false;
    }
    String form = formOf(text);
    return form != null && (hintedForms.contains(form) || seenForms.has(form));
  }

  void learn(String hiddenValue) {
    String form = formOf(hiddenValue);
    if (form != null) {
      seenForms.add(form);
      seenForms.add(form.equals(EMAIL) ? form : ANY_CODE);
    }
  }

  /** A kind of personal data, or the places of a code's digits, as in 999-99-9999; else null. */
  static @Nullable String formOf(String value) {
    if (value.indexOf('@') > 0 && ADDRESS.matcher(value).find()) {
      return EMAIL;
    }
    String text = Text.strip(value);
    if (text.length() > LONGEST_FORM || text.chars().noneMatch(Character::isDigit)) {
      return null;
    } else if (CARD_DIGITS.matcher(text).matches()
        && LuhnCheckDigit.LUHN_CHECK_DIGIT.isValid(letters(text))) {
      return CARD;
    }
    Cell cell = Cell.of(text);
    for (Meaning meaning : Known.FORMS) {
      if (meaning.rule().accepts(cell) && meaning.rule().isSign(cell)) {
        return meaning.name();
      }
    }
    return text.chars().filter(Character::isDigit).count() < FEWEST_DIGITS
        ? null
        : text.replaceAll("\\p{N}", "9").replaceAll("\\p{L}", "a");
  }

  private static List<String> words(String name) {
    return BETWEEN_WORDS.splitAsStream(name).filter(w -> !w.isEmpty()).map(Text::fold).toList();
  }

  private static Set<String> hintedBy(List<String> words) {
    Set<String> forms = new HashSet<>();
    for (Meaning meaning : Known.FORMS) {
      if (PERSONAL.contains(meaning.name()) && !Collections.disjoint(meaning.hints(), words)) {
        forms.add(meaning.name());
      }
    }
    if (!Collections.disjoint(CARD_WORDS, words)) {
      forms.add(CARD);
    }
    return forms;
  }

  private static final class Known {
    static final List<Meaning> FORMS =
        Meanings.BUILT_IN.all().stream()
            .filter(meaning -> PERSONAL.contains(meaning.name()) || meaning.name().equals("uuid"))
            .toList();
  }
}
