package io.refinery.engine.repair;

import io.refinery.engine.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How near one spelling is to another, and whether the difference looks like a slip. */
final class SpellingDistance {
  private static final int LONGEST = 400;
  private static final int FAR = Integer.MAX_VALUE;
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\h/_,()-]+");
  private static final Pattern CODE = Pattern.compile(".{0,2}|[^\\p{Ll}]{3,4}|[IVX]+");

  private SpellingDistance() {}

  /**
   * The letters to add, drop, change or swap with their neighbour, to make one text of the other.
   */
  static int edits(String one, String other) {
    if (one.length() > LONGEST || other.length() > LONGEST) {
      return FAR;
    }
    int[] twoAbove = new int[other.length() + 1];
    int[] above = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 1; i <= one.length(); i++) {
      int[] row = new int[above.length];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int change = above[j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(change, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          row[j] = Math.min(row[j], twoAbove[j - 2] + 1);
        }
      }
      twoAbove = above;
      above = row;
    }
    return above[other.length()];
  }

  /** Near enough to be a slip, where the rest of the row already says which value is meant. */
  static boolean isNear(String found, String meant) {
    if (wordsOnlyIn(found, meant).isEmpty() != wordsOnlyIn(meant, found).isEmpty()) {
      // A whole word more or less is no slip.
      return false;
    }
    int length = Math.max(found.length(), meant.length());
    int allowed =
        found.length() == meant.length()
            ? Math.min(length / 2, 2 + length / 5)
            : Math.min(length / 3, 2 + length / 20);
    return Math.abs(found.length() - meant.length()) <= allowed
        && edits(Text.fold(found), Text.fold(meant)) <= allowed;
  }

  /**
   * Whether both are well-formed codes or numbers that differ in a digit, as rooms 101 and 102 do.
   */
  static boolean differInDigits(String found, String meant) {
    return !digits(found).equals(digits(meant))
        && withoutDigits(found).equals(withoutDigits(meant));
  }

  /**
   * Whether the difference is of the kind that tells real values apart: a number, a short code as
   * in Type A and Type B, or a beginning as in active and inactive.
   */
  static boolean differInSense(String found, String meant) {
    if (!digits(meant).isEmpty()
        ? !digits(found).equals(digits(meant))
        : found.length() != meant.length() && !digits(found).isEmpty()) {
      return true;
    }
    String one = Text.fold(found);
    String other = Text.fold(meant);
    if (Math.abs(one.length() - other.length()) > 1
        && (one.endsWith(other) || other.endsWith(one))) {
      return true;
    }
    List<String> lost = wordsOnlyIn(meant, found);
    List<String> gained = wordsOnlyIn(found, meant);
    boolean shouted = meant.equals(Text.upper(meant)) && meant.length() > 8;
    return (lost.isEmpty() && !gained.isEmpty())
        || (!lost.isEmpty()
            && lost.stream()
                .allMatch(word -> CODE.matcher(shouted ? Text.lower(word) : word).matches()));
  }

  /**
   * Whether letters only changed places, or one was typed twice, which seldom makes another word.
   */
  static boolean isFumbled(String found, String meant) {
    return found.length() >= meant.length()
        && found
            .chars()
            .boxed()
            .collect(Collectors.toSet())
            .equals(meant.chars().boxed().collect(Collectors.toSet()));
  }

  /** Whether one letter stands wherever another should, as a bad key or a scanner leaves it. */
  static boolean isOneConfusion(String found, String meant) {
    int at = Arrays.mismatch(found.toCharArray(), meant.toCharArray());
    return at >= 0
        && found.length() == meant.length()
        && meant.replace(meant.charAt(at), found.charAt(at)).equals(found);
  }

  static List<String> words(String text) {
    return BETWEEN_WORDS.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
  }

  static List<String> wordsOnlyIn(String text, String other) {
    List<String> shared = words(other);
    return words(text).stream().filter(word -> !shared.contains(word)).toList();
  }

  private static String digits(String text) {
    return text.replaceAll("[^0-9]", "");
  }

  private static String withoutDigits(String text) {
    return text.replaceAll("[0-9]", "");
  }
}
