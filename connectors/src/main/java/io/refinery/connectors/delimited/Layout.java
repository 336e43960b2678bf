package io.refinery.connectors.delimited;

import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.HeaderLines;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a file's table starts, and what its columns are called.
 *
 * @param firstLine the line on which the rows start
 * @param firstFamily the kind of value that the first column holds
 */
record Layout(Dialect dialect, List<String> names, long firstLine, Type firstFamily) {

  static Layout of(TextFile text, Format format, ReadOptions options, List<String> notes) {
    Sample sample = Dialects.sample(text, format, options);
    if (sample.size() == 0) {
      throw text.file()
          .refusal(
              options.skip() == null
                  ? "the file is empty"
                  : "nothing is left after the lines that skip leaves out");
    }
    HeaderLines given = options.header();
    if (given != null && given.count() == 0) {
      return new Layout(
          sample.dialect(),
          names(List.of(), sample.width()),
          sample.line(0).number(),
          sample.familyBelow(0, 0));
    }
    HeaderSearch search = new HeaderSearch(sample, text.file(), notes);
    int first = options.skip() == null ? search.titles() : 0;
    int end =
        Math.min(
            sample.size(), first + (given == null ? search.headerLines(first) : given.count()));
    List<Cells> header = new ArrayList<>();
    for (int index = first; index < end; index++) {
      header.add(sample.cells(index));
      if (sample.cells(index).fault() != null) {
        throw text.file()
            .refusal(
                "the header on line "
                    + sample.line(index).number()
                    + " cannot be read: "
                    + sample.cells(index).fault());
      }
    }
    List<String> names = names(header, width(header, sample, end));
    noteDoubts(names, sample, notes);
    return new Layout(
        sample.dialect(), names, sample.line(end - 1).next(), sample.familyBelow(end - 1, 0));
  }

  private static void noteDoubts(List<String> names, Sample sample, List<String> notes) {
    if (sample.width() > 1 && sample.width() != names.size()) {
      notes.add(
          "the header has %d cells, but most rows have %d; if it is not the header, set skip or delimiter"
              .formatted(names.size(), sample.width()));
    }
    if (names.stream().allMatch(name -> name.matches("'.*'"))) {
      notes.add("the names stand in single quotes, which are kept; quote: \"'\" removes them");
    }
    List<String> spaced = names.stream().filter(name -> !name.equals(Text.strip(name))).toList();
    if (!spaced.isEmpty()) {
      boolean all =
          names.size() > 1 && names.stream().skip(1).allMatch(name -> name.startsWith(" "));
      notes.add(
          "white space is kept, as in the name "
              + Values.quote(spaced.get(0))
              + (all
                  ? "; if it follows every delimiter, set delimiter: "
                      + Values.quote(sample.dialect().delimiter() + " ")
                  : ""));
    }
  }

  /** The header's width, unless it differs from every row's only by a delimiter at the end. */
  private static int width(List<Cells> header, Sample sample, int firstRow) {
    int named = header.stream().mapToInt(Cells::size).max().orElse(0);
    List<Cells> rows =
        IntStream.range(firstRow, sample.size())
            .mapToObj(sample::cells)
            .filter(row -> row.size() > 1)
            .toList();
    if (rows.isEmpty()) {
      return named;
    } else if (rows.stream().allMatch(row -> row.size() == named + 1 && row.text(named) == null)) {
      return named + 1;
    }
    boolean spare = header.stream().allMatch(line -> line.stripped(named - 1).isEmpty());
    return spare && rows.stream().allMatch(row -> row.size() == named - 1) ? named - 1 : named;
  }

  private static List<String> names(List<Cells> header, int width) {
    List<String> written =
        IntStream.range(0, width).mapToObj(column -> name(header, column)).toList();
    Set<String> reserved = written.stream().map(Text::fold).collect(Collectors.toSet());
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String given : written) {
      String stem = given.isEmpty() ? "column_" + (names.size() + 1) : given;
      String key = Text.fold(stem);
      String name = stem;
      boolean free = given.isEmpty() ? reserved.add(key) : uses.putIfAbsent(key, 1) == null;
      while (!free) {
        int use = uses.getOrDefault(key, 1) + 1;
        uses.put(key, use);
        name = stem + "_" + use;
        free = reserved.add(Text.fold(name));
      }
      names.add(name);
    }
    return names;
  }

  private static String name(List<Cells> header, int column) {
    return header.stream()
        .filter(line -> !line.stripped(column).isEmpty())
        .map(line -> line.text(column))
        .collect(Collectors.joining(" "));
  }
}
