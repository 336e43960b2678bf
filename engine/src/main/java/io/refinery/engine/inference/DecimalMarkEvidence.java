package io.refinery.engine.inference;

import io.refinery.contracts.flow.Type;
import java.util.List;

/** Which decimal mark the numbers of a column have. */
enum DecimalMarkEvidence {
  POINT,
  COMMA,
  /** Nothing says whether {@code 2.644} is a fraction or thousands. */
  UNSETTLED;

  /** What the numbers in these columns of a semicolon-separated file show, if they agree. */
  static DecimalMarkEvidence shownBy(List<Tally> columns) {
    List<Tally> numeric = columns.stream().filter(DecimalMarkEvidence::isMostlyNumbers).toList();
    boolean point = numeric.stream().anyMatch(column -> column.has(Form.POINT_DECIMAL));
    boolean comma = numeric.stream().anyMatch(column -> column.has(Form.COMMA_DECIMAL));
    return point == comma ? UNSETTLED : point ? POINT : COMMA;
  }

  /** The mark of one column of a file that shows this one. The column's own numbers come first. */
  DecimalMarkEvidence of(Tally column) {
    DecimalMarkEvidence own = shownBy(List.of(column));
    if (own != UNSETTLED || (column.has(Form.POINT_DECIMAL) && column.has(Form.COMMA_DECIMAL))) {
      return own;
    }
    return this;
  }

  /**
   * The mark of a column of a file in which points are usual. Nothing writes the fractions 1.100
   * and 7.624 beside a bare 570, but thousands look just so.
   */
  static DecimalMarkEvidence amongPoints(Tally column) {
    boolean couldBeThousands =
        column.has(Form.INTEGER)
            && !column.has(Form.POINT_DECIMAL)
            && column.fractions().groupEndsInZero();
    return couldBeThousands ? UNSETTLED : POINT;
  }

  /** Whether a value of this form is a number of this type, and loses nothing by it. */
  boolean holds(Type type, Form form, Tally column) {
    boolean fractions = type != Type.INTEGER;
    return switch (form) {
      case INTEGER -> true;
      case HUGE_INTEGER -> fractions;
      case NUMBER_OR_CODE ->
          fractions && (column.has(Form.POINT_DECIMAL) || column.has(Form.COMMA_DECIMAL));
      case POINT_DECIMAL -> fractions && this == POINT;
      case POINT_OR_GROUP -> this == COMMA || (fractions && this == POINT);
      case GROUPS -> this == COMMA;
      case COMMA_DECIMAL, COMMA_OR_GROUP -> fractions && this == COMMA;
      default -> false;
    };
  }

  static boolean isMostlyNumbers(Tally column) {
    return column.count(form -> form.family() == Type.DECIMAL) * 2 > column.values();
  }
}
