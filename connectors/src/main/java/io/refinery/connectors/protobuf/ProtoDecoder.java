package io.refinery.connectors.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.WireFormat;
import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.Limits;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one record. It makes values directly, several times as fast as {@code DynamicMessage}. */
final class ProtoDecoder {
  /** A field that is absent takes no bytes, but a small record must not take much memory. */
  private static final int VALUES_PER_BYTE = 100;

  private final byte[] bytes;
  private final int from;
  private final CodedInputStream in;
  private final long mostValues;
  private long values;
  private boolean hasUnknown;

  ProtoDecoder(byte[] bytes, int from) {
    this.bytes = bytes;
    this.from = from;
    in = CodedInputStream.newInstance(bytes, from, bytes.length - from);
    mostValues =
        Math.min(Limits.AVRO_VALUES, Limits.COLUMNS + (long) VALUES_PER_BYTE * bytes.length);
  }

  Reading row(ProtoFile file) {
    try {
      ProtoMessage message = begin(file.typeOf(indexed(file.descriptor())));
      if (message.size() > Limits.COLUMNS) {
        return new Reading.Unreadable("it has more fields than the limit of " + Limits.COLUMNS);
      }
      int[] bounds = new int[2 * message.size()];
      merge(message, 0, bounds);
      complete(message);
      return new ProtoFields(message, bytes, bounds, hasUnknown);
    } catch (SchemaMismatchException misfit) {
      return new Reading.Unreadable("not valid Protobuf: " + misfit.explain(""));
    } catch (IOException damaged) {
      return new Reading.Unreadable("not valid Protobuf: it is damaged, or ends too soon");
    }
  }

  /** The indexes lead from the file down to a message. None stand for its first. */
  private Descriptor indexed(FileDescriptor file) throws IOException {
    int count = in.readSInt32();
    Descriptor message = choose(file.getMessageTypes(), count <= 0 ? count : in.readSInt32());
    for (int level = 1; level < count; level++) {
      message = choose(message.getNestedTypes(), in.readSInt32());
    }
    return message;
  }

  private static Descriptor choose(List<Descriptor> messages, int index) {
    if (index < 0 || index >= messages.size()) {
      throw new SchemaMismatchException(
          "its message index " + index + " leads to no message of its schema");
    }
    return messages.get(index);
  }

  private ProtoMessage begin(ProtoType type) {
    count(type.fields().size());
    return new ProtoMessage(type);
  }

  private void count(int more) {
    values += more;
    if (values > mostValues) {
      throw new SchemaMismatchException(
          "it holds more values than the limit of " + mostValues + " for its size");
    }
  }

