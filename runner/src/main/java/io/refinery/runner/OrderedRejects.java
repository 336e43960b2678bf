package io.refinery.runner;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;

/** Holds rejects until the end, as a step that holds rows back rejects them after later ones. */
final class OrderedRejects implements RejectSink {
  private final Sorter byRow;

  OrderedRejects(Workspace workspace) {
    byRow = workspace.sorter();
  }

  @Override
  public void add(long row, Reject reject, String record) {
    ByteSink value = new ByteSink(record.length() + 128).putNumber(row);
    Arrays.asList(reject.step(), reject.column(), reject.reason(), record)
        .forEach(text -> ValueCodec.write(text, value));
    byRow.add(OrderKey.of(row == NO_ROW ? Long.MAX_VALUE : row), value.toArray());
  }

  void passTo(RejectSink sink) {
    for (Cursor cursor = byRow.read(); cursor.hasEntry(); cursor.advance()) {
      ByteSource value = new ByteSource(cursor.value());
      sink.add(
          value.number(),
          new Reject(
              ValueCodec.readText(value),
              (String) ValueCodec.read(value),
              ValueCodec.readText(value)),
          ValueCodec.readText(value));
    }
    byRow.close();
  }
}
