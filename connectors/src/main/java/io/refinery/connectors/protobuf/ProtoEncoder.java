package io.refinery.connectors.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.FormerValues;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes values in Protobuf's binary form, exactly, or throws a {@link SchemaMismatchException}.
 */
final class ProtoEncoder {
  private static final BigInteger MOST_UNSIGNED =
      BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

  private final boolean ignoresNewFields;
  private final boolean keepsUnknownFields;

  ProtoEncoder(boolean ignoresNewFields, boolean keepsUnknownFields) {
    this.ignoresNewFields = ignoresNewFields;
    this.keepsUnknownFields = keepsUnknownFields;
  }

  /** Whether a field takes this as its value, or as one of them if it is repeated. */
  static boolean fits(Object value, ProtoField field) {
    try {
      new ProtoEncoder(true, false).putOne(value, field, null, new ByteSink(64));
      return true;
    } catch (SchemaMismatchException misfit) {
      return false;
    }
  }

  /** Null and an empty list are written as no bytes at all, and so need no field. */
  void requireNoField(@Nullable Object value) {
    if (!ignoresNewFields && value != null && !(value instanceof List<?> list && list.isEmpty())) {
      throw new SchemaMismatchException(SchemaMismatchException.NO_SUCH_FIELD);
    }
  }

  /** Writes an object's members, with the unknown fields that it or its former self came with. */
  void putMembers(Map<?, ?> object, ProtoType type, @Nullable Object former, ByteSink out) {
    @Nullable ProtoField[] matched = type.match(object.keySet());
    @Nullable Object[] values = new Object[type.fields().size()];
    int at = 0;
    for (Map.Entry<?, ?> member : object.entrySet()) {
      ProtoField field = matched[at++];
      try {
        if (field == null) {
          requireNoField(member.getValue());
        } else {
          values[field.index] = member.getValue();
        }
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("." + member.getKey());
      }
    }
    Object original = object instanceof ProtoMessage ? object : former;
    for (ProtoField field : type.fields()) {
      try {
        requireAlone(field, values);
        putField(
            values[field.index],
            field,
            field.message == null ? null : FormerValues.ofMember(original, field.column),
            out);
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("." + field.column);
      }
    }
    putUnknown(original, type, matched, out);
  }

  /** A reader would keep only the last of a oneof's fields. */
  static void requireAlone(ProtoField field, @Nullable Object[] values) {
    if (field.oneof >= 0 && values[field.index] != null) {
      for (FieldDescriptor other : field.descriptor.getContainingOneof().getFields()) {
        if (other.getIndex() < field.index && values[other.getIndex()] != null) {
          throw new SchemaMismatchException(
              "it has a value beside %s, and the target's oneof %s holds only one"
                  .formatted(Values.quote(other.getName()), other.getContainingOneof().getName()));
        }
      }
    }
  }

  /** An unknown field is left out where its number has come to mean something else. */
  void putUnknown(
      @Nullable Object original, ProtoType type, @Nullable ProtoField[] written, ByteSink out) {
    if (keepsUnknownFields
        && original instanceof ProtoMessage message
        && !message.unknown().isEmpty()
        && type.numbersLike(message.type)) {
      for (ProtoMessage.UnknownField unknown : message.unknown()) {
        ProtoField field = type.numbered(unknown.number());
        boolean isFree =
            field == null
                ? !type.descriptor().isReservedNumber(unknown.number())
                : type.name().equals(message.type.name())
                    && !Arrays.asList(written).contains(field);
        if (isFree) {
          out.put(unknown.bytes().array());
        }
      }
    }
  }

  void putField(@Nullable Object value, ProtoField field, @Nullable Object former, ByteSink out) {
    if (value == null) {
      if (field.isRequired) {
        throw new SchemaMismatchException("it has no value, which the target's field requires");
      }
    } else if (field.isMap) {
      putMap(as(Map.class, value, field), field, former, out);
    } else if (field.isList) {
      putList(as(List.class, value, field), field, former, out);
    } else {
      int start = out.size();
      int end = putTag(field.number, field.wireType, out).size();
      putOne(value, field, former, out);
      if (!field.hasPresence && isZeroFrom(end, out)) {
        out.truncate(start);
      }
    }
  }