  /** A message may come in several parts, so its values stay open until {@link #complete}. */
  private void merge(ProtoMessage message, int depth, int @Nullable [] bounds) throws IOException {
    if (depth > Limits.NESTING) {
      throw new SchemaMismatchException("it is nested deeper than the limit of " + Limits.NESTING);
    }
    int start = position();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int number = WireFormat.getTagFieldNumber(tag);
      ProtoField field = message.type.numbered(number);
      if (field == null) {
        skip(tag, start, message);
      } else {
        try {
          read(field, WireFormat.getTagWireType(tag), message, depth);
        } catch (SchemaMismatchException misfit) {
          throw misfit.inside((depth == 0 ? "" : ".") + field.column);
        }
        if (bounds != null) {
          int at = 2 * field.index;
          bounds[at] =
              bounds[at + 1] == 0
                  ? start
                  : bounds[at + 1] == start ? bounds[at] : ProtoFields.SCATTERED;
          bounds[at + 1] = position();
        }
      }
      start = position();
    }
  }

  private void skip(int tag, int start, ProtoMessage message) throws IOException {
    if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_END_GROUP || !in.skipField(tag)) {
      throw new SchemaMismatchException("a group ends that never began");
    }
    count(1);
    hasUnknown = true;
    message.addUnknown(
        new ProtoMessage.UnknownField(
            WireFormat.getTagFieldNumber(tag),
            new Bytes(Arrays.copyOfRange(bytes, start, position()))));
  }

  private void read(ProtoField field, int wireType, ProtoMessage message, int depth)
      throws IOException {
    boolean isPacked = wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED && field.isPackable();
    if (wireType != field.wireType && !isPacked) {
      // Protobuf's own readers would show the field's default, and so lose the value.
      throw new SchemaMismatchException(
          "the field is not encoded as its schema's " + field.describe());
    } else if (isPacked) {
      int outer = in.pushLimit(in.readRawVarint32());
      while (!in.isAtEnd()) {
        items(field, message).add(one(field, null, depth));
      }
      in.popLimit(outer);
    } else if (field.isList || field.isMap) {
      items(field, message).add(one(field, null, depth));
    } else {
      Object value = one(field, message.values[field.index], depth);
      if (field.oneof >= 0) {
        field
            .descriptor
            .getContainingOneof()
            .getFields()
            .forEach(other -> message.values[other.getIndex()] = null);
      }
      message.values[field.index] = value;
    }
  }

  @SuppressWarnings("unchecked") // Only this method puts a repeated field's value there.
  private List<Object> items(ProtoField field, ProtoMessage message) {
    count(1);
    Object items = Objects.requireNonNullElseGet(message.values[field.index], ArrayList::new);
    message.values[field.index] = items;
    return (List<Object>) items;
  }

  private Object one(ProtoField field, @Nullable Object earlier, int depth) throws IOException {
    return switch (field.type) {
      case STRING -> text();
      case BYTES -> new Bytes(in.readByteArray());
      case BOOL -> in.readBool();
      case INT32 -> (long) in.readInt32();
      case INT64 -> in.readInt64();
      case SINT32 -> (long) in.readSInt32();
      case SINT64 -> in.readSInt64();
      case SFIXED32 -> (long) in.readSFixed32();
      case SFIXED64 -> in.readSFixed64();
      case UINT32 -> Integer.toUnsignedLong(in.readUInt32());
      case FIXED32 -> Integer.toUnsignedLong(in.readFixed32());
      case UINT64 -> unsigned(in.readUInt64());
      case FIXED64 -> unsigned(in.readFixed64());
      case FLOAT -> ExactNumbers.widen(in.readFloat());
      case DOUBLE -> in.readDouble();
      case ENUM -> symbol(field, in.readEnum());
      case MESSAGE, GROUP -> {
        ProtoMessage inner =
            earlier instanceof ProtoMessage part ? part : begin(field.messageType());
        int outer = in.pushLimit(in.readRawVarint32());
        merge(inner, depth + 1, null);
        in.popLimit(outer);
        yield inner;
      }
    };
  }

  /** The JDK decodes text faster than Protobuf's library, and marks what is not UTF-8. */
  private String text() throws IOException {
    int length = in.readRawVarint32();
    in.skipRawBytes(length);
    int start = position() - length;
    String text = new String(bytes, start, length, StandardCharsets.UTF_8);
    if (text.indexOf('\uFFFD') >= 0
        && !Utf8.isValid(Arrays.copyOfRange(bytes, start, start + length))) {
      throw new SchemaMismatchException("its text is not UTF-8");
    }
    return text;
  }

  private static BigDecimal unsigned(long bits) {
    return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
  }

  /** A number that the schema has no name for is spelt in digits. */
  private static String symbol(ProtoField field, int number) {
    EnumValueDescriptor value = field.descriptor.getEnumType().findValueByNumber(number);
    return value == null ? Integer.toString(number) : value.getName();
  }

  private void complete(ProtoMessage message) {
    List<ProtoField> fields = message.type.fields();
    for (int index = 0; index < fields.size(); index++) {
      ProtoField field = fields.get(index);
      Object value = message.values[index];
      if (value == null && field.isRequired) {
        throw new SchemaMismatchException(
            "it lacks the required field " + Values.quote(field.column));
      } else if (value == null) {
        message.values[index] = field.absent;
      } else if (field.isMap) {
        message.values[index] = map(field, (List<?>) value);
      } else if (field.isList) {
        List<@Nullable Object> items = new ArrayList<>(((List<?>) value).size());
        ((List<?>) value).forEach(item -> items.add(completed(item)));
        message.values[index] = Collections.unmodifiableList(items);
      } else if (field.message != null) {
        message.values[index] = completed(value);
      }
    }
  }

  private @Nullable Object completed(Object value) {
    if (!(value instanceof ProtoMessage message)) {
      return value;
    }
    complete(message);
    return message.toValue();
  }

  private Map<String, @Nullable Object> map(ProtoField field, List<?> entries) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (Object each : entries) {
      ProtoMessage entry = (ProtoMessage) each;
      if (entry.values[1] == null && field.valueField().message != null) {
        entry.values[1] = begin(field.valueField().messageType());
      }
      complete(entry);
      map.put(Values.text(Objects.requireNonNull(entry.values[0])), entry.values[1]);
    }
    return Collections.unmodifiableMap(map);
  }

  private int position() {
    return from + in.getTotalBytesRead();
  }
}
