package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypedColumn;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the table lies among the lines of comma-separated text, and what its columns would be. A
 * sheet is searched for titles, header and footer through this, and so by the very same rules.
 *
 * @param firstLine the line of the first row
 * @param endLine the first line after the last row
 * @param notes what was skipped, or is in doubt
 */
public record Outline(List<TypedColumn> columns, long firstLine, long endLine, List<String> notes) {
  public static Outline of(InputFile file, ReadOptions options) {
    DelimitedSource.requireCounts(file, options);
    TextFile text = new TextFile(file, UTF_8, 0, true);
    List<String> notes = new ArrayList<>();
    Layout layout = Layout.of(text, Format.CSV, options, notes);
    Survey survey = new Survey(layout, options, notes);
    List<TypedColumn> columns = survey.read(text, options.footer()).columns();
    return new Outline(columns, layout.firstLine(), survey.endLine(), notes);
  }
}
