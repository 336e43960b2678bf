package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ua_parser.Client;
import ua_parser.Parser;

@Means(
    name = "user_agent",
    help = "What a browser or another client calls itself in HTTP.",
    valid = {
      "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
      "curl/8.5.0"
    },
    invalid = {"Firefox", "1/2"},
    hints = {"agent", "useragent", "ua"})
public final class UserAgent implements Rule {
  /** The parser's patterns backtrack, so what they see must be short. */
  private static final int LONGEST = 1_000;

  private static final int MOST_REMEMBERED = 5_000;
  private static final Pattern STARTS_WITH_PRODUCT = Pattern.compile("\\p{L}[\\w .+-]*+/v?[0-9]");

  /** Loading takes a third of a second, and an agent a millisecond, so neither is done twice. */
  private static final class Known {
    static final Parser PARSER = new Parser();
    static final Map<String, Client> CLIENTS = new ConcurrentHashMap<>();
  }

  /** What any text tells of a client, or null for one too long to search. */
  public static @Nullable Client parse(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    if (Known.CLIENTS.size() > MOST_REMEMBERED) {
      Known.CLIENTS.clear();
    }
    return Known.CLIENTS.computeIfAbsent(text, Known.PARSER::parse);
  }

  private static boolean isWellFormed(String text) {
    return text.length() <= LONGEST && STARTS_WITH_PRODUCT.matcher(text).lookingAt();
  }

  @Override
  public boolean accepts(Cell cell) {
    return isWellFormed(cell.text());
  }

  /** An invoice number such as INV/2026 has the same form. */
  @Override
  public boolean isSign(Cell valid) {
    return valid.text().matches("[^/]++/v?[0-9]++\\.[0-9].*+");
  }
}
