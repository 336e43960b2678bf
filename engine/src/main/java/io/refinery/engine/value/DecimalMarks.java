package io.refinery.engine.value;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What the numbers of one column show of their decimal mark. */
public final class DecimalMarks {
  private boolean point;
  private boolean comma;
  private boolean grouped;
  private @Nullable String either;

  /** Takes note of a number's digits and marks, as {@link Amount#number} gives them. */
  public void add(String number) {
    BigDecimal byPoint = NumberText.POINT.parse(number);
    BigDecimal byComma = NumberText.COMMA.parse(number);
    point |= byPoint != null && byComma == null;
    comma |= byPoint == null && byComma != null;
    grouped |= (byPoint != null || byComma != null) && NumberText.PLAIN.parse(number) == null;
    if (byPoint != null && byComma != null && byPoint.compareTo(byComma) != 0) {
      either = either == null || (!either.contains(",") && number.contains(",")) ? number : either;
    }
  }

  public void addAll(DecimalMarks other) {
    point |= other.point;
    comma |= other.comma;
    if (other.either != null) {
      add(other.either);
    }
    grouped |= other.grouped;
  }

  /** The one mark that some number cannot be read without, or null. */
  public @Nullable NumberText shown() {
    return point == comma ? null : point ? NumberText.POINT : NumberText.COMMA;
  }

  public boolean isMixed() {
    return point && comma;
  }

  /** Whether every number is read without being told its mark. */
  public boolean isPlain() {
    return !grouped;
  }

  /** A number such as {@code 12,500} that the others leave open, or null. */
  public @Nullable String unsettled() {
    return shown() == null ? either : null;
  }
}
