package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Means(
    name = "url",
    help = "An address with a scheme and a host.",
    valid = {"https://example.org/a?b=1#c", "ftp://user@[::1]:21/"},
    invalid = {"example.org", "https://", "https://exa mple.org"},
    hints = {"url", "link", "referrer", "referer"})
public final class Url implements Rule {
  // java.net.URI refuses much that browsers take and logs hold, such as | and accented hosts.
  private static final Pattern PARTS =
      Pattern.compile(
          "([A-Za-z][A-Za-z0-9+.-]*+)://(?:[^/?#@\\s]*+@)?(\\[[^]]*+]|[^/?#:]*+)(?::([0-9]{1,5}))?"
              + "(/[^?#\\s]*+)?(?:\\?([^#\\s]*+))?(?:#(\\S*+))?");
  private static final Pattern PATH =
      Pattern.compile("(/[^?#\\s]*+)(?:\\?([^#\\s]*+))?(?:#(\\S*+))?");
  private static final int LAST_PORT = 65_535;

  /** The parts of a URL, less any user name and password. */
  public record Parts(
      @Nullable String scheme,
      @Nullable String host,
      @Nullable Long port,
      @Nullable String path,
      @Nullable String query,
      @Nullable String fragment) {}

  /** As {@link #split}, and also a path alone, as a server's log has it. */
  public static @Nullable Parts splitReference(String text) {
    Matcher path = PATH.matcher(text);
    return path.matches()
        ? new Parts(null, null, null, path.group(1), path.group(2), path.group(3))
        : split(text);
  }

  public static @Nullable Parts split(String text) {
    Matcher url = PARTS.matcher(text);
    if (!url.matches()) {
      return null;
    }
    String host = url.group(2);
    Long port = url.group(3) == null ? null : Long.valueOf(url.group(3));
    boolean known = Hosts.isName(host) || Hosts.isAddress(host.replaceAll("^\\[|]$", ""));
    return known && (port == null || port <= LAST_PORT)
        ? new Parts(
            Text.lower(url.group(1)),
            Text.lower(host),
            port,
            url.group(4),
            url.group(5),
            url.group(6))
        : null;
  }

  @Override
  public boolean accepts(Cell cell) {
    return split(cell.text()) != null;
  }
}
