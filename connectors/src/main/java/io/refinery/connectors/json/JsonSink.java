package io.refinery.connectors.json;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.TextPortion;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** Writes one object on each line, as JSON Lines or inside an array. */
public final class JsonSink implements RowSink {
  private final OutputFile file;
  private final boolean array;
  private final JsonRowWriter writer = new JsonRowWriter();
  private boolean empty = true;

  public JsonSink(OutputFile file, boolean array) {
    this.file = file;
    this.array = array;
  }

  @Override
  public @Nullable Failure write(Row row) {
    ByteSink out = file.next();
    writer.write(row, array ? out.put(empty ? '[' : ',').put('\n') : out);
    if (!array) {
      out.put('\n');
    }
    empty = false;
    return null;
  }

  @Override
  public @Nullable Portion portion() {
    return array
        ? null
        : new TextPortion(
            file,
            (row, out) -> {
              writer.write(row, out);
              out.put('\n');
              return null;
            });
  }

  @Override
  public void finish() {
    if (array) {
      file.next().put(empty ? '[' : '\n').put(']').put('\n');
    }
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
