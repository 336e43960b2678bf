package io.refinery.connectors.table;

import io.refinery.engine.value.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables that a MariaDB query reads from its text, as the server does not tell. */
final class NamedTables {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<skipped>/\\*M?!\\d*+|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+|'(?:[^'\\\\]++|\\\\.)*+')"
              + "|`(?:[^`]++|``)*+`|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"|[\\w$\\P{ASCII}]++|[(),.]");

  private NamedTables() {}

  static Set<TableName> behind(Database database, String query) {
    Catalog catalog = new Catalog(database);
    Set<TableName> found = new HashSet<>();
    Deque<List<String>> open = new ArrayDeque<>(in(query));
    while (!open.isEmpty()) {
      TableName table = catalog.existing(open.pop());
      if (table != null && found.add(table)) {
        database
            .texts(
                "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                table.schema(),
                table.name())
            .forEach(view -> open.addAll(in(view)));
      }
    }
    return found;
  }

  /** The names that stand where a table's can, each after its schema if it has one. */
  static Set<List<String>> in(String query) {
    List<String> tokens = new ArrayList<>();
    for (Matcher matcher = TOKEN.matcher(query); matcher.find(); ) {
      if (matcher.group("skipped") == null) {
        tokens.add(matcher.group());
      }
    }
    Set<List<String>> names = new HashSet<>();
    Deque<Boolean> outer = new ArrayDeque<>();
    boolean inFrom = false;
    boolean expected = false;
    for (int at = 0; at < tokens.size(); at++) {
      switch (Text.lower(tokens.get(at))) {
        case "from", "join", "straight_join" -> {
          inFrom = true;
          expected = true;
        }
        case "select", "where", "group", "having", "order", "limit", "window" -> {
          inFrom = false;
          expected = false;
        }
        case "," -> expected = inFrom;
        case "(" -> {
          outer.push(inFrom);
          inFrom = expected;
        }
        case ")" -> inFrom = !outer.isEmpty() && outer.pop();
        default -> {
          if (expected) {
            boolean qualified = at + 2 < tokens.size() && tokens.get(at + 1).equals(".");
            Stream<Integer> parts = qualified ? Stream.of(at, at + 2) : Stream.of(at);
            names.add(parts.map(tokens::get).map(TableName::unquoted).toList());
          }
          expected = false;
        }
      }
    }
    return names;
  }
}
