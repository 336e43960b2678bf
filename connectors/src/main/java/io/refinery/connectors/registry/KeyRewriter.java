package io.refinery.connectors.registry;

import io.refinery.connectors.avro.AvroWriter;
import io.refinery.connectors.avro.Derivation;
import io.refinery.contracts.Topics;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/**
 * Writes a changed key in Confluent's wire format, with the schema of the key that it replaces
 * where that can hold it. One serves one thread.
 */
public final class KeyRewriter {
  private static final int MOST_REMEMBERED = 64;

  private final SchemaRegistry registry;
  private final Map<SchemaId, AvroWriter> writers = new HashMap<>();
  private final Map<Schema, Framing> derived = new HashMap<>();

  public KeyRewriter(SchemaRegistry registry) {
    this.registry = registry;
  }

  /** The bytes, or a {@link Failure}. It may throw {@link RegistryAway}. */
  public Object rewrite(byte[] framedOriginal, Object key) {
    if (writers.size() + derived.size() > MOST_REMEMBERED) {
      writers.clear();
      derived.clear();
    }
    try {
      SchemaId id = SchemaId.startOf(framedOriginal);
      if (id != null) {
        AvroWriter writer =
            writers.computeIfAbsent(
                id, own -> new AvroWriter(registry.reader(own).schema(), false));
        ByteSink out = new ByteSink(128).put(framedOriginal, 0, id.length());
        if (writer.writeValue(key, out) == null) {
          return out.toArray();
        }
      }
      Schema schema = Derivation.ofValues("hidden_key", List.of(key));
      Encoded encoded = derived.computeIfAbsent(schema, this::register).key(key);
      return encoded instanceof Encoded.Framed framed
          ? framed.bytes().array()
          : new Failure(((Encoded.Unfit) encoded).reject().reason());
    } catch (RegistryRefusal refusal) {
      return new Failure("the registry refuses the key's schema: " + refusal.reason());
    }
  }

  /** Each schema has a subject of its own, so that no other can be in its way. */
  private Framing register(Schema schema) {
    String fingerprint = Long.toHexString(SchemaNormalization.parsingFingerprint64(schema));
    return new Framing(
        registry.register(Topics.PREFIX + "hidden-key." + fingerprint, schema), false);
  }
}
