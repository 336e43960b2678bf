package io.refinery.engine.meanings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Means(
    name = "query_string",
    help = "The parameters of a URL.",
    valid = {"q=bolt+m4&page=2", "?city=M%C3%BCnchen&debug"},
    invalid = {"bolt", "q=100%", "a = b", "https://example.org/?a=1"},
    hints = {"query", "params", "parameters"})
public final class QueryString implements Rule {
  private static final Pattern NAME = Pattern.compile("[^\\s/?#\"{}]++");

  /** Each name with its decoded values, in order, or null if the text is not a query string. */
  public static @Nullable Map<String, List<String>> split(String text) {
    boolean marked = text.startsWith("?");
    if ((!marked && text.indexOf('=') < 0) || text.chars().anyMatch(Text::isSpace)) {
      return null;
    }
    Map<String, List<String>> parameters = new LinkedHashMap<>();
    for (String pair : text.substring(marked ? 1 : 0).split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      String name = NAME.matcher(sides[0]).matches() ? decode(sides[0]) : null;
      String value = sides.length == 1 ? "" : decode(sides[1]);
      if (name == null || value == null) {
        return null;
      }
      parameters.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
    }
    return parameters;
  }

  private static @Nullable String decode(String encoded) {
    try {
      String decoded = URLDecoder.decode(encoded, UTF_8);
      // The decoder puts this character in place of bytes that are not UTF-8.
      return decoded.indexOf('\uFFFD') < 0 ? decoded : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  @Override
  public boolean accepts(Cell cell) {
    return split(cell.text()) != null;
  }

  /** Base64 ends in the same sign. */
  @Override
  public boolean isSign(Cell valid) {
    return valid.text().contains("&") || !valid.text().endsWith("=");
  }
}
