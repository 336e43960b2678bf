package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypedColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Where the table lies among the lines of comma-separated text, and what its columns would be. A
 * sheet is searched for titles, header and footer through this, and so by the very same rules.
 *
 * @param firstLine the line of the first row
 * @param endLine the first line after the last row
 * @param passedOver the lines between them that are comments, or the header over again
 * @param notes what was left out
 */
public record Outline(
    List<TypedColumn> columns,
    long firstLine,
    long endLine,
    BitSet passedOver,
    List<String> notes) {
  public static Outline of(InputFile file, ReadOptions options) {
    TextFile text = new TextFile(file, UTF_8, 0, true);
    List<String> notes = new ArrayList<>();
    Table table = Table.find(text, Format.CSV, options, notes);
    Layout layout = table.layout();
    FileScan survey = table.survey();
    BitSet passedOver = new BitSet();
    Tokenizer tokenizer = new Tokenizer(text.open(), layout.dialect()).skipTo(layout.firstLine());
    for (long line = layout.firstLine(); survey.passedOver > 0 && line < survey.endLine; line++) {
      Cells cells = tokenizer.next();
      passedOver.set((int) line, cells != null && layout.passesOver(cells));
    }
    return new Outline(
        survey.types().columns(), layout.firstLine(), survey.endLine, passedOver, notes);
  }

  /** Whether a line that shows something is a row. */
  public boolean isRow(int line) {
    return line >= firstLine && line < endLine && !passedOver.get(line);
  }
}
