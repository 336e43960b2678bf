package io.refinery.connectors.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.schemas.ProtoPrinter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A field, with what its descriptor would otherwise work out anew for each record. */
final class ProtoField {
  final FieldDescriptor descriptor;
  final String column;
  final int index;
  final int number;
  final FieldDescriptor.Type type;
  final int wireType;
  final boolean isList;
  final boolean isMap;
  final boolean isPacked;
  final boolean isRequired;
  final boolean hasPresence;

  /** The place of its oneof among its message's, or -1. */
  final int oneof;

  final @Nullable ProtoType message;

  /** What it reads as in a record that lacks it. */
  final @Nullable Object absent;

  ProtoField(FieldDescriptor descriptor, String column, @Nullable ProtoType message) {
    this.descriptor = descriptor;
    this.column = column;
    this.message = message;
    index = descriptor.getIndex();
    number = descriptor.getNumber();
    type = descriptor.getType();
    wireType = descriptor.getLiteType().getWireType();
    isMap = descriptor.isMapField();
    isList = descriptor.isRepeated() && !isMap;
    isPacked = descriptor.isPacked();
    isRequired = descriptor.isRequired();
    hasPresence =
        descriptor.hasPresence() && !descriptor.getContainingType().getOptions().getMapEntry();
    oneof =
        descriptor.getRealContainingOneof() == null
            ? -1
            : descriptor.getRealContainingOneof().getIndex();
    absent = isMap ? Map.of() : isList ? List.of() : hasPresence ? null : zero();
  }

  private @Nullable Object zero() {
    return switch (type) {
      case STRING -> "";
      case BYTES -> new Bytes(new byte[0]);
      case BOOL -> false;
      case FLOAT, DOUBLE -> 0.0;
      case UINT64, FIXED64 -> BigDecimal.ZERO;
      case ENUM -> descriptor.getEnumType().getValues().get(0).getName();
      case MESSAGE, GROUP -> null;
      default -> 0L;
    };
  }

  /** The type of its value, or of each if it is repeated. */
  Type itemType() {
    return switch (type) {
      case STRING, ENUM -> Type.STRING;
      case BYTES -> Type.BYTES;
      case BOOL -> Type.BOOLEAN;
      case FLOAT, DOUBLE -> Type.DOUBLE;
      case UINT64, FIXED64 -> Type.DECIMAL;
      case MESSAGE, GROUP -> {
        WellKnownType known = messageType().wellKnown();
        yield known == null ? Type.OBJECT : known.type(messageType());
      }
      default -> Type.INTEGER;
    };
  }

  ProtoType messageType() {
    return Objects.requireNonNull(message);
  }

  /** Its message, if that is read as an object of its fields. */
  @Nullable ProtoType plainMessage() {
    return message == null || isMap || message.wellKnown() != null ? null : message;
  }

  /** The field of a map's values, or else itself. */
  ProtoField valueField() {
    return isMap ? messageType().fields().get(1) : this;
  }

  boolean isPackable() {
    return isList && wireType != WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }

  String describe() {
    return (isMap ? "map of " : isList ? "repeated " : "")
        + ProtoPrinter.typeOf(valueField().descriptor.toProto()).replaceFirst("^\\.", "");
  }

  /** Whether the bytes of the one mean just the same as the other's. */
  boolean isEncodedLike(ProtoField other, Set<ProtoField> assumed) {
    if (number != other.number
        || type != other.type
        || isList != other.isList
        || hasPresence != other.hasPresence
        || (isRequired && !other.isRequired)) {
      return false;
    } else if (type == FieldDescriptor.Type.ENUM) {
      return descriptor
          .getEnumType()
          .toProto()
          .getValueList()
          .equals(other.descriptor.getEnumType().toProto().getValueList());
    } else if (message == null || !assumed.add(this)) {
      return message == null || message.name().equals(other.messageType().name());
    }
    List<ProtoField> theirs = other.messageType().fields();
    return message.wellKnown() == other.messageType().wellKnown()
        && message.fields().size() == theirs.size()
        && message.fields().stream()
            .allMatch(
                each ->
                    each.column.equals(theirs.get(each.index).column)
                        && each.oneof == theirs.get(each.index).oneof
                        && each.isEncodedLike(theirs.get(each.index), assumed));
  }
}
