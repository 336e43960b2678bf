package io.refinery.connectors.registry;

import io.refinery.contracts.UnavailableException;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.JsonScanner;
import io.refinery.schemas.SchemaType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads Confluent's wire format, each record with the schema that wrote it. It throws {@link
 * UnavailableException} rather than blame a record for an outage. One reader serves one thread.
 */
public final class WireReader implements FieldsReader {
  /** The headers in which Confluent's clients can name a schema instead of using a prefix. */
  public static final String VALUE_HEADER = "__value_schema_id";

  public static final String KEY_HEADER = "__key_schema_id";

  private final SchemaRegistry registry;
  private final @Nullable String subject;
  private final @Nullable SchemaType expected;
  private final JsonRowReader json = new JsonRowReader();
  private @Nullable SchemaId lastId;
  private @Nullable WireSchema last;

  /** For records of any type, whose ids are those of the registry's default context. */
  public WireReader(SchemaRegistry registry) {
    this(registry, null, null);
  }

  /**
   * For the values or the keys of a topic.
   *
   * @param subject by which a registry with several contexts tells which an id is of
   * @param expected the type of schema that the records must have, if they must
   */
  public WireReader(
      SchemaRegistry registry, @Nullable String subject, @Nullable SchemaType expected) {
    this.registry = registry;
    this.subject = subject;
    this.expected = expected;
  }

  /**
   * The bytes with their schema's id in front, so that they can be read without the header. A
   * header that holds no id gives bytes that hold none. Protobuf's has the message's indexes too.
   */
  public static byte[] framed(byte[] bytes, byte @Nullable [] header) {
    if (header == null) {
      return bytes;
    }
    return SchemaId.startOf(header) == null
        ? new byte[0]
        : ByteBuffer.allocate(header.length + bytes.length).put(header).put(bytes).array();
  }

  /** Whether the bytes start as those of the wire format do. No JSON or text does. */
  public static boolean isFramed(byte[] bytes) {
    return bytes.length > 0 && bytes[0] >> 1 == 0 && SchemaId.startOf(bytes) != null;
  }

  /** Whether JSON follows a schema's id, which can be told without asking the registry. */
  public static boolean isFramedJson(byte[] bytes) {
    return isFramed(bytes) && new JsonScanner().scan(afterId(bytes)) == null;
  }

  /** What follows the schema's id in bytes that start with one. */
  public static byte[] afterId(byte[] framed) {
    int start = Objects.requireNonNull(SchemaId.startOf(framed)).length();
    return Arrays.copyOfRange(framed, start, framed.length);
  }

  /** Whether the bytes name the same schema, of the expected type, as the record before. */
  public boolean hasJustRead(byte[] framed) {
    return last != null
        && last.type() == expected
        && Objects.equals(lastId, SchemaId.startOf(framed));
  }

  /** The schema that wrote the bytes, if they name one that the registry has. */
  public @Nullable WireSchema writerOf(byte[] framed) {
    SchemaId id = SchemaId.startOf(framed);
    try {
      return id == null ? null : schema(id);
    } catch (RegistryRefusal unknown) {
      return null;
    }
  }

  @Override
  public Reading read(byte[] framed) {
    SchemaId id = SchemaId.startOf(framed);
    try {
      return id == null
          ? new Reading.Unreadable(unframed())
          : ofExpectedType(id).read(framed, id.length(), json);
    } catch (RegistryRefusal refusal) {
      return new Reading.Unreadable(refusal.reason());
    }
  }

  /** A value of any type, as a key is, or a {@link Failure}. */
  public @Nullable Object value(byte[] framed) {
    SchemaId id = SchemaId.startOf(framed);
    try {
      return id == null ? new Failure(unframed()) : ofExpectedType(id).value(framed, id.length());
    } catch (RegistryRefusal refusal) {
      return new Failure(refusal.reason());
    }
  }

  private WireSchema ofExpectedType(SchemaId id) {
    WireSchema schema = schema(id);
    if (expected != null && schema.type() != expected) {
      throw new RegistryRefusal(
          "not " + expected.title() + ", as its schema " + id + " is of another type");
    }
    return schema;
  }

  private WireSchema schema(SchemaId id) {
    if (last == null || !id.equals(lastId)) {
      last = registry.schema(id, subject);
      lastId = id;
    }
    return last;
  }

  private String unframed() {
    return "not "
        + (expected == null ? "" : expected.title() + " ")
        + "in Confluent's wire format: no schema id starts it or stands in its header";
  }
}
