package io.refinery.stream.format;

import io.refinery.connectors.registry.KeyRewriter;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Failure;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads values in any format, and keys that may have a schema in the registry. */
final class RegistrySource implements SourceReader {
  private final SourceReader plainKeys;
  private final ValueReader values;
  private final WireReader keys;
  private final KeyRewriter rewriter;
  private final KeyFormat keyFormat;
  private final boolean usesRegistry;

  RegistrySource(
      SchemaRegistry registry,
      StreamSource stream,
      @Nullable String topic,
      SourceReader plainKeys) {
    this.plainKeys = plainKeys;
    Source source = stream.definition();
    String keySubject = topic == null ? null : topic + "-key";
    values = new ValueReader(registry, topic, stream.format(), source.options());
    keys = new WireReader(registry, keySubject, null);
    rewriter = new KeyRewriter(registry, keySubject);
    keyFormat = source.keyFormat();
    usesRegistry =
        stream.format() == Format.AVRO
            || stream.format() == Format.PROTOBUF
            || source.readsChanges();
  }

  @Override
  public Reading value(byte[] value, List<Header> headers) {
    return values.read(SchemaHeaders.framedValue(value, headers));
  }

  @Override
  public Reading corrected(Reading written) {
    return values.rowsOf(written);
  }

  /** A key that is a record or a message, with its fields. */
  Reading keyFields(byte[] key, List<Header> headers) {
    return keys.read(SchemaHeaders.framedKey(key, headers));
  }

  @Override
  public @Nullable Object key(byte[] key, List<Header> headers) {
    byte[] framed = SchemaHeaders.framedKey(key, headers);
    return needsSchema() || (keyFormat == KeyFormat.JSON && WireReader.isFramedJson(framed))
        ? keys.value(framed)
        : plainKeys.key(key, headers);
  }

  @Override
  public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    Object decoded = withSchema(key, headers);
    return decoded instanceof Failure ? plainKeys.decodeKey(key, headers) : decoded;
  }

  @Override
  public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
    return withSchema(key, headers) instanceof Failure
        ? plainKeys.replaceKey(key, headers, replacement)
        : rewriter.rewrite(SchemaHeaders.framedKey(key, headers), replacement);
  }

  @Override
  public boolean hasBinaryKeys() {
    return needsSchema();
  }

  private boolean needsSchema() {
    return keyFormat == KeyFormat.AVRO || keyFormat == KeyFormat.PROTOBUF;
  }

  /** A small number also starts with zeros, and no registry need be asked about that. */
  private @Nullable Object withSchema(byte[] key, List<Header> headers) {
    byte[] framed = SchemaHeaders.framedKey(key, headers);
    boolean hasId = WireReader.isFramed(framed) && ByteBuffer.wrap(framed).getInt(1) != 0;
    return needsSchema() || (hasId && (usesRegistry || WireReader.isFramedJson(framed)))
        ? keys.value(framed)
        : new Failure("it has no schema");
  }
}
