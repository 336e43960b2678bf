package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomLayoutsTest {
  private static final String AS_TEXT = "types: lock_all";

  private enum Quoting {
    WHERE_NEEDED,
    ALWAYS,
    BACKSLASH,
    SINGLE
  }

  @TempDir Path folder;

  @Test
  void readsDelimitedTextExactlyOrRefusesIt() {
    check(
        1_000, (table, random) -> Read.of(folder.resolve("in.csv"), text(table, random), AS_TEXT));
  }

  @Test
  void readsAWorkbookExactlyOrRefusesIt() {
    check(100, (table, random) -> Read.of(workbook(table), AS_TEXT));
  }

  @Test
  void takesAPlainHeaderWhateverMixtureStandsBelowIt() {
    List<String> cells =
        List.of(
            "7", "3", "1.50", "007", "1e5", "TRUE", "31/01/2026", "2026", "five", "NA", "£2", "");
    List<String> misread = new ArrayList<>();
    Random random = new Random(5);
    for (int round = 0; round < 1_000; round++) {
      int width = 2 + random.nextInt(4);
      int rows = 1 + random.nextInt(8);
      StringBuilder text = new StringBuilder("id,a,b,c,d".substring(0, width * 2));
      for (int cell = 0; cell < rows * width; cell++) {
        // Words without a first cell, right below the header, are what its second line is.
        int kinds = cells.size() - (cell % width == 0 ? 1 : 0);
        text.append(cell % width == 0 ? "\n" : ",").append(cells.get(random.nextInt(kinds)));
      }
      try {
        Read read = Read.of(folder.resolve("in.csv"), text.toString(), AS_TEXT);
        if (read.rows().size() != rows || !read.rows().get(0).startsWith("{\"id\":")) {
          misread.add(text + " gave " + read.notes());
        }
      } catch (DataRefusal refusal) {
        misread.add(text + " gave " + refusal.choices());
      }
    }
    assertThat(misread).isEmpty();
  }

  private void check(int rounds, BiFunction<RandomTable, Random, Read> saveAndRead) {
    List<String> misread = new ArrayList<>();
    int refused = 0;
    for (int seed = 0; seed < rounds; seed++) {
      Random random = new Random(seed * 7_919L);
      RandomTable table = new RandomTable(random);
      try {
        Read read = saveAndRead.apply(table, random);
        if (!read.rows().equals(table.expected().stream().map(Json::write).toList())
            || !read.unreadable().isEmpty()) {
          misread.add("round " + seed + ": " + table.lines() + " gave " + read);
        }
      } catch (DataRefusal refusal) {
        assertThat(refusal).hasMessageMatching("(?s).*(skip|header|footer|delimiter): .*");
        refused++;
      }
    }
    assertThat(misread).isEmpty();
    assertThat(refused).isLessThanOrEqualTo(rounds / 20);
  }

  private static String text(RandomTable table, Random random) {
    String delimiter = List.of(",", ";", "\t", "|").get(random.nextInt(4));
    String between = delimiter + (random.nextInt(8) == 0 ? " " : "");
    Quoting quoting = Quoting.values()[random.nextInt(Quoting.values().length)];
    String end = random.nextBoolean() ? "\n" : "\r\n";
    StringBuilder text = new StringBuilder();
    for (List<String> line : table.lines()) {
      boolean comment = line.size() == 1 && line.get(0).startsWith("#");
      text.append(
              line.stream()
                  .map(cell -> comment ? cell : cell(cell, delimiter, quoting))
                  .collect(Collectors.joining(between)))
          .append(end);
    }
    return text.toString();
  }

  private static String cell(String text, String delimiter, Quoting quoting) {
    if (text == null) {
      return "";
    }
    boolean needs = text.contains(delimiter) || text.contains("\"") || text.contains("\n");
    return switch (quoting) {
      case WHERE_NEEDED -> needs ? cell(text, delimiter, Quoting.ALWAYS) : text;
      case ALWAYS -> '"' + text.replace("\"", "\"\"") + '"';
      case BACKSLASH -> needs ? '"' + text.replace("\"", "\\\"") + '"' : text;
      case SINGLE -> "'" + text.replace("'", "''") + "'";
    };
  }

  private Path workbook(RandomTable table) {
    Path file = folder.resolve("in.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "Test", null)) {
      Worksheet sheet = book.newWorksheet("Data");
      for (int row = 0; row < table.lines().size(); row++) {
        List<String> line = table.lines().get(row);
        for (int column = 0; column < line.size(); column++) {
          sheet.value(row, column, line.get(column));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }
}
