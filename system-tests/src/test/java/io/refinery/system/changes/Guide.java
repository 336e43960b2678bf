package io.refinery.system.changes;

import io.refinery.system.harness.Built;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** The examples of the manual's page on change streams, as they are printed. */
final class Guide {
  private Guide() {}

  /** The first code block in a language under a heading. */
  static String block(String heading, String language) {
    try {
      String page = Files.readString(Built.ROOT.resolve("docs/guides/changes.md"));
      return Pattern.compile(
              "(?ms)^#+ " + Pattern.quote(heading) + "$.*?^```" + language + "\n(.*?)^```")
          .matcher(page)
          .results()
          .findFirst()
          .orElseThrow()
          .group(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The connector's settings under these headings. A later one overrides an earlier. */
  static Map<String, String> settings(String... headings) throws IOException {
    Properties printed = new Properties();
    for (String heading : headings) {
      printed.load(new StringReader(block(heading, "properties")));
    }
    Map<String, String> settings = new HashMap<>();
    printed.stringPropertyNames().forEach(name -> settings.put(name, printed.getProperty(name)));
    return settings;
  }
}
