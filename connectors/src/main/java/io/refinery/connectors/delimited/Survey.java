package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass through a file's rows, which finds where they end and what their types are. */
final class Survey {
  private static final int MOST_FOOTER_RECORDS = 100;
  private static final Pattern RULE = Pattern.compile("[-_=*]{4,}");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal):?");

  private final Layout layout;
  private final TypeInference inference;
  private final List<Tally> tallies;
  private final List<String> notes;
  private final List<Cells> footer = new ArrayList<>();
  private @Nullable Cells lastRow;
  private long endLine;
  private long emptyRows;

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
    long limit = footerLines == null ? Long.MAX_VALUE : lastLine(text) - footerLines;
    Tokenizer tokenizer = new Tokenizer(text.open(), layout.dialect()).skipTo(layout.firstLine());
    boolean afterBlank = false;
    while (tokenizer.line() <= limit) {
      Cells cells = tokenizer.next();
      if (cells == null) {
        break;
      }
      boolean blank = isBlank(cells, tallies.size());
      if (blank) {
        emptyRows += cells.size() > 1 ? 1 : 0;
      } else if (footerLines == null && isFooter(cells, afterBlank)) {
        footer.add(cells);
      } else {
        footer.forEach(this::add);
        footer.clear();
        add(cells);
        endLine = tokenizer.line();
      }
      afterBlank = blank;
    }
    note(footerLines == null);
    return inference.result();
  }

  /** The first line after the last row. */
  long endLine() {
    return endLine;
  }

  /** In a file of one column, white space alone is a value. */
  static boolean isBlank(Cells cells, int width) {
    return width == 1 ? cells.bytes().length == 0 : cells.isBlank();
  }

  /** A footer starts after a blank line or with a rule, and no line of it could be a row. */
  private boolean isFooter(Cells cells, boolean afterBlank) {
    boolean narrow = cells.size() < tallies.size();
    if (tallies.size() == 1
        || footer.size() == MOST_FOOTER_RECORDS
        || (footer.isEmpty() && !afterBlank && !narrow)) {
      return false;
    }
    boolean words = Sample.family(cells, 0) == Type.STRING;
    boolean misfit = layout.firstFamily() != Type.STRING;
    if (footer.isEmpty() && !afterBlank) {
      return RULE.matcher(cells.stripped(0)).matches() && cells.filled() == 1;
    } else if (narrow) {
      return words ? cells.filled() == 1 || misfit : !footer.isEmpty() && cells.size() == 1;
    }
    return words && misfit && cells.filled() == 1;
  }

  private void add(Cells cells) {
    if (cells.fault() == null && cells.size() == tallies.size()) {
      lastRow = cells;
      for (int column = 0; column < cells.size(); column++) {
        String text = cells.text(column);
        if (text != null) {
          tallies.get(column).add(text);
        }
      }
    }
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
