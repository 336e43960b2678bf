package io.refinery.connectors.table;

import io.refinery.contracts.flow.Type;

/**
 * What a column can hold.
 *
 * @param size the most characters, bytes or digits, or 0 for any number
 * @param scale the digits after the point, of a number or of a second
 * @param array whether it holds arrays of such values
 */
public record SqlType(Kind kind, int size, int scale, boolean array) {
  /** The SQL types that are read or written in a way of their own. */
  public enum Kind {
    TEXT(Type.STRING),
    BOOLEAN(Type.BOOLEAN),
    INTEGER(Type.INTEGER),
    DECIMAL(Type.DECIMAL),
    FLOAT(Type.DOUBLE),
    DOUBLE(Type.DOUBLE),
    DATE(Type.DATE),
    TIME(Type.TIME),
    LOCAL_TIMESTAMP(Type.TIMESTAMP),
    TIMESTAMP(Type.TIMESTAMP),
    BYTES(Type.BYTES),
    FIXED_BYTES(Type.BYTES),
    JSON(Type.ANY),
    /** Has no text form in its database, so it is carried in hexadecimal. */
    GEOMETRY(Type.STRING),
    /** Carried as the text that its database gives. */
    OTHER(Type.STRING);

    private final Type type;

    Kind(Type type) {
      this.type = type;
    }
  }

  /** The type that its values have in a flow. */
  public Type type() {
    return array ? Type.LIST : kind.type;
  }

  /** Whether any value of that type could fit. */
  boolean canHold(Type given) {
    return canHold(type(), given);
  }

  /** The same for a column whose values have this type in a flow. */
  public static boolean canHold(Type own, Type given) {
    return own == Type.STRING
        || own == Type.ANY
        || given == Type.STRING
        || given == Type.ANY
        || family(own) == family(given);
  }

  private static Type family(Type type) {
    return switch (type) {
      case BOOLEAN, INTEGER, DOUBLE -> Type.DECIMAL;
      case DATE -> Type.TIMESTAMP;
      default -> type;
    };
  }
}
