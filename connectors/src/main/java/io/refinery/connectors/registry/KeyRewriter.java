package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowEncoder;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.engine.row.Fields;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/**
 * Writes a changed key in Confluent's wire format, with the schema of the key that it replaces
 * where that can hold it. One serves one thread.
 */
public final class KeyRewriter {
  private static final int MOST_REMEMBERED = 64;

  private final SchemaRegistry registry;
  private final @Nullable String subject;
  private final Map<List<Object>, Optional<RowEncoder>> encoders = new HashMap<>();
  private final Map<String, Framing> derived = new HashMap<>();

  /** Takes the subject of the keys' topic, if that is known. */
  public KeyRewriter(SchemaRegistry registry, @Nullable String subject) {
    this.registry = registry;
    this.subject = subject;
  }

  /** The bytes, or a {@link Failure}. It may throw {@link UnavailableException}. */
  public Object rewrite(byte[] framedOriginal, Object key) {
    if (encoders.size() + derived.size() > MOST_REMEMBERED) {
      encoders.clear();
      derived.clear();
    }
    try {
      SchemaId id = Objects.requireNonNull(SchemaId.startOf(framedOriginal));
      WireSchema own = registry.schema(id, subject);
      String message =
          own instanceof ProtobufWireSchema proto
                  && proto.file().read(framedOriginal, id.length()) instanceof Fields fields
                  && fields.type() != null
              ? fields.type().name()
              : null;
      RowEncoder encoder =
          encoders
              .computeIfAbsent(
                  Arrays.asList(id, message),
                  first -> Optional.ofNullable(own.encoder(message, WriteRules.OF_KEYS)))
              .orElse(null);
      ByteSink out = new ByteSink(128).put(framedOriginal, 0, id.length());
      if (encoder != null && encoder.writeValue(key, out) == null) {
        return out.toArray();
      }
      WireSchema schema = KeySchemas.derive(own.type(), "hidden_key", key);
      Encoded encoded =
          derived.computeIfAbsent(schema.text().text(), first -> register(schema)).key(key);
      return encoded instanceof Encoded.Framed framed
          ? framed.bytes().array()
          : new Failure(((Encoded.Unfit) encoded).reject().reason());
    } catch (RegistryRefusal refusal) {
      return new Failure("the registry refuses the key's schema: " + refusal.reason());
    }
  }

  /** Each schema has a subject of its own, so that no other can be in its way. */
  private Framing register(WireSchema schema) {
    long fingerprint =
        schema instanceof AvroWireSchema avro
            ? SchemaNormalization.parsingFingerprint64(avro.schema())
            : SchemaNormalization.fingerprint64(schema.text().text().getBytes(UTF_8));
    return Framing.ofKeys(
        registry.register(Topics.PREFIX + "hidden-key." + Long.toHexString(fingerprint), schema));
  }
}
