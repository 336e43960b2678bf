package io.refinery.engine.value;

import com.ibm.icu.number.LocalizedNumberFormatter;
import com.ibm.icu.number.NumberFormatter;
import com.ibm.icu.text.DecimalFormat;
import com.ibm.icu.text.DecimalFormatSymbols;
import io.refinery.contracts.document.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A way to write numbers, such as {@code #,##0.00}. Halves round away from zero. */
public final class NumberPattern {
  private static final int MOST_LENGTH = 200;
  private static final String FIX =
      "write it in quotes like \"#,##0.00\", and set decimal_mark for a decimal comma";

  /** Says where a faulty setting stands, which a step and a function know differently. */
  public interface Faults {
    Refusal refusal(String parameter, String message, @Nullable String fix);
  }

  private final LocalizedNumberFormatter formatter;

  public NumberPattern(
      String format, String decimalMark, @Nullable String groupMark, Faults faults) {
    formatter = formatter(format, decimalMark, groupMark, faults);
  }

  public String format(Number number) {
    return formatter.format(number).toString();
  }

  private static LocalizedNumberFormatter formatter(
      String format, String decimalMark, @Nullable String groupMark, Faults faults) {
    String unquoted = format.replaceAll("'[^']*'", "");
    if (format.length() > MOST_LENGTH) {
      throw faults.refusal("format", "a format has at most " + MOST_LENGTH + " characters", null);
    } else if (!unquoted.matches(".*[0#@].*")) {
      throw faults.refusal("format", "this format has no place for a digit", FIX);
    } else if (unquoted.matches(".*[0#],[0#]{1,2}(?![0#,]).*")) {
      throw faults.refusal("format", "in a format, \",\" parts groups of digits", FIX);
    } else if (unquoted.contains("¤")) {
      throw faults.refusal("format", "¤ names no currency", "write the currency's own sign");
    }
    String groups = groupMark != null ? groupMark : decimalMark.equals(",") ? "." : ",";
    if (decimalMark.isEmpty() || decimalMark.equals(groups)) {
      throw faults.refusal(
          "decimal_mark", "the decimal mark must differ from the group mark, and be there", null);
    }
    DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ROOT);
    symbols.setDecimalSeparatorString(decimalMark);
    symbols.setGroupingSeparatorString(groups);
    try {
      DecimalFormat pattern = new DecimalFormat(format, symbols);
      pattern.setRoundingMode(com.ibm.icu.math.BigDecimal.ROUND_HALF_UP);
      // What rounds to zero gets no minus.
      return pattern.toNumberFormatter().sign(NumberFormatter.SignDisplay.NEGATIVE);
    } catch (IllegalArgumentException e) {
      throw faults.refusal("format", "this is not a format for numbers", FIX);
    }
  }
}
