package io.refinery.connectors;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A table of random values, and the lines in which someone might save it. Null is an empty cell.
 */
final class RandomTable {
  private static final List<String> NAMES =
      List.of(
          "id",
          "name",
          "Town",
          "unit price",
          "qty",
          "Paid on",
          "ref",
          "Größe",
          "note",
          "rate (%)",
          "Q1",
          "status");
  private static final List<String> WORDS =
      List.of(
          "bolt", "Leeds", "Zoë", "new", "North Sea", "paid", "x-17", "O'Neil", "open", "kiosk");
  private static final List<String> SIGNS =
      List.of(" ", " ", ", ", ",", ";", "|", "\"", "\n", ": ");
  private static final List<String> TITLES =
      List.of("Orders", "Sales by town, 2026", "Table 3: Deliveries; provisional", "March 2026");
  private static final List<String> FOOTERS =
      List.of("Source: our shops", "Note: figures are rounded, and may change", "End of report");

  private enum Kind {
    SERIAL,
    COUNT,
    PRICE,
    MONEY,
    DATE,
    FLAG,
    WORD,
    PHRASE
  }

  private final Random random;
  private final List<Kind> kinds = new ArrayList<>();
  private final List<String> names;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<List<String>> lines = new ArrayList<>();
  private final boolean padded;

  RandomTable(Random random) {
    this.random = random;
    int width = 2 + random.nextInt(7);
    padded = random.nextBoolean();
    IntStream.range(0, width).forEach(column -> kinds.add(pick(List.of(Kind.values()))));
    names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    names.subList(width, names.size()).clear();
    int sparse = random.nextInt(width * 2);
    for (int row = 2 + random.nextInt(random.nextInt(20) == 0 ? 500 : 25); row > 0; row--) {
      List<String> cells = new ArrayList<>();
      for (Kind kind : kinds) {
        boolean empty = cells.size() == sparse && rows.size() > 1 && random.nextInt(3) == 0;
        cells.add(empty ? null : value(kind));
      }
      rows.add(cells);
    }
    // Nothing in a table of only words could show that it has no header, or two lines of it.
    int shape = kinds.stream().allMatch(RandomTable::isText) ? 4 : random.nextInt(5);
    // Right above two columns, a title and an empty cell are just what a header with one name is.
    addTitles(shape == 0 && width == 2);
    addHeader(shape);
    lines.addAll(rows);
    addFooter();
  }

  /** The lines as cells. A comment is a line of one cell that starts with #. */
  List<List<String>> lines() {
    return lines;
  }

  /** The rows as they must be read. */
  List<Map<String, String>> expected() {
    List<Map<String, String>> objects = new ArrayList<>();
    for (List<String> row : rows) {
      Map<String, String> object = new LinkedHashMap<>();
      names.forEach(name -> object.put(name, row.get(object.size())));
      objects.add(object);
    }
    return objects;
  }

  private String value(Kind kind) {
    return switch (kind) {
      case SERIAL -> String.valueOf(rows.size() + 1);
      case COUNT -> String.valueOf(random.nextInt(1_000));
      case PRICE -> BigDecimal.valueOf(random.nextInt(90_000) - 9_000, 2).toString();
      case MONEY -> "£" + (1 + random.nextInt(9)) + "," + (100 + random.nextInt(900)) + ".50";
      case DATE -> LocalDate.ofEpochDay(20_000 + random.nextInt(900)).toString();
      case FLAG -> String.valueOf(random.nextBoolean());
      case WORD -> pick(WORDS);
      case PHRASE -> pick(WORDS) + pick(SIGNS) + pick(WORDS);
    };
  }

  private void addTitles(boolean apart) {
    for (int left = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0; left > 0; left--) {
      lines.add(List.of("# " + pick(TITLES)));
    }
    if (random.nextInt(3) == 0) {
      add(pick(TITLES));
      if (apart || random.nextBoolean()) {
        add();
      }
    }
    if (random.nextInt(4) == 0) {
      String colon = kinds.size() == 2 || random.nextBoolean() ? ":" : "";
      add("Account" + colon, "Everyday");
      add("Exported" + colon, value(Kind.DATE));
      if (random.nextBoolean()) {
        add("Limit" + colon, value(Kind.PRICE));
      }
      add();
    }
  }

  private void addHeader(int shape) {
    if (shape == 0) {
      names.replaceAll(name -> "column_" + (names.indexOf(name) + 1));
      return;
    }
    List<String> lower = new ArrayList<>(names);
    if (shape == 1 && kinds.size() > 2 && !kinds.stream().skip(1).allMatch(RandomTable::isText)) {
      List<String> upper = new ArrayList<>(Collections.nCopies(kinds.size(), null));
      String group = "";
      for (int column = 1; column < kinds.size(); column++) {
        if (column % 2 == 1 && column + 1 < kinds.size()) {
          group = List.of("Plan", "Actual", "Last year").get(column / 2);
          upper.set(column, group);
        }
        names.set(column, group + " " + names.get(column));
      }
      if (random.nextBoolean()) {
        upper.set(0, lower.set(0, null));
      }
      lines.add(upper);
    }
    lines.add(lower);
  }

  private void addFooter() {
    int summed = Math.max(kinds.lastIndexOf(Kind.PRICE), kinds.lastIndexOf(Kind.COUNT));
    if (summed > 0 && random.nextInt(3) == 0) {
      List<String> total = new ArrayList<>(Collections.nCopies(kinds.size(), null));
      total.set(0, pick(List.of("Total", "TOTAL", "Grand total", "Summe")));
      total.set(
          summed,
          rows.stream()
              .filter(row -> row.get(summed) != null)
              .map(row -> new BigDecimal(row.get(summed)))
              .reduce(BigDecimal.ZERO, BigDecimal::add)
              .toString());
      lines.add(total);
    }
    if (random.nextInt(3) == 0) {
      add();
      IntStream.rangeClosed(0, random.nextInt(2)).forEach(each -> add(pick(FOOTERS)));
    }
  }

  private void add(String... cells) {
    List<String> line = new ArrayList<>(List.of(cells));
    while (padded && line.size() < kinds.size()) {
      line.add(null);
    }
    lines.add(line);
  }

  private static boolean isText(Kind kind) {
    return kind == Kind.WORD || kind == Kind.PHRASE;
  }

  private <T> T pick(List<T> from) {
    return from.get(random.nextInt(from.size()));
  }
}
