package io.refinery.engine.cluster;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds the texts that are within a few edits of another, by Levenshtein's distance, without
 * looking at the rest. Sorted texts serve as a trie. One half of a match must hold at most half of
 * its edits, so the trie is walked once forwards and once backwards with a strict start, which
 * spares most of its top. Threads may share it.
 */
public final class SpellingIndex {
  /** Longer texts match only exactly: they are prose, where an edit or two means nothing. */
  private static final int LONGEST = 200;

  private static final int FAR = 1_000;

  private final String[] forwards;
  private final String[] backwards;

  public SpellingIndex(Collection<String> texts) {
    forwards = texts.stream().sorted().distinct().toArray(String[]::new);
    backwards = Stream.of(forwards).map(SpellingIndex::reversed).sorted().toArray(String[]::new);
  }

  /**
   * Each text within this many edits, with its distance.
   *
   * @param keepNumbers whether texts that differ in a digit are never near, as codes are not
   */
  public Map<String, Integer> within(String text, int edits, boolean keepNumbers) {
    Map<String, Integer> found = new TreeMap<>();
    if (edits == 0 || text.length() > LONGEST) {
      return Arrays.binarySearch(forwards, text) < 0 ? Map.of() : Map.of(text, 0);
    }
    int half = text.length() / 2;
    new Walk(forwards, text, edits, half, edits / 2, keepNumbers)
        .start()
        .forEach((near, distance) -> found.merge(near, distance, Math::min));
    new Walk(
            backwards,
            reversed(text),
            edits,
            text.length() - half,
            edits - edits / 2 - 1,
            keepNumbers)
        .start()
        .forEach((near, distance) -> found.merge(reversed(near), distance, Math::min));
    return found;
  }

  /** The texts that are nearest, if any is within this many edits. Several mean a tie. */
  public List<String> nearest(String text, int edits) {
    for (int allowed = 0; allowed <= edits; allowed++) {
      Map<String, Integer> found = within(text, allowed, false);
      if (!found.isEmpty()) {
        return List.copyOf(found.keySet());
      }
    }
    return List.of();
  }

  /** Not {@link StringBuilder#reverse}, which keeps surrogate pairs in their order. */
  private static String reversed(String text) {
    char[] letters = new char[text.length()];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = text.charAt(letters.length - 1 - i);
    }
    return new String(letters);
  }

  private static final class Walk {
    private final String[] sorted;
    private final String text;
    private final int edits;
    private final int strictLength;
    private final int strictEdits;
    private final boolean keepNumbers;
    // For each depth in the trie, the distances of the text's beginnings from the path so far.
    private final int[][] distances;
    private final Map<String, Integer> found = new HashMap<>();

    Walk(
        String[] sorted,
        String text,
        int edits,
        int strictLength,
        int strictEdits,
        boolean keepNumbers) {
      this.sorted = sorted;
      this.text = text;
      this.edits = edits;
      this.strictLength = strictLength;
      this.strictEdits = strictEdits;
      this.keepNumbers = keepNumbers;
      distances = new int[text.length() + edits + 2][text.length() + 1];
      Stream.of(distances).forEach(row -> Arrays.fill(row, FAR));
    }

    Map<String, Integer> start() {
      distances[0][0] = 0;
      for (int i = 1; i <= text.length(); i++) {
        distances[0][i] = capped(i, distances[0][i - 1] + gap(text.charAt(i - 1)));
      }
      visit(0, sorted.length, 0);
      return found;
    }

    /** The texts from low up to high share their first letters, as many as the depth. */
    private void visit(int low, int high, int depth) {
      int next = low;
      if (next < high && sorted[next].length() == depth) {
        if (distances[depth][text.length()] <= edits) {
          found.put(sorted[next], distances[depth][text.length()]);
        }
        next++;
      }
      while (next < high) {
        char letter = sorted[next].charAt(depth);
        int end = endOfLetter(next, high, depth, letter);
        if (advance(depth, letter)) {
          visit(next, end, depth + 1);
        }
        next = end;
      }
    }

    private int endOfLetter(int from, int high, int depth, char letter) {
      int low = from + 1;
      int end = high;
      while (low < end) {
        int middle = (low + end) >>> 1;
        if (sorted[middle].charAt(depth) == letter) {
          low = middle + 1;
        } else {
          end = middle;
        }
      }
      return low;
    }

    /** Works out the next row of distances, and says whether a match is still possible. */
    private boolean advance(int depth, char letter) {
      int[] above = distances[depth];
      int[] row = distances[depth + 1];
      boolean possible = false;
      for (int i = Math.max(0, depth + 1 - edits);
          i <= Math.min(text.length(), depth + 1 + edits);
          i++) {
        int distance = above[i] + gap(letter);
        if (i > 0) {
          char own = text.charAt(i - 1);
          int change = own == letter ? 0 : Math.min(gap(own), gap(letter));
          distance = Math.min(distance, Math.min(above[i - 1] + change, row[i - 1] + gap(own)));
        }
        row[i] = capped(i, distance);
        possible |= row[i] < FAR;
      }
      return possible;
    }

    private int gap(char letter) {
      return keepNumbers && letter >= '0' && letter <= '9' ? FAR : 1;
    }

    private int capped(int length, int distance) {
      return distance > (length < strictLength ? strictEdits : edits) ? FAR : distance;
    }
  }
}
