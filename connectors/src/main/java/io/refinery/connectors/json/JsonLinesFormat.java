package io.refinery.connectors.json;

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

/** A JSON object on each line. */
public final class JsonLinesFormat implements FileFormat.Textual {
  @Override
  public Format format() {
    return Format.JSONL;
  }

  @Override
  public List<String> extensions() {
    return List.of(".jsonl", ".ndjson");
  }

  @Override
  public RowSource read(TextFile text, ReadOptions options) {
    return JsonSource.open(text, format(), options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new JsonSink(file, false);
  }
}
