package io.refinery.connectors.registry;

import io.refinery.connectors.avro.AvroWriter;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes with one registered schema, after its id. One serves one thread. */
final class Framing {
  private final Schema schema;
  private final byte[] prefix;
  private final AvroWriter writer;
  private final ByteSink out = new ByteSink(512);

  Framing(RegisteredSchema registered, boolean ignoresNewColumns) {
    schema = registered.schema();
    prefix = SchemaId.prefix(registered.id());
    writer = new AvroWriter(schema, ignoresNewColumns);
  }

  Schema schema() {
    return schema;
  }

  Encoded row(Row row) {
    out.clear();
    Reject reject = writer.write(row, out.put(prefix));
    return reject == null ? written() : new Encoded.Unfit(reject);
  }

  Encoded key(Object key) {
    out.clear();
    Failure failure = writer.writeValue(key, out.put(prefix));
    return failure == null ? written() : unfit(null, "the key: " + failure.reason());
  }

  static Encoded unfit(@Nullable String column, String reason) {
    return new Encoded.Unfit(new Reject(Reject.TARGET, column, reason));
  }

  private Encoded written() {
    return new Encoded.Framed(new Bytes(out.toArray()));
  }
}
