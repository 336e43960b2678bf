package io.refinery.engine.steps.numbers;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;

/** The numbers that a flow gives a step. */
final class NumberParameters {
  private NumberParameters() {}

  /** An integer if it was written as one, so that it keeps integers integers. */
  static Number number(BigDecimal written) {
    return written.scale() == 0 && written.unscaledValue().bitLength() < Long.SIZE
        ? (Number) written.longValue()
        : written;
  }

  /** The type of a column once this number has had a part in its values. */
  static Type widen(Type column, BigDecimal written) {
    return column.or(Values.typeOf(number(written)));
  }
}
