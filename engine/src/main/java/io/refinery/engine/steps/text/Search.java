package io.refinery.engine.steps.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Regex;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the places where a text holds something. They are never empty and never overlap. */
@FunctionalInterface
interface Search {
  record Place(int start, int end) {}

  /** Shows each place in turn, for as long as the visitor answers true. */
  void in(String text, Predicate<Place> visitor);

  /** Plain text, as whole characters: not the e of an é, nor one person of a family emoji. */
  static Search forText(String wanted, boolean ignoreCase) {
    // Whoever looks for a bare accent or joiner means a part of a character.
    boolean partial = Characters.count("a" + wanted) == Characters.count(wanted);
    Pattern anyCase =
        ignoreCase ? Pattern.compile(Pattern.quote(wanted), Pattern.CASE_INSENSITIVE) : null;
    return (text, visitor) -> {
      Matcher match = anyCase == null ? null : anyCase.matcher(text);
      Place place = next(text, wanted, match, 0);
      IntPredicate cuts = partial || place == null ? at -> true : Characters.cutsOf(text);
      while (place != null) {
        boolean whole = cuts.test(place.start) && cuts.test(place.end);
        if (whole && !visitor.test(place)) {
          return;
        }
        place =
            next(text, wanted, match, whole ? place.end : text.offsetByCodePoints(place.start, 1));
      }
    };
  }

  static Search forPattern(Regex pattern) {
    return (text, visitor) -> {
      for (Matcher match = pattern.pattern().matcher(text); match.find(); ) {
        if (match.end() > match.start() && !visitor.test(new Place(match.start(), match.end()))) {
          return;
        }
      }
    };
  }

  private static @Nullable Place next(
      String text, String wanted, @Nullable Matcher anyCase, int from) {
    if (anyCase != null) {
      return anyCase.find(from) ? new Place(anyCase.start(), anyCase.end()) : null;
    }
    int start = text.indexOf(wanted, from);
    return start < 0 ? null : new Place(start, start + wanted.length());
  }
}
