package io.refinery.connectors.delimited;

import io.refinery.connectors.Parallel;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a file's records, which counts them and finds their types. Threads read
 * stretches ahead, each guessing that its first line starts a record. A guess counts only if the
 * stretch before it ends there, so the result is that of reading from the top.
 */
final class FileScan {
  private static final long STRETCH_BYTES = 1 << 18;

  private final TextFile text;
  private final Layout layout;
  private final boolean findsEnd;
  private final long limit;
  private final TypeInference inference;
  private final List<Tally> tallies;
  private final List<Span> spans = new ArrayList<>();
  private final List<Taken> lastStretches = new ArrayList<>();
  private long position;
  long records;
  long emptyRows;
  long passedOver;
  long gaps;
  long misfits;
  int misfitCells;
  boolean hasFullerRows;

  /** The first line after the last record. */
  long endLine;

  @Nullable OtherTable otherTable;

  /** Where some of the rows stand in the text, and the number of the first. */
  record Span(long start, long end, long firstRow) {}

  /** Where a table below this one starts, on which line its header is, and that header. */
  record OtherTable(long position, long firstLine, long headerLine, Line header) {}

  private record Guess(long goal, @Nullable ScannedRange stretch) {}

  private record Taken(ScannedRange stretch, long firstLine) {}

  /** Reads the records that start before the limit. */
  FileScan(TextFile text, Layout layout, ReadOptions options, long limit) {
    this.text = text;
    this.layout = layout;
    this.limit = limit;
    findsEnd = options.footer() == null;
    boolean semicolons = layout.dialect().delimiter().equals(";");
    inference =
        new TypeInference(
            options, semicolons ? TypeInference.Input.SEMICOLON_TEXT : TypeInference.Input.TEXT);
    tallies = layout.names().stream().map(inference::column).toList();
    endLine = layout.firstLine();
    position = new Tokenizer(text.open(), layout.dialect()).skipTo(endLine).position();
    read();
  }

  private void read() {
    List<Long> starts = new ArrayList<>();
    for (long at = position;
        text.isSeekable() && at + STRETCH_BYTES < Math.min(limit, text.file().size());
        at += STRETCH_BYTES) {
      starts.add(at);
    }
    List<Tally> blank = tallies.stream().map(Tally::fresh).toList();
    List<Tally> later = tallies.stream().map(Tally::freshForLaterPart).toList();
    Parallel.inOrder(
        starts,
        from -> guess(from.equals(starts.get(0)) ? blank : later, from),
        guess -> {
          if (guess.stretch != null && guess.stretch.start == position) {
            take(guess.stretch);
          } else if (position < guess.goal) {
            readOn(guess.goal);
          }
        });
    readOn(Long.MAX_VALUE);
  }

  TypeInference.Result types() {
    return inference.result();
  }

  /** The rows, in their order. */
  List<Span> spans() {
    return List.copyOf(spans);
  }

  /** The last records, among which a footer would be. */
  List<Line> lastLines() {
    List<Line> lines = new ArrayList<>();
    lastStretches.forEach(each -> lines.addAll(each.stretch.lastLines(each.firstLine)));
    return lines;
  }

  /** Gives up rather than go far, so that a line or a gap of any length is gone through once. */
  private Guess guess(List<Tally> columns, long from) {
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
    ScannedRange stretch = new ScannedRange(layout, columns, findsEnd, in.position());
    boolean whole =
        stretch.read(
            new Tokenizer(in, layout.dialect()), goal, Math.min(limit, goal + STRETCH_BYTES));
    return new Guess(goal, whole ? stretch : null);
  }

  private void readOn(long goal) {
    ScannedRange stretch = new ScannedRange(layout, tallies, findsEnd, position);
    stretch.read(new Tokenizer(text.open(position), layout.dialect()), goal, limit);
    take(stretch);
  }

  private void take(ScannedRange stretch) {
    if (stretch.end == stretch.start) {
      return;
    }
    for (int column = 0; column < tallies.size(); column++) {
      tallies.get(column).addAll(stretch.tallies.get(column));
    }
    if (otherTable == null && !stretch.otherTable.isEmpty()) {
      Line first = stretch.otherTable.get(0);
      Line header = stretch.otherTable.get(1);
      otherTable =
          new OtherTable(
              first.position(),
              endLine + first.number() - 1,
              endLine + header.number() - 1,
              header);
    }
    if (!stretch.keptAll()) {
      lastStretches.clear();
    } else if (lastStretches.size() > 1) {
      lastStretches.remove(0);
    }
    lastStretches.add(new Taken(stretch, endLine));
    spans.add(new Span(stretch.start, stretch.endOfRows, records + 1));
    position = stretch.end;
    records += stretch.records;
    endLine += stretch.lines;
    emptyRows += stretch.emptyRows;
    passedOver += stretch.passedOver;
    gaps += stretch.gaps;
    misfits += stretch.misfits;
    misfitCells = stretch.misfits > 0 ? stretch.misfitCells : misfitCells;
    hasFullerRows |= stretch.hasFullerRows;
  }
}
