package io.refinery.connectors.table;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A table's name, spelt as its database does. On MariaDB a schema is a database. */
public record TableName(String schema, String name) {
  private static final String PART = "(?>\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|[^.]++)";
  private static final Pattern WRITTEN = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");
  private static final String WORD = "(?>\"[^\"]++\"|`[^`]++`|[\\p{L}\\p{N}_$]++)";
  private static final Pattern SELECTED =
      Pattern.compile("(?i)\\b(?:from|join)\\s+(" + WORD + "(?:\\." + WORD + ")?)");

  /** The name, after its schema if it has one. Text that is neither is a name as it stands. */
  static List<String> parts(String written) {
    Matcher matcher = WRITTEN.matcher(written);
    return matcher.matches()
        ? Stream.of(matcher.group(1), matcher.group(2))
            .filter(Objects::nonNull)
            .map(TableName::unquoted)
            .toList()
        : List.of(written);
  }

  /** What a name stands for, without asking the database. */
  public static TableName of(String written, String defaultSchema) {
    List<String> parts = parts(written);
    return new TableName(
        parts.size() == 1 ? defaultSchema : parts.get(0), parts.get(parts.size() - 1));
  }

  /** What a query names after FROM or JOIN, most of which are tables. */
  public static List<TableName> namedIn(String query, String defaultSchema) {
    return SELECTED
        .matcher(query)
        .results()
        .map(found -> of(found.group(1), defaultSchema))
        .toList();
  }

  static String unquoted(String text) {
    for (String quote : List.of("\"", "`")) {
      if (text.length() > 2 && text.startsWith(quote) && text.endsWith(quote)) {
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
      }
    }
    return text;
  }

  /** As a flow writes it. */
  @Override
  public String toString() {
    return written(schema) + "." + written(name);
  }

  private static String written(String part) {
    return part.matches("\\w+") ? part : '"' + part.replace("\"", "\"\"") + '"';
  }
}
