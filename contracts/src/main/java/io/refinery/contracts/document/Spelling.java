package io.refinery.contracts.document;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
  private static final int MOST_LISTED = 20;

  private Spelling() {}

  /** The known name that is a slip of the finger away, if there is one. */
  public static @Nullable String nearest(String name, Collection<String> known) {
    String typed = letters(name);
    int allowed = typed.length() < 3 ? 0 : typed.length() < 6 ? 1 : 2;
    DamerauLevenshteinDistance distances = new DamerauLevenshteinDistance(allowed);
    String best = null;
    int least = allowed + 1;
    for (String candidate : known) {
      int distance = distances.apply(typed, letters(candidate));
      if (distance >= 0 && distance < least) {
        best = candidate;
        least = distance;
      }
    }
    return best;
  }

  /** The fix for an unknown name: the nearest known one, or else a list of them. */
  public static @Nullable String suggest(String name, Collection<String> known) {
    String nearest = nearest(name, known);
    if (nearest != null) {
      return "did you mean \"" + nearest + "\"?";
    }
    if (known.isEmpty()) {
      return null;
    }
    String listed = known.stream().limit(MOST_LISTED).collect(joining(", "));
    return "choose from: " + listed + (known.size() > MOST_LISTED ? ", …" : "");
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
  }
}