  private static boolean isZeroFrom(int start, ByteSink out) {
    for (int at = start; at < out.size(); at++) {
      if (out.array()[at] != 0) {
        return false;
      }
    }
    return true;
  }

  private void putList(List<?> list, ProtoField field, @Nullable Object former, ByteSink out) {
    boolean isPacked = field.isPacked && !list.isEmpty();
    int start =
        isPacked ? beginBlock(putTag(field.number, WireFormat.WIRETYPE_LENGTH_DELIMITED, out)) : 0;
    for (int index = 0; index < list.size(); index++) {
      try {
        Object before =
            field.message == null || list.get(index) instanceof ProtoMessage
                ? null
                : FormerValues.ofItem(former, list, index);
        putOne(
            list.get(index),
            field,
            before,
            isPacked ? out : putTag(field.number, field.wireType, out));
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("[" + index + "]");
      }
    }
    if (isPacked) {
      endBlock(start, out);
    }
  }

  private void putMap(Map<?, ?> map, ProtoField field, @Nullable Object former, ByteSink out) {
    ProtoField key = field.messageType().fields().get(0);
    ProtoField value = field.valueField();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      try {
        int start = beginBlock(putTag(field.number, field.wireType, out));
        Object name =
            key.type == FieldDescriptor.Type.BOOL
                    && List.of("true", "false").contains(entry.getKey())
                ? (Object) entry.getKey().equals("true")
                : entry.getKey();
        putOne(name, key, null, putTag(key.number, key.wireType, out));
        putOne(
            entry.getValue(),
            value,
            FormerValues.ofMember(former, entry.getKey()),
            putTag(value.number, value.wireType, out));
        endBlock(start, out);
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("." + entry.getKey());
      }
    }
  }

  private ByteSink putOne(
      @Nullable Object value, ProtoField field, @Nullable Object former, ByteSink out) {
    WellKnownType known = field.message == null ? null : field.message.wellKnown();
    if (value == null && known != WellKnownType.VALUE) {
      throw new SchemaMismatchException("it is null, which no list or map of Protobuf's can hold");
    } else if (field.message == null) {
      return putScalar(Objects.requireNonNull(value), field, out);
    }
    int start = beginBlock(out);
    if (known == WellKnownType.TEXT_DECIMAL && value instanceof BigDecimal number) {
      // Most rows have one, and its digits need not become a string first.
      int digits = beginBlock(putTag(1, WireFormat.WIRETYPE_LENGTH_DELIMITED, out));
      Json.write(number, out);
      endBlock(digits, out);
    } else if (known != null && known.isMeantBy(value)) {
      putParts(known.write(value), field.message, out);
    } else {
      putMembers(as(Map.class, value, field), field.message, former, out);
    }
    return endBlock(start, out);
  }

  /** Writes a message's first fields. */
  void putParts(@Nullable Object[] parts, ProtoType type, ByteSink out) {
    for (int index = 0; index < parts.length; index++) {
      putField(parts[index], type.fields().get(index), null, out);
    }
  }

  private static ByteSink putScalar(Object value, ProtoField field, ByteSink out) {
    return switch (field.type) {
      case STRING -> putText(text(value, field), out);
      case BYTES ->
          putBlock(
              as(
                      Bytes.class,
                      value instanceof String text
                              && Conversion.to(Type.BYTES).apply(text) instanceof Bytes decoded
                          ? decoded
                          : value,
                      field)
                  .array(),
              out);
      case BOOL -> out.put(as(Boolean.class, value, field) ? 1 : 0);
      case INT32 -> putVarint(ExactNumbers.toInt(value), out);
      case INT64 -> putVarint(ExactNumbers.toLong(value), out);
      case SINT32 -> out.putNumber(ExactNumbers.toInt(value));
      case SINT64 -> out.putNumber(ExactNumbers.toLong(value));
      case UINT32 -> putVarint(unsigned(value, Integer.SIZE, field), out);
      case UINT64 -> putVarint(unsigned(value, Long.SIZE, field), out);
      case FIXED32 -> putFixed(unsigned(value, Integer.SIZE, field), Integer.BYTES, out);
      case FIXED64 -> putFixed(unsigned(value, Long.SIZE, field), Long.BYTES, out);
      case SFIXED32 -> putFixed(ExactNumbers.toInt(value), Integer.BYTES, out);
      case SFIXED64 -> putFixed(ExactNumbers.toLong(value), Long.BYTES, out);
      case FLOAT ->
          putFixed(Float.floatToRawIntBits(ExactNumbers.toFloat(value)), Float.BYTES, out);
      case DOUBLE ->
          putFixed(Double.doubleToRawLongBits(ExactNumbers.toDouble(value)), Double.BYTES, out);
      case ENUM -> putVarint(symbol(text(value, field), field.descriptor.getEnumType()), out);
      case MESSAGE, GROUP -> throw mismatch(value, field);
    };
  }

  private static long unsigned(Object value, int bits, ProtoField field) {
    BigDecimal number = ExactNumbers.exact(value);
    if (number.signum() < 0
        || number.stripTrailingZeros().scale() > 0
        || number.toBigInteger().compareTo(MOST_UNSIGNED.shiftRight(Long.SIZE - bits)) > 0) {
      throw mismatch(value, field);
    }
    return number.longValue();
  }

  private static long symbol(String text, EnumDescriptor type) {
    EnumValueDescriptor named = type.findValueByName(text);
    if (named != null) {
      return named.getNumber();
    } else if (text.matches("-?[0-9]{1,10}")) {
      return ExactNumbers.toInt(Long.valueOf(text));
    }
    throw SchemaMismatchException.of(
        text,
        "is not one of the target's "
            + Values.quote(type.getValues().stream().map(EnumValueDescriptor::getName).toList()));
  }

  private static String text(Object value, ProtoField field) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof List || value instanceof Map) {
      throw mismatch(value, field);
    }
    return Values.text(value);
  }

  private static <T> T as(Class<T> type, @Nullable Object value, ProtoField field) {
    if (!type.isInstance(value)) {
      throw mismatch(value, field);
    }
    return type.cast(value);
  }

  private static SchemaMismatchException mismatch(@Nullable Object value, ProtoField field) {
    return SchemaMismatchException.of(value, "does not fit the target's " + field.describe());
  }

  private static ByteSink putText(String text, ByteSink out) {
    int start = beginBlock(out);
    if (!out.putIfPlain(text, '\0', '\0')) {
      if (!Text.isWellFormed(text)) {
        throw SchemaMismatchException.of(text, "holds half a character, which UTF-8 cannot");
      }
      out.put(text.getBytes(UTF_8));
    }
    return endBlock(start, out);
  }

  private static ByteSink putBlock(byte[] bytes, ByteSink out) {
    return putVarint(bytes.length, out).put(bytes);
  }

  /** Leaves one byte for a length, which is nearly always enough. */
  private static int beginBlock(ByteSink out) {
    return out.put(0).size();
  }

  private static ByteSink endBlock(int start, ByteSink out) {
    int length = out.size() - start;
    if (length <= Byte.MAX_VALUE) {
      out.array()[start - 1] = (byte) length;
      return out;
    }
    byte[] block = Arrays.copyOfRange(out.array(), start, out.size());
    out.truncate(start - 1);
    return putBlock(block, out);
  }

  private static ByteSink putTag(int number, int wireType, ByteSink out) {
    return putVarint((long) number << 3 | wireType, out);
  }

  private static ByteSink putVarint(long bits, ByteSink out) {
    long rest = bits;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.put((int) (rest & 0x7F) | 0x80);
    }
    return out.put((int) rest);
  }

  private static ByteSink putFixed(long bits, int length, ByteSink out) {
    for (int i = 0; i < length; i++) {
      out.put((int) (bits >>> (Byte.SIZE * i)));
    }
    return out;
  }
}
