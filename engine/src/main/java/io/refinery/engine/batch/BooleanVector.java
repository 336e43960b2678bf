package io.refinery.engine.batch;

import io.refinery.contracts.flow.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** True, false or null for each row. */
public final class BooleanVector implements Vector {
  // In this order, "and" is the least of two and "or" the greatest.
  static final byte FALSE = -1;
  static final byte NULL = 0;
  static final byte TRUE = 1;

  final byte[] truths;

  BooleanVector(int size) {
    truths = new byte[size];
  }

  static BooleanVector of(boolean truth, int size) {
    BooleanVector all = new BooleanVector(size);
    Arrays.fill(all.truths, truth ? TRUE : FALSE);
    return all;
  }

  /** For each row, whether both values are null or neither is; or the opposite of that. */
  public static BooleanVector alikeInNull(Vector left, Vector right, int size, boolean alike) {
    BooleanVector result = new BooleanVector(size);
    for (int row = 0; row < size; row++) {
      result.set(row, (left.isNull(row) == right.isNull(row)) == alike);
    }
    return result;
  }

  @Override
  public Type type() {
    return Type.BOOLEAN;
  }

  @Override
  public boolean isNull(int row) {
    return truths[row] == NULL;
  }

  @Override
  public @Nullable Object value(int row) {
    return isNull(row) ? null : (Object) isTrue(row);
  }

  public boolean isTrue(int row) {
    return truths[row] == TRUE;
  }

  public BooleanVector not() {
    BooleanVector result = new BooleanVector(truths.length);
    for (int row = 0; row < truths.length; row++) {
      result.truths[row] = (byte) -truths[row];
    }
    return result;
  }

  /** And, which false decides, or or, which true decides. */
  public BooleanVector until(boolean deciding, BooleanVector other) {
    BooleanVector result = new BooleanVector(truths.length);
    for (int row = 0; row < truths.length; row++) {
      byte a = truths[row];
      byte b = other.truths[row];
      result.truths[row] = (a > b) == deciding ? a : b;
    }
    return result;
  }

  /** Filters out the rows in which it is true, or else those in which it is not. */
  public void filter(RowBatch batch, boolean keepsTrue) {
    for (int row = 0; row < truths.length; row++) {
      if (isTrue(row) != keepsTrue && batch.isLive(row)) {
        batch.filter(row);
      }
    }
  }

  void set(int row, boolean truth) {
    truths[row] = truth ? TRUE : FALSE;
  }
}
