package io.refinery.contracts.flow;

import java.util.Locale;

/** How a value is stored. {@link #ANY} says that the type is known only row by row. */
public enum Type {
  STRING,
  BOOLEAN,
  INTEGER,
  DECIMAL,
  DOUBLE,
  DATE,
  TIME,
  TIMESTAMP,
  BYTES,
  LIST,
  OBJECT,
  ANY;

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == DOUBLE;
  }

  /** The narrowest type that holds the values of both. */
  public Type or(Type other) {
    if (this == other) {
      return this;
    } else if (isNumber() && other.isNumber()) {
      return this == DOUBLE || other == DOUBLE ? DOUBLE : DECIMAL;
    }
    return ANY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
