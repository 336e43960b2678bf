package io.refinery.engine.value;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The sign before a fraction, where a flow gives it. */
@Written(as = "\",\" or \".\"", schema = "{\"enum\": [\",\", \".\"]}")
public record DecimalMark(NumberText numbers) {
  public static DecimalMark read(Node node) {
    return switch (Scalars.scalar(node).text()) {
      case "," -> new DecimalMark(NumberText.COMMA);
      case "." -> new DecimalMark(NumberText.POINT);
      default -> throw new Refusal(node.span(), "a decimal mark is \",\" or \".\"", null);
    };
  }

  /** The number by this mark or, given none, by the one that alone can read it; else a failure. */
  public static Object parse(String text, @Nullable DecimalMark mark) {
    BigDecimal first = (mark == null ? NumberText.POINT : mark.numbers).parse(text);
    BigDecimal second = mark == null ? NumberText.COMMA.parse(text) : null;
    if (first != null && second != null && first.compareTo(second) != 0) {
      return Failure.of(text, "could be " + first + " or " + second + "; give the decimal_mark");
    }
    return first != null ? first : second != null ? second : Failure.of(text, "is not a number");
  }
}
