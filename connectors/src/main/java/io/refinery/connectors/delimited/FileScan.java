package io.refinery.connectors.delimited;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.Parallel;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a file's records, which counts them and finds their types. Threads read
 * stretches ahead, each guessing that its first line starts a record. A guess counts only if the
 * stretch before it ends there, so the result is that of reading from the top. The pass can be
 * driven by those who want the rows, stretch by stretch, so that the file is read only once.
 */
final class FileScan {
  static final long STRETCH_BYTES = 1 << 18;
  private static final long TAIL_BYTES = 1 << 13;

  private final TextFile text;
  private final Layout layout;
  private final boolean findsEnd;
  private final long limit;
  private final TypeInference inference;
  private final List<Tally> tallies;
  private final List<Span> spans = new ArrayList<>();
  private final List<Taken> lastStretches = new ArrayList<>();
  private final List<Stretch> stretches = new ArrayList<>();
  private final List<Tally> blankFirst;
  private final List<Tally> blankLater;
  private volatile boolean keepsRows;
  private int reached;
  private long position;
  long faults;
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

  private record Taken(ScannedRange stretch, long firstLine) {}

  /** The records that start in some of the text's bytes. */
  final class Stretch {
    private final int index;
    private final long from;
    private final long goal;
    private boolean isGuessed;
    private @Nullable ScannedRange guessed;
    private volatile @Nullable Span span;
    private @Nullable List<LineBlock> rows;

    private Stretch(long from, long goal) {
      index = stretches.size();
      this.from = from;
      this.goal = goal;
    }

    /** Reads it, and any stretch before it that no other thread is reading. */
    Span span() {
      if (span == null) {
        guess();
        reach(index);
      }
      return requireNonNull(span);
    }

    /** Gives up its records, or null if they were not kept. */
    synchronized @Nullable List<LineBlock> takeRows() {
      List<LineBlock> taken = rows;
      rows = null;
      return taken;
    }

    private synchronized void guess() {
      if (!isGuessed && goal != Long.MAX_VALUE) {
        guessed = FileScan.this.guess(index == 0 ? blankFirst : blankLater, from, goal);
      }
      isGuessed = true;
    }

    /** Called in its turn. */
    private synchronized void settle() {
      guess();
      ScannedRange range = guessed;
      guessed = null;
      if (range == null || range.start != position) {
        range = range(tallies, position);
        range.read(new Tokenizer(text.open(position), layout.dialect()), goal, limit);
      }
      rows = range.takeRows();
      Span found = new Span(range.start, range.endOfRows, records + 1);
      take(range, found);
      span = found;
    }
  }

  /** A scan of the records that start before the limit, which has read none yet. */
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
    blankFirst = tallies.stream().map(Tally::fresh).toList();
    blankLater = tallies.stream().map(Tally::freshForLaterPart).toList();
    endLine = layout.firstLine();
    position = new Tokenizer(text.open(), layout.dialect()).skipTo(endLine).position();
    long at = position;
    for (;
        text.isSeekable() && at + STRETCH_BYTES < Math.min(limit, text.file().size());
        at += STRETCH_BYTES) {
      stretches.add(new Stretch(at, at + STRETCH_BYTES));
    }
    stretches.add(new Stretch(at, Long.MAX_VALUE));
  }

  /** Has each stretch keep its records until they are taken. */
  FileScan keepingRows() {
    keepsRows = true;
    return this;
  }

  List<Stretch> stretches() {
    return Collections.unmodifiableList(stretches);
  }

  /** Reads all that is left, with every core. */
  FileScan finish() {
    keepsRows = false;
    readUpTo(stretches.size());
    stretches.forEach(stretch -> stretch.rows = null);
    return this;
  }

  void readUpTo(int count) {
    Parallel.inOrder(stretches.subList(reached, count), Stretch::span, span -> {});
  }

  /** A number that grows whenever the stretches so far show something new of their types. */
  synchronized int findings() {
    int forms = 0;
    for (Tally tally : tallies) {
      forms += tally.forms();
    }
    return forms + (faults > 0 ? 1 : 0) + (hasFullerRows ? 1 : 0) + (otherTable == null ? 0 : 1);
  }

  /** The last record of the text, as far as that can be told without reading those before it. */
  @Nullable Line peekLast() {
    long from = Math.max(position, text.file().size() - TAIL_BYTES);
    ScannedRange tail = guess(List.of(), from, from + STRETCH_BYTES);
    List<Line> lines = tail == null ? List.of() : tail.lastLines(1);
    return lines.isEmpty() ? null : lines.get(lines.size() - 1);
  }

  private synchronized void reach(int index) {
    for (; reached <= index; reached++) {
      stretches.get(reached).settle();
    }
  }

  private ScannedRange range(List<Tally> columns, long start) {
    ScannedRange range = new ScannedRange(layout, columns, findsEnd, start);
    return keepsRows ? range.keepingRows() : range;
  }

  /** What the stretches so far show. */
  synchronized TypeInference.Result types() {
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
  private @Nullable ScannedRange guess(List<Tally> columns, long from, long goal) {
    ByteWindow in = text.open(Math.max(0, from - 1)).expectingEndAt(goal);
    if (from > 0) {
      int length = 0;
      for (int b = in.at(0); b >= 0 && !ByteWindow.isLineBreak(b); b = in.at(++length)) {
        if (length == STRETCH_BYTES) {
          return null;
        }
      }
      in.skipLine();
    }
    ScannedRange stretch = range(columns, in.position());
    boolean whole =
        stretch.read(
            new Tokenizer(in, layout.dialect()), goal, Math.min(limit, goal + STRETCH_BYTES));
    return whole ? stretch : null;
  }

  private void take(ScannedRange stretch, Span span) {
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
    spans.add(span);
    position = stretch.end;
    records += stretch.records;
    endLine += stretch.lines;
    emptyRows += stretch.emptyRows;
    passedOver += stretch.passedOver;
    gaps += stretch.gaps;
    faults += stretch.faults;
    misfits += stretch.misfits;
    misfitCells = stretch.misfits > 0 ? stretch.misfitCells : misfitCells;
    hasFullerRows |= stretch.hasFullerRows;
  }
}
