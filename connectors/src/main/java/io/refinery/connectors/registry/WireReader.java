package io.refinery.connectors.registry;

import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Failure;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Confluent's wire format, each record with the schema that wrote it. Threads may share it.
 * It throws {@link RegistryAway} rather than blame a record for an outage.
 */
public final class WireReader implements FieldsReader {
  /** The headers in which Confluent's clients can name a schema instead of using a prefix. */
  public static final String VALUE_HEADER = "__value_schema_id";

  public static final String KEY_HEADER = "__key_schema_id";

  private static final String UNFRAMED =
      "not Avro in Confluent's wire format: no schema id starts it or stands in its header";

  private final SchemaRegistry registry;

  public WireReader(SchemaRegistry registry) {
    this.registry = registry;
  }

  /**
   * The bytes with their schema's id in front, so that they can be read without the header. A
   * header that holds no id gives bytes that hold none.
   */
  public static byte[] framed(byte[] bytes, byte @Nullable [] header) {
    if (header == null) {
      return bytes;
    }
    SchemaId id = SchemaId.startOf(header);
    return id == null || id.length() != header.length
        ? new byte[0]
        : ByteBuffer.allocate(header.length + bytes.length).put(header).put(bytes).array();
  }

  @Override
  public Reading read(byte[] framed) {
    SchemaId id = SchemaId.startOf(framed);
    try {
      return id == null
          ? new Reading.Unreadable(UNFRAMED)
          : registry.reader(id).read(framed, id.length());
    } catch (RegistryRefusal refusal) {
      return new Reading.Unreadable(refusal.reason());
    }
  }

  /** A value of any type, as a key is, or a {@link Failure}. */
  public @Nullable Object value(byte[] framed) {
    SchemaId id = SchemaId.startOf(framed);
    try {
      return id == null ? new Failure(UNFRAMED) : registry.reader(id).value(framed, id.length());
    } catch (RegistryRefusal refusal) {
      return new Failure(refusal.reason());
    }
  }
}
