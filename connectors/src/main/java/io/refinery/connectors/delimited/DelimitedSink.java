package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputColumns;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.Spool;
import io.refinery.connectors.file.TextPortion;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Digits;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes delimited text in UTF-8. Null is an empty cell, and empty text is two quotes. */
public final class DelimitedSink implements RowSink {
  private final OutputFile file;
  private final char delimiter;
  private final OutputColumns columns;
  private final boolean header;
  private final boolean columnsAreKnown;
  private final boolean writesNumbersBare;
  private final ByteSink line = new ByteSink(1024);
  private @Nullable Spool held;

  public DelimitedSink(OutputFile file, char delimiter, RowSchema rowSchema, boolean header) {
    this.file = file;
    this.delimiter = delimiter;
    this.header = header;
    writesNumbersBare = "0123456789.-".indexOf(delimiter) < 0;
    columns = new OutputColumns(rowSchema);
    columnsAreKnown = rowSchema.extent() == RowSchema.Extent.NAMED;
    if (columnsAreKnown) {
      writeHeader();
    }
  }

  @Override
  public @Nullable Failure write(Row row) {
    int[] positions = columns.positionsIn(row.shape());
    if (columnsAreKnown || positions == null) {
      return writeLine(row, positions, file.next());
    }
    line.clear();
    Failure failure = writeLine(row, positions, line.putNumber(positions.length));
    if (failure == null) {
      line.truncate(line.size() - 1);
      held = held == null ? new Spool("the rows to be written") : held;
      held.add(line);
    }
    return failure;
  }

  @Override
  public @Nullable Portion portion() {
    return columnsAreKnown ? new TextPortion(file, new PortionLines()) : null;
  }

  private final class PortionLines implements TextPortion.Lines {
    @Override
    public @Nullable Failure write(Row row, ByteSink out) {
      return writeLine(row, columns.positionsIn(row.shape()), out);
    }

    @Override
    public @Nullable IntConsumer writerOf(RowBatch batch, ByteSink out) {
      int[] positions = columns.positionsIn(batch.shape());
      return positions != null
              && positions.length > 1
              && writesNumbersBare
              && delimiter < 0x80
              && !Character.isLetter(delimiter)
          ? new BatchWriter(batch, positions, delimiter, out)
          : null;
    }
  }

  /** Writes the whole line, or nothing. */
  private @Nullable Failure writeLine(Row row, int @Nullable [] positions, ByteSink out) {
    if (positions == null) {
      return OutputColumns.NO_PLACE;
    }
    Cells input = row.fields() instanceof DelimitedFields fields ? fields.cells() : null;
    int before = out.size();
    for (int place = 0; place < positions.length; place++) {
      if (place > 0) {
        out.put(delimiter);
      }
      int field = fieldAt(row, positions, place);
      if (field != Shape.ABSENT
          && input != null
          && positions.length > 1
          && input.isBare(field, delimiter)) {
        int last = field;
        while (fieldAt(row, positions, place + 1) == last + 1
            && input.isBare(last + 1, delimiter)) {
          place++;
          last++;
        }
        input.copy(field, last, out);
      } else if (positions[place] != Shape.ABSENT
          && !writeCell(row, positions[place], input, positions.length == 1, out)) {
        out.truncate(before);
        return OutputColumns.halfCharacterIn(row.shape().name(positions[place]));
      }
    }
    out.put('\n');
    return null;
  }

  private static int fieldAt(Row row, int[] positions, int place) {
    return place == positions.length || positions[place] == Shape.ABSENT
        ? Shape.ABSENT
        : row.untouchedField(positions[place]);
  }

  private boolean writeCell(
      Row row, int position, @Nullable Cells input, boolean alone, ByteSink out) {
    int field = row.untouchedField(position);
    if (field == Shape.ABSENT) {
      if (writesNumbersBare && Digits.write(row.get(position), out)) {
        return true;
      }
    } else if (!alone && input != null && input.copyBare(field, delimiter, out)) {
      return true;
    }
    String text = row.spelling(position);
    text = text == null ? row.text(position) : text;
    if (text == null || (!alone && !text.isEmpty() && out.putIfPlain(text, delimiter, '"'))) {
      return true;
    }
    writeText(text, delimiter, out, alone);
    return Text.isWellFormed(text);
  }

  static void writeText(String text, char delimiter, ByteSink out, boolean wary) {
    boolean quoted = text.isEmpty();
    for (int i = 0; i < text.length() && !quoted; i++) {
      char c = text.charAt(i);
      // In a name or a single column, another delimiter could be taken for the file's own.
      quoted =
          c == delimiter
              || c == '"'
              || c == '\n'
              || c == '\r'
              || (wary && ",;|\t\uFEFF".indexOf(c) >= 0);
    }
    out.put((quoted ? '"' + text.replace("\"", "\"\"") + '"' : text).getBytes(UTF_8));
  }

  private void writeHeader() {
    List<String> names = columns.names();
    for (int place = 0; header && place < names.size(); place++) {
      writeText(names.get(place), delimiter, file.next(), true);
      file.next().put(place + 1 < names.size() ? delimiter : '\n');
    }
  }

  @Override
  public void finish() {
    if (!columnsAreKnown) {
      writeHeader();
    }
    if (held != null) {
      int width = columns.names().size();
      held.records().forEachRemaining(record -> release(new ByteSource(record), width));
    }
    file.finish();
  }

  /** Writes a line that had to wait, with empty cells for the columns that came after it. */
  private void release(ByteSource record, int width) {
    int cells = Math.max(1, record.count());
    ByteSink out = file.next().put(record.rest());
    for (; cells < width; cells++) {
      out.put(delimiter);
    }
    out.put('\n');
  }

  @Override
  public void commit() {
    file.commit();
  }

  @Override
  public void close() {
    try (file) {
      if (held != null) {
        held.close();
      }
    }
  }
}
