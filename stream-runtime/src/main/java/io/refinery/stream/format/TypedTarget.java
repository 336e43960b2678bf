package io.refinery.stream.format;

import io.refinery.connectors.typed.TypedRowReader;
import io.refinery.connectors.typed.TypedRowWriter;
import io.refinery.contracts.Limits;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.stream.record.Header;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the rows that Refinery's own sinks read. A table's key columns are each record's key. */
public final class TypedTarget implements TargetWriter {
  private final TypedRowWriter rows = new TypedRowWriter();
  private final Shape keys;

  public TypedTarget(List<String> keys) {
    this.keys = Shape.of(keys);
  }

  /** A row or key that was written here, as a JSON object. */
  public static byte @Nullable [] asJson(byte @Nullable [] typed) {
    if (typed == null || !(new TypedRowReader().read(typed) instanceof Fields fields)) {
      return typed;
    }
    ByteSink out = new ByteSink(typed.length);
    new JsonRowWriter().write(new Row(fields, new Origin.Numbered(1)), out);
    return out.toArray();
  }

  @Override
  public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
    rows.write(row, out);
    // Room has to stay for the notes that go with it, should the sink refuse it.
    return out.size() <= Limits.TOPIC_RECORD_BYTES
        ? null
        : new Reject(
            Reject.TARGET,
            null,
            "the row has %d bytes, and a sink takes %d"
                .formatted(out.size(), Limits.TOPIC_RECORD_BYTES));
  }

  @Override
  public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
    rows.write(
        Row.of(keys, new ArrayList<Object>(((Map<?, ?>) key).values()), new Origin.Numbered(1)),
        out);
    return null;
  }

  @Override
  public @Nullable Object keyIn(Row row) {
    Map<String, @Nullable Object> key = new LinkedHashMap<>();
    for (String column : keys.names()) {
      int position = row.shape().find(column);
      key.put(column, position == Shape.ABSENT ? null : row.get(position));
    }
    return key.isEmpty() ? null : key;
  }
}
