package io.refinery.connectors.excel;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormat;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import java.util.List;

/** A sheet of an .xlsx workbook. */
public final class ExcelFormat implements FileFormat.Binary {
  @Override
  public Format format() {
    return Format.XLSX;
  }

  @Override
  public List<String> extensions() {
    return List.of(".xlsx");
  }

  @Override
  public String signature() {
    return "504b0304";
  }

  @Override
  public boolean rolls() {
    return false;
  }

  @Override
  public RowSource read(InputFile file, ReadOptions options) {
    return SheetSource.open(file, options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new SheetSink(file, rowSchema, options.header());
  }
}
