package io.refinery.connectors.delimited;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormat;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import java.util.List;

/** Delimited text, with commas unless the file or the flow shows another delimiter. */
public class CsvFormat implements FileFormat.Textual {
  @Override
  public Format format() {
    return Format.CSV;
  }

  @Override
  public List<String> extensions() {
    return List.of(".csv");
  }

  @Override
  public RowSource read(TextFile text, ReadOptions options) {
    return DelimitedSource.open(text, format(), options);
  }

  @Override
  public RowSource readTentatively(TextFile text, ReadOptions options) {
    return DelimitedSource.openTentatively(text, format(), options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new DelimitedSink(file, options.delimiter(), rowSchema, options.header());
  }
}
