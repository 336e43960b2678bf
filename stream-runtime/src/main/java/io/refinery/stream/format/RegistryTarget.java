package io.refinery.stream.format;

import io.refinery.connectors.registry.Encoded;
import io.refinery.connectors.registry.JsonWireSchema;
import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.connectors.registry.RegistryRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireKeyWriter;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.connectors.registry.WireWriter;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Writes values and keys in the registry's framing where they have a schema, and else plainly. */
final class RegistryTarget implements TargetWriter {
  private final TargetWriter plain;
  private final @Nullable WireWriter values;
  private final @Nullable WireKeyWriter keys;
  private final BooleanSupplier framesAllValues;
  private final BooleanSupplier framesNewKeys;
  private final boolean isRekeyed;
  private final @Nullable String sourceKeys;
  private final @Nullable Header contentType;

  RegistryTarget(
      SchemaRegistry registry, StreamTarget stream, RowSchema rowSchema, TargetWriter plain) {
    this.plain = plain;
    Target target = stream.definition();
    FrozenSchema settled = stream.schema();
    SchemaType type = ValueReader.schemaType(stream.format());
    RegisteredSchema avro =
        settled == null || settled.getText().isEmpty() || type != SchemaType.AVRO
            ? null
            : new RegisteredSchema(
                settled.getId(), WireSchema.parse(new SchemaText(type, settled.getText())));
    values =
        type == null
            ? null
            : new WireWriter(registry, target, type, rowSchema, avro, stream.unknownFields());
    boolean isUnasked = settled != null && settled.getUnasked();
    framesAllValues =
        type != SchemaType.JSON
                || target.namesSubjects()
                || (settled != null && settled.getJsonValues())
            ? () -> true
            : isUnasked ? new Question(registry, stream.topic() + "-value") : () -> false;
    KeyFormat keyFormat = stream.keyFormat();
    keys =
        keyFormat == KeyFormat.STRING
            ? null
            : new WireKeyWriter(registry, target, SchemaType.valueOf(keyFormat.name()));
    isRekeyed = target.key() != null;
    framesNewKeys =
        keyFormat != KeyFormat.JSON || (settled != null && settled.getJsonKeys())
            ? () -> true
            : isUnasked && isRekeyed
                ? new Question(registry, stream.topic() + "-key")
                : () -> false;
    List<String> topics =
        stream.sources().stream()
            .flatMap(source -> source.subscription().topics().stream())
            .toList();
    sourceKeys = topics.isEmpty() ? null : topics.get(0) + "-key";
    contentType = CloudEventReader.contentTypeOf(stream);
  }

  @Override
  public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
    // Readers believe these before a prefix, so they must go with the bytes that they describe.
    headers.removeIf(
        header ->
            header.key().equals(WireReader.VALUE_HEADER)
                || (isRekeyed && header.key().equals(WireReader.KEY_HEADER)));
    if (contentType != null) {
      headers.removeIf(header -> header.key().equalsIgnoreCase(contentType.key()));
      headers.add(contentType);
    }
    return values != null && (framesAllValues.getAsBoolean() || JsonWireSchema.describes(row))
        ? put(values.write(row), out)
        : plain.value(row, headers, out);
  }

  @Override
  public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
    return keys != null && framesNewKeys.getAsBoolean()
        ? put(keys.write(key), out)
        : plain.key(key, headers, out);
  }

  @Override
  public void keepKey(byte[] key, List<Header> headers) {
    byte[] framed = keys == null ? key : SchemaHeaders.framedKey(key, headers);
    if (keys != null && (framesNewKeys.getAsBoolean() || WireReader.isFramedJson(framed))) {
      keys.announce(framed, sourceKeys);
    }
  }

  private static @Nullable Reject put(Encoded encoded, ByteSink out) {
    if (encoded instanceof Encoded.Unfit unfit) {
      return unfit.reject();
    }
    out.put(((Encoded.Framed) encoded).bytes().array());
    return null;
  }

  /** Whether a subject has a JSON Schema. It is asked until the registry has answered once. */
  private static final class Question implements BooleanSupplier {
    private final SchemaRegistry registry;
    private final String subject;
    private @Nullable Boolean answer;

    Question(SchemaRegistry registry, String subject) {
      this.registry = registry;
      this.subject = subject;
    }

    @Override
    public boolean getAsBoolean() {
      if (answer == null) {
        try {
          answer = registry.hasJsonSchema(subject);
        } catch (RegistryRefusal unusable) {
          // The schema's writer meets the same refusal, and gives it as each row's reason.
          answer = true;
        }
      }
      return answer;
    }
  }
}
