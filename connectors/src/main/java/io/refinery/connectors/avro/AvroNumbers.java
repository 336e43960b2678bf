package io.refinery.connectors.avro;

import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Avro's decimals, with every digit or not at all. */
public final class AvroNumbers {

  private AvroNumbers() {}

  /** The digits at the schema's scale, in two's complement, as wide as a fixed type wants them. */
  static byte[] unscaled(Object value, Schema schema) {
    LogicalTypes.Decimal type = (LogicalTypes.Decimal) schema.getLogicalType();
    BigDecimal number = ExactNumbers.exact(value);
    if (number.scale() > type.getScale() && number.stripTrailingZeros().scale() > type.getScale()) {
      throw SchemaMismatchException.of(
          value,
          "has more decimal places than the target's "
              + AvroTypes.describe(schema)
              + "; round it first");
    }
    int wholeDigits = number.signum() == 0 ? 0 : number.precision() - number.scale();
    if (wholeDigits > type.getPrecision() - type.getScale()
        || type.getScale() > Limits.NUMBER_EXPONENT) {
      throw SchemaMismatchException.of(
          value, "is too large for the target's " + AvroTypes.describe(schema));
    }
    BigInteger digits = number.setScale(type.getScale()).unscaledValue();
    return schema.getType() == Schema.Type.FIXED
        ? padded(digits, schema.getFixedSize())
        : digits.toByteArray();
  }

  /** A number in two's complement, in exactly so many bytes. */
  public static byte[] padded(BigInteger number, int length) {
    byte[] digits = number.toByteArray();
    byte[] padded = new byte[length];
    Arrays.fill(padded, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, length - digits.length, digits.length);
    return padded;
  }
}
