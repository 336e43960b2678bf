package io.refinery.engine.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One of the search's own regular expressions. They mean the same to Java as to RE2, which runs
 * them in the step, and Java's are quicker on short text.
 */
final class Search {
  private final Pattern pattern;

  Search(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  Piece<String> first(Piece<String> in, double cost) {
    return in.call(cost, text -> item(all(text), 0), "extract", pattern.pattern());
  }

  Piece<List<String>> all(Piece<String> in) {
    return in.call(0, this::all, "extract_all", pattern.pattern());
  }

  Piece<String> replaced(Piece<String> in, double cost, String with) {
    return in.call(
        cost,
        text -> pattern.matcher(text).replaceAll(with),
        "replace_pattern",
        pattern.pattern(),
        with);
  }

  Piece<String> removed(Piece<String> in, double cost) {
    return replaced(in, cost, "");
  }

  Piece<Boolean> found(Piece<String> in, double cost) {
    return in.call(cost, this::isIn, "matches", pattern.pattern());
  }

  boolean isIn(String text) {
    return pattern.matcher(text).find();
  }

  List<String> all(String text) {
    List<String> found = new ArrayList<>();
    for (Matcher match = pattern.matcher(text); match.find(); ) {
      String part = match.group(Math.min(1, match.groupCount()));
      if (part != null && !part.isEmpty()) {
        found.add(part);
      }
    }
    return found;
  }

  static Piece<String> item(Piece<List<String>> list, double cost, int index) {
    return list.then(cost, written -> written + "[" + index + "]", items -> item(items, index));
  }

  static Piece<String> joined(Piece<List<String>> list, double cost, String separator) {
    return list.call(cost, items -> String.join(separator, items), "join", separator);
  }

  private static @Nullable String item(List<String> items, int index) {
    int at = index < 0 ? items.size() + index : index;
    return at >= 0 && at < items.size() ? items.get(at) : null;
  }
}
