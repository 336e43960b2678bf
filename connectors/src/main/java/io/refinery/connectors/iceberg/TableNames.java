package io.refinery.connectors.iceberg;

import static java.util.stream.Collectors.joining;

import io.refinery.connectors.DataRefusal;
import io.refinery.engine.value.Values;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Names such as {@code sales.orders}, where a part that holds a dot goes in double quotes. */
final class TableNames {
  private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")++)\"(?=\\.|$)|[^.]++");

  private TableNames() {}

  static TableIdentifier table(String written) {
    String[] parts = parts(written);
    return parts.length == 1
        ? TableIdentifier.of(IcebergConnection.DEFAULT_NAMESPACE, parts[0])
        : TableIdentifier.of(parts);
  }

  static Namespace namespace(String written) {
    return Namespace.of(parts(written));
  }

  static String written(TableIdentifier table) {
    return written(table.namespace()) + "." + written(table.name());
  }

  static String written(Namespace namespace) {
    return Stream.of(namespace.levels()).map(TableNames::written).collect(joining("."));
  }

  /** A catalog makes a new table's location of its name. */
  static boolean canBeFolders(TableIdentifier table) {
    return Stream.concat(Stream.of(table.namespace().levels()), Stream.of(table.name()))
        .noneMatch(part -> part.matches("(?s)\\.\\.?|.*[/\\\\\\p{Cntrl}].*"));
  }

  private static String written(String part) {
    return part.contains(".") || part.contains("\"")
        ? '"' + part.replace("\"", "\"\"") + '"'
        : part;
  }

  private static String[] parts(String written) {
    String[] parts =
        PART.matcher(written)
            .results()
            .map(part -> part.group(1) == null ? part.group() : part.group(1).replace("\"\"", "\""))
            .toArray(String[]::new);
    if (parts.length == 0) {
      throw new DataRefusal(Values.quote(written) + " is no table's name; write namespace.table");
    }
    return parts;
  }
}
