package io.refinery.connectors.delimited;

import io.refinery.connectors.delimited.LayoutSearch.Candidate;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.value.ByteSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table starts, what its columns are called, and what its rows are like.
 *
 * @param named how many columns there are up to the last that the header names; 0 if any row may be
 *     short
 * @param firstLine the line on which the rows start
 * @param header the header's line, if a line that repeats it is to be passed over
 * @param comments whether comments between the rows are passed over
 */
record Layout(
    Dialect dialect,
    List<String> names,
    int named,
    RowWidth width,
    long firstLine,
    RowPattern body,
    @Nullable Cells header,
    boolean comments) {

  static Layout of(TextFile text, Format format, ReadOptions options, List<String> notes) {
    Candidate found = LayoutSearch.best(text, format, options);
    List<Line> header = found.header();
    for (Line line : header) {
      if (line.cells().fault() != null) {
        throw text.file()
            .refusal(
                "the header on line " + line.number() + " cannot be read: " + line.cells().fault());
      }
    }
    note(found, options, notes);
    RowPattern body = found.block().body();
    List<Line> lines = found.block().lines();
    List<Line> rows =
        lines.subList(Math.min(lines.size(), found.head().first() + header.size()), lines.size());
    boolean pads = Boolean.TRUE.equals(options.pad());
    int widest = pads ? rows.stream().mapToInt(Line::size).max().orElse(1) : body.width();
    int columns = header.isEmpty() ? widest : columns(header, rows);
    int named = header.stream().mapToInt(Line::reach).max().orElse(columns);
    boolean finds = options.header() == null;
    int least = header.isEmpty() ? columns : least(header, rows, named, columns);
    return new Layout(
        found.sample().dialect(),
        Names.of(header, columns, !finds && options.delimiter() != null),
        pads ? 0 : named,
        new RowWidth(pads ? 1 : least, columns, !body.isMostlyEmpty(columns - 1)),
        found.firstLine(),
        body,
        finds && header.size() == 1 && columns > 1 && body.hasTypes()
            ? header.get(0).cells()
            : null,
        finds && options.skip() == null && columns > 1);
  }

  private static void note(Candidate found, ReadOptions options, List<String> notes) {
    long start = found.sample().line(found.first()).number();
    int lines = found.head().lines();
    if (found.first() > 0) {
      notes.add(
          "skipped the title %s%s; the %s is on line %d. The option skip says how many lines stand above it"
              .formatted(
                  found.sample().line(0).shown(),
                  found.first() > 1 ? " and all above the table" : "",
                  lines == 0 ? "first row" : "header",
                  start));
    }
    if (found.first() == 0 && lines == 1 && found.sample().isUnderlined()) {
      notes.add("skipped the line of dashes below the header; with header: true it is a row");
    }
    if (options.header() == null && lines == 0) {
      notes.add(
          "line %d is like the rows below it, so the file has no header and the columns are column_1, …; header: true overrides that"
              .formatted(start));
    } else if (options.header() == null && lines > 1) {
      notes.add(
          "the header takes %d lines, whose names are joined; the option header overrides that"
              .formatted(lines));
    }
  }

  /** The header's width, unless it differs from every row's only by delimiters at the end. */
  private static int columns(List<Line> header, List<Line> below) {
    int size = header.stream().mapToInt(Line::size).max().orElseThrow();
    int named = header.stream().mapToInt(Line::reach).max().orElseThrow();
    List<Line> rows = below.stream().filter(row -> row.size() > 1).toList();
    if (rows.isEmpty()) {
      return size;
    } else if (rows.stream()
        .allMatch(row -> row.size() == size + 1 && row.cells().text(size) == null)) {
      return size + 1;
    }
    int usual = rows.get(0).size();
    return usual >= named && usual < size && rows.stream().allMatch(row -> row.size() == usual)
        ? usual
        : size;
  }

  /** A row may stop after the last name, or where they all do. */
  private static int least(List<Line> header, List<Line> rows, int named, int columns) {
    int longest = rows.stream().mapToInt(Line::size).max().orElse(columns);
    if (longest < columns) {
      longest = rows.stream().mapToInt(Line::reach).max().orElseThrow();
    }
    // A header that starts with a delimiter too many would put each name over the wrong column.
    boolean shifted = header.stream().noneMatch(line -> line.has(0));
    return shifted ? columns : Math.max(Math.min(2, columns), Math.min(longest, named));
  }

  /** The same where rows must reach the last name, as some of them do. */
  Layout withFullRows() {
    RowWidth full = new RowWidth(named, width.columns(), width.takesBlanks());
    return new Layout(dialect, names, named, full, firstLine, body, header, comments);
  }

  /** Whether a record between the rows is a comment, or the header over again. */
  boolean passesOver(Cells cells) {
    return (header != null && cells.repeats(header))
        || (comments
            && cells.isComment()
            && (cells.size() != width.columns() || cells.isBlankFrom(1)));
  }

  /** False for a line that {@link #passesOver} would not, which is told without cutting it. */
  boolean mayPassOver(byte[] bytes, int start, int length) {
    byte first = bytes[start];
    byte second = bytes[start + 1];
    return ((first == '#' || first == '/') && (second == first || second == ' ' || length == 1))
        || (first == '"' && second == '#')
        || (header != null
            && ((first == (byte) 0xEF && second == (byte) 0xBB)
                || (length == header.bytes().length
                    && ByteSearch.same(bytes, start, header.bytes(), 0, length))));
  }
}
