package io.refinery.engine.cluster;

import io.refinery.engine.value.Text;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.language.ColognePhonetic;
import org.apache.commons.codec.language.DoubleMetaphone;
import org.apache.commons.codec.language.bm.NameType;
import org.apache.commons.codec.language.bm.PhoneticEngine;
import org.apache.commons.codec.language.bm.RuleType;

/** The ways of telling that values are one thing spelt differently, from cautious to bold. */
public enum Method {
  /** The same words, whatever their order, case, accents and punctuation. */
  FINGERPRINT,
  /** The same pairs of letters, so that spaces do not count either. */
  NGRAM,
  /** A few letters apart, with the same digits. */
  EDIT_DISTANCE,
  /** Alike in sound, for English. */
  DOUBLE_METAPHONE,
  /** Alike in sound, for German. */
  COLOGNE,
  /** Alike in sound, for names of many languages. It is the slowest by far. */
  BEIDER_MORSE;

  // The marks on Latin, Greek and Cyrillic letters. In other scripts a mark is part of the letter.
  private static final Pattern ACCENT =
      Pattern.compile(
          "(?<=[\\p{IsLatin}\\p{IsGreek}\\p{IsCyrillic}])\\p{M}+|['’]|(?<=\\p{L})\\.(?=\\p{L}\\b)");
  // A number keeps its sign and its marks: 1.5 is not 5.1, and C++ is not C.
  private static final Pattern WORD =
      Pattern.compile(
          "(?:(?<![\\p{L}\\p{N}])-)?\\p{N}++(?:[.,/:-]\\p{N}++)*+|[\\p{L}\\p{M}]++[+#]*+|\\p{S}");
  private static final Pattern LATIN = Pattern.compile("[a-z]{1,40}");
  private static final int LONGEST_SOUND = 20;

  /** The text in lower case, without accents and punctuation, as words. */
  static List<String> words(String text) {
    String folded = Text.fold(text);
    String plain =
        Text.isAscii(folded) ? folded : Normalizer.normalize(folded, Normalizer.Form.NFKD);
    return WORD.matcher(ACCENT.matcher(plain).replaceAll(""))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  /** Gives each value its keys; values that share one are alike. One function serves one thread. */
  Function<String, List<String>> keys() {
    return switch (this) {
      case FINGERPRINT ->
          text ->
              List.of(words(text).stream().sorted().distinct().collect(Collectors.joining(" ")));
      case NGRAM -> text -> List.of(pairs(words(text)));
      case EDIT_DISTANCE -> text -> List.of(String.join(" ", words(text)));
      case DOUBLE_METAPHONE -> {
        DoubleMetaphone sounds = new DoubleMetaphone();
        sounds.setMaxCodeLen(LONGEST_SOUND);
        yield bySound(
            word -> List.of(sounds.doubleMetaphone(word), sounds.doubleMetaphone(word, true)));
      }
      case COLOGNE -> {
        ColognePhonetic sounds = new ColognePhonetic();
        yield bySound(word -> List.of(sounds.colognePhonetic(word)));
      }
      case BEIDER_MORSE -> {
        PhoneticEngine sounds = new PhoneticEngine(NameType.GENERIC, RuleType.APPROX, true);
        yield bySound(word -> List.of(sounds.encode(word).split("\\|", -1)));
      }
    };
  }

  private static String pairs(List<String> words) {
    Map<Boolean, List<String>> numbers =
        words.stream()
            .collect(
                Collectors.partitioningBy(
                    word -> Character.isDigit(word.charAt(word.length() - 1))));
    String letters = String.join("", Objects.requireNonNull(numbers.get(false)));
    String pairs =
        letters.length() < 2
            ? letters
            : IntStream.range(1, letters.length())
                .mapToObj(i -> letters.substring(i - 1, i + 1))
                .sorted()
                .distinct()
                .collect(Collectors.joining());
    return pairs + String.join(" ", Objects.requireNonNull(numbers.get(true)));
  }

  /** Words that have no sound in these alphabets, numbers among them, stand for themselves. */
  private static Function<String, List<String>> bySound(Function<String, List<String>> sounds) {
    Map<String, List<String>> known = new HashMap<>();
    return text -> {
      List<String> keys = List.of("");
      for (String word : words(text)) {
        List<String> endings =
            LATIN.matcher(word).matches()
                ? known.computeIfAbsent(word, sounds)
                : List.of("=" + word);
        keys =
            keys.stream()
                .flatMap(key -> endings.stream().map(ending -> key + " " + ending))
                .distinct()
                .limit(LONGEST_SOUND)
                .toList();
      }
      return keys;
    };
  }
}
