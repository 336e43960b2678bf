package io.refinery.stream.format;

import io.refinery.connectors.debezium.Debezium;
import io.refinery.connectors.registry.Encoded;
import io.refinery.connectors.registry.KeyRewriter;
import io.refinery.connectors.registry.RegistryAway;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireKeyWriter;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.registry.WireWriter;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values and keys as Avro, where a flow asks for that, and otherwise as {@link JsonRecords}. */
public final class AvroRecords implements RecordFormats {
  private final SchemaRegistry registry;
  private final JsonRecords json = new JsonRecords();

  public AvroRecords(SchemaRegistry registry) {
    this.registry = registry;
  }

  @Override
  public SourceReader reader(StreamSource stream) {
    Source source = stream.definition();
    WireReader wire = new WireReader(registry);
    SourceReader records =
        new AvroSource(
            json.reader(stream),
            wire,
            stream.format() == Format.AVRO,
            source.keyFormat() == KeyFormat.AVRO,
            new KeyRewriter(registry),
            stream.format() == Format.AVRO || source.envelope() != null);
    return source.envelope() == null
        ? records
        : new ChangeReader(
            records,
            (key, headers) -> read(wire, framed(key, headers, WireReader.KEY_HEADER)),
            source.node().get("key_format") == null ? null : source.keyFormat(),
            new Debezium(),
            new JsonRowReader());
  }

  @Override
  public TargetWriter writer(StreamTarget stream, RowSchema rowSchema) {
    Target target = stream.definition();
    if (target.takesTypedRows()) {
      return new TypedTarget(target.keys());
    }

    return new AvroTarget(
        json.writer(stream, rowSchema),
        stream.format() == Format.AVRO
            ? new WireWriter(registry, target, rowSchema, stream.schema())
            : null,
        stream.keyFormat() == KeyFormat.AVRO ? new WireKeyWriter(registry, target) : null,
        target.key() != null);
  }

  private record AvroSource(
      SourceReader plain,
      WireReader wire,
      boolean values,
      boolean keys,
      KeyRewriter rewriter,
      boolean mayHaveAvroKeys)
      implements SourceReader {
    @Override
    public Reading value(byte[] value, List<Header> headers) {
      return values
          ? read(wire, framed(value, headers, WireReader.VALUE_HEADER))
          : plain.value(value, headers);
    }

    @Override
    public @Nullable Object key(byte[] key, List<Header> headers) {
      try {
        return keys
            ? wire.value(framed(key, headers, WireReader.KEY_HEADER))
            : plain.key(key, headers);
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    @Override
    public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
      Object decoded = asAvro(key, headers);
      return decoded instanceof Failure ? plain.decodeKey(key, headers) : decoded;
    }

    @Override
    public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
      try {
        return asAvro(key, headers) instanceof Failure
            ? plain.replaceKey(key, headers, replacement)
            : rewriter.rewrite(framed(key, headers, WireReader.KEY_HEADER), replacement);
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    /** A small number also starts with zeros, and no registry need be asked about that. */
    private @Nullable Object asAvro(byte[] key, List<Header> headers) {
      byte[] framed = framed(key, headers, WireReader.KEY_HEADER);
      boolean hasId = framed.length > Integer.BYTES && ByteBuffer.wrap(framed).getInt(1) != 0;
      try {
        return keys || (mayHaveAvroKeys && hasId) ? wire.value(framed) : new Failure("not Avro");
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    @Override
    public boolean hasBinaryKeys() {
      return keys;
    }
  }

  private record AvroTarget(
      TargetWriter plain,
      @Nullable WireWriter values,
      @Nullable WireKeyWriter keys,
      boolean rekeyed)
      implements TargetWriter {
    @Override
    public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
      // Readers believe these before a prefix, so they must go with the bytes that they describe.
      headers.removeIf(
          header ->
              header.key().equals(WireReader.VALUE_HEADER)
                  || (rekeyed && header.key().equals(WireReader.KEY_HEADER)));
      try {
        return values == null ? plain.value(row, headers, out) : put(values.write(row), out);
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    @Override
    public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
      try {
        return keys == null ? plain.key(key, headers, out) : put(keys.write(key), out);
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    @Override
    public void keepKey(byte[] key, List<Header> headers) {
      try {
        if (keys != null) {
          keys.announce(framed(key, headers, WireReader.KEY_HEADER));
        }
      } catch (RegistryAway away) {
        throw outage(away);
      }
    }

    private static @Nullable Reject put(Encoded encoded, ByteSink out) {
      if (encoded instanceof Encoded.Unfit unfit) {
        return unfit.reject();
      }
      out.put(((Encoded.Framed) encoded).bytes().array());
      return null;
    }
  }

  private static Reading read(WireReader wire, byte[] framed) {
    try {
      return wire.read(framed);
    } catch (RegistryAway away) {
      throw outage(away);
    }
  }

  private static byte[] framed(byte[] bytes, List<Header> headers, String name) {
    byte[] id = null;
    for (Header header : headers) {
      id = header.key().equals(name) ? header.value() : id;
    }
    return WireReader.framed(bytes, id);
  }

  private static UnavailableException outage(RegistryAway away) {
    return new UnavailableException(away.reason(), away::isOver);
  }
}
