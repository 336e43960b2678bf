package io.refinery.engine.steps.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Finds the places where a text holds something. They are never empty and never overlap. */
@FunctionalInterface
interface Search {
  record Place(int start, int end) {}

  /** The first so many places. */
  List<Place> in(String text, int most);

  /** Plain text, as whole characters: not the e of an é, nor one person of a family emoji. */
  static Search forText(String wanted, boolean ignoreCase) {
    // Whoever looks for a bare accent or joiner means a part of a character.
    boolean partial = Characters.count("a" + wanted) == Characters.count(wanted);
    Pattern anyCase =
        ignoreCase ? Pattern.compile(Pattern.quote(wanted), Pattern.CASE_INSENSITIVE) : null;
    return (text, most) -> {
      IntPredicate cuts = partial ? at -> true : Characters.cutsOf(text);
      Matcher match = anyCase == null ? null : anyCase.matcher(text);
      List<Place> places = new ArrayList<>();
      for (int from = 0; places.size() < most; ) {
        int start =
            match == null ? text.indexOf(wanted, from) : match.find(from) ? match.start() : -1;
        if (start < 0) {
          break;
        }
        int end = match == null ? start + wanted.length() : match.end();
        boolean whole = cuts.test(start) && cuts.test(end);
        if (whole) {
          places.add(new Place(start, end));
        }
        from = whole ? end : text.offsetByCodePoints(start, 1);
      }
      return places;
    };
  }

  static Search forPattern(Regex pattern) {
    return (text, most) -> {
      List<Place> places = new ArrayList<>();
      for (Matcher match = pattern.pattern().matcher(text);
          places.size() < most && match.find(); ) {
        if (match.end() > match.start()) {
          places.add(new Place(match.start(), match.end()));
        }
      }
      return places;
    };
  }
}
