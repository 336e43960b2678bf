package io.refinery.connectors.text;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormat;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.logs.LogLayout;
import io.refinery.engine.row.RowSchema;
import java.util.List;

/** A row for each line. */
public final class TextFormat implements FileFormat.Textual {
  @Override
  public Format format() {
    return Format.TEXT;
  }

  /** None: a {@code .txt} or {@code .log} file may as well hold a table or JSON. */
  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public boolean resembles(String beginning) {
    // Most files cannot be logs, and need not load the parsers.
    String first = beginning.lines().findFirst().orElse("");
    return first.contains(" ")
        && (first.contains("=") || first.contains(":"))
        && LogLayout.isShownByMost(beginning.lines().toList());
  }

  @Override
  public RowSource read(TextFile text, ReadOptions options) {
    return new TextSource(text, options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new TextSink(file);
  }
}
