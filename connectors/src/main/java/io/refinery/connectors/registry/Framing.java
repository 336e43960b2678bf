package io.refinery.connectors.registry;

import io.refinery.connectors.RowEncoder;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** Writes with one registered schema, after its id. One serves one thread. */
final class Framing {
  private final WireSchema schema;
  private final byte[] prefix;
  private final RowEncoder encoder;
  private final ByteSink out = new ByteSink(512);

  private Framing(WireSchema schema, byte[] prefix, RowEncoder encoder) {
    this.schema = schema;
    this.prefix = prefix;
    this.encoder = encoder;
  }

  /** Null if the schema must first be revised for rows of this type. */
  static @Nullable Framing of(
      RegisteredSchema registered, @Nullable String type, WriteRules rules) {
    RowEncoder encoder = registered.schema().encoder(type, rules);
    return encoder == null
        ? null
        : new Framing(registered.schema(), SchemaId.prefix(registered.id()), encoder);
  }

  static Framing ofKeys(RegisteredSchema registered) {
    Framing framing = of(registered, null, WriteRules.OF_KEYS);
    if (framing == null) {
      throw new RegistryRefusal("it has no record or message for a key");
    }
    return framing;
  }

  WireSchema schema() {
    return schema;
  }

  Encoded row(Row row) {
    out.clear();
    Reject reject = encoder.write(row, out.put(prefix));
    return reject == null ? written() : new Encoded.Unfit(reject);
  }

  Encoded key(Object key) {
    out.clear();
    Failure failure = encoder.writeValue(key, out.put(prefix));
    return failure == null ? written() : unfit(null, "the key: " + failure.reason());
  }

  static Encoded unfit(@Nullable String column, String reason) {
    return new Encoded.Unfit(new Reject(Reject.TARGET, column, reason));
  }

  private Encoded written() {
    return new Encoded.Framed(new Bytes(out.toArray()));
  }
}
