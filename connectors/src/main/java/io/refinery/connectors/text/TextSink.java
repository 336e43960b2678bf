package io.refinery.connectors.text;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputFile;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** Writes each row's only column as a line. */
record TextSink(OutputFile file) implements RowSink {
  @Override
  public @Nullable Failure write(Row row) {
    String text = row.shape().size() == 1 ? row.text(0) : null;
    if (text != null && (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0)) {
      return Failure.of(text, "has a line break, and would be read as several rows");
    }
    ByteSink out = file.next();
    Failure failure = TextLine.write(row, out);
    if (failure == null) {
      out.put('\n');
    }
    return failure;
  }

  @Override
  public void finish() {
    file.finish();
  }

  @Override
  public void commit() {
    file.commit();
  }

  @Override
  public void close() {
    file.close();
  }
}
