package io.refinery.connectors.delimited;

import io.refinery.connectors.Parallel;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a file's rows, which finds where they end and what their types are. Threads read
 * stretches ahead, each guessing that its first line starts a record. A guess counts only if the
 * stretch before it ends there, so the result is that of reading from the top.
 */
final class Survey {
  private static final long STRETCH_BYTES = 1 << 18;
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal):?");

  private final Layout layout;
  private final TypeInference inference;
  private final List<Tally> tallies;
  private final List<String> notes;
  private final List<Span> spans = new ArrayList<>();
  private List<Cells> footer = List.of();
  private @Nullable Cells lastRow;
  private long position;
  private long nextRow = 1;
  private long endLine;
  private long emptyRows;

  /** Where some of the rows stand in the text, and the number of the first. */
  record Span(long start, long end, long firstRow) {}

  private record Guess(long goal, @Nullable Stretch stretch) {}

  Survey(Layout layout, ReadOptions options, List<String> notes) {
    this.layout = layout;
    this.notes = notes;
    boolean semicolons = layout.dialect().delimiter().equals(";");
    inference =
        new TypeInference(
            options, semicolons ? TypeInference.Input.SEMICOLON_TEXT : TypeInference.Input.TEXT);
    tallies = layout.names().stream().map(inference::column).toList();
    endLine = layout.firstLine();
  }

  /** Reads the rows. A null {@code footerLines} leaves the footer to be found. */
  TypeInference.Result read(TextFile text, @Nullable Integer footerLines) {
    boolean findsFooter = footerLines == null;
    long limit =
        footerLines == null ? Long.MAX_VALUE : startOf(lastLine(text) - footerLines + 1, text);
    position = startOf(layout.firstLine(), text);
    List<Long> starts = new ArrayList<>();
    for (long at = position;
        text.isSeekable() && at + STRETCH_BYTES < Math.min(limit, text.file().size());
        at += STRETCH_BYTES) {
      starts.add(at);
    }
    List<Tally> blank = tallies.stream().map(Tally::fresh).toList();
    Parallel.inOrder(
        starts,
        from -> guess(text, blank, findsFooter, from, limit),
        guess -> {
          if (guess.stretch != null && guess.stretch.start == position) {
            take(guess.stretch);
          } else if (position < guess.goal) {
            readOn(text, findsFooter, guess.goal, limit);
          }
        });
    readOn(text, findsFooter, Long.MAX_VALUE, limit);
    note(findsFooter);
    return inference.result();
  }

  /** The first line after the last row. */
  long endLine() {
    return endLine;
  }

  /** The rows, in their order. */
  List<Span> spans() {
    return List.copyOf(spans);
  }

  /** Gives up rather than go far, so that a line or a gap of any length is gone through once. */
  private Guess guess(
      TextFile text, List<Tally> columns, boolean findsFooter, long from, long limit) {
    long goal = from + STRETCH_BYTES;
    ByteWindow in = text.open(Math.max(0, from - 1));
    if (from > 0) {
      int length = 0;
      for (int b = in.at(0); b >= 0 && !ByteWindow.isLineBreak(b); b = in.at(++length)) {
        if (length == STRETCH_BYTES) {
          return new Guess(goal, null);
        }
      }
      in.skipLine();
    }
    Stretch stretch = new Stretch(layout, columns, findsFooter, in.position());
    boolean whole =
        stretch.read(
            new Tokenizer(in, layout.dialect()), goal, Math.min(limit, goal + STRETCH_BYTES));
    return new Guess(goal, whole ? stretch : null);
  }

  private void readOn(TextFile text, boolean findsFooter, long goal, long limit) {
    Stretch stretch = new Stretch(layout, tallies, findsFooter, position);
    stretch.read(new Tokenizer(text.open(position), layout.dialect()), goal, limit);
    take(stretch);
  }

  private void take(Stretch stretch) {
    if (stretch.end == stretch.start) {
      return;
    }
    for (int column = 0; column < tallies.size(); column++) {
      tallies.get(column).addAll(stretch.tallies.get(column));
    }
    spans.add(new Span(stretch.start, stretch.endOfRows, nextRow));
    position = stretch.end;
    nextRow += stretch.records;
    endLine += stretch.lines;
    emptyRows += stretch.emptyRows;
    footer = stretch.footer;
    lastRow = stretch.lastRow == null ? lastRow : stretch.lastRow;
  }

  private long startOf(long line, TextFile text) {
    return new Tokenizer(text.open(), layout.dialect()).skipTo(line).position();
  }

  private void note(boolean footerIsOpen) {
    if (emptyRows > 0) {
      notes.add(
          "skipped "
              + emptyRows
              + (emptyRows == 1 ? " line" : " lines")
              + " of nothing but delimiters");
    }
    if (!footer.isEmpty()) {
      notes.add(
          "skipped the footer %s, and all below line %d. The option footer says how many lines follow the rows"
              .formatted(Values.quote(Utf8.show(footer.get(0).bytes())), endLine - 1));
    }
    if (footerIsOpen && lastRow != null && TOTAL.matcher(lastRow.stripped(0)).matches()) {
      notes.add(
          "the last row looks like a total, and is read as a row; the option footer leaves it out");
    }
  }

  private static long lastLine(TextFile text) {
    ByteWindow in = text.open();
    long last = 0;
    for (long line = 1; in.at(0) != ByteWindow.END; line++) {
      last = ByteWindow.isLineBreak(in.at(0)) ? last : line;
      in.skipLine();
    }
    return last;
  }
}
