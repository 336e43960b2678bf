package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A total as a form shows it. It turns into an expression and back.")
public record TotalForm(
    @Schema(description = "One of those on offer.") String function,
    @Schema(description = "Empty where the function takes none.") String column,
    @Schema(description = "For a percentile, from 0 to 100. Otherwise empty.") String percent,
    @Schema(description = "The decimal places that it is rounded to.", nullable = true)
        @Nullable Integer digits) {
  private static final String ROWS = "rows";
  private static final String PERCENTILE = "percentile";

  @Schema(name = "TotalOffer", description = "A function of many rows, as a form offers it.")
  public record Offer(
      String function,
      String label,
      @Schema(enumeration = {"nothing", "values", "numbers", "numbers and percent"})
          String takes) {}

  public static final List<Offer> OFFERS =
      List.of(
          new Offer(ROWS, "Number of rows", "nothing"),
          new Offer("sum", "Sum", "numbers"),
          new Offer("mean", "Average", "numbers"),
          new Offer("median", "Median", "numbers"),
          new Offer("min", "Smallest", "values"),
          new Offer("max", "Largest", "values"),
          new Offer("count", "Number of values", "values"),
          new Offer("count_distinct", "Number of different values", "values"),
          new Offer("first", "First", "values"),
          new Offer("last", "Last", "values"),
          new Offer("list", "List of all values", "values"),
          new Offer(PERCENTILE, "Percentile", "numbers and percent"),
          new Offer("stddev", "Standard deviation", "numbers"),
          new Offer("stddev_population", "Standard deviation of a population", "numbers"),
          new Offer("variance", "Variance", "numbers"),
          new Offer("variance_population", "Variance of a population", "numbers"));

  public TotalForm {
    Objects.requireNonNull(function);
    Objects.requireNonNull(column);
    Objects.requireNonNull(percent);
  }

  private static @Nullable Offer offer(String function) {
    return OFFERS.stream().filter(each -> each.function.equals(function)).findAny().orElse(null);
  }

  /** Null if the expression says more than a form can, or is at fault. */
  public static @Nullable TotalForm read(String expression) {
    Syntax call = ConditionForm.parse(expression);
    Integer digits = null;
    if (call != null
        && call.form() == Form.CALL
        && call.name().equalsIgnoreCase("round")
        && call.parts().size() == 2
        && call.parts().get(1).value() instanceof Long places
        && places == places.intValue()) {
      digits = places.intValue();
      call = call.parts().get(0);
    }
    String function = call == null || call.form() != Form.CALL ? ROWS : Text.lower(call.name());
    Offer offer = offer(function);
    if (call == null || offer == null || function.equals(ROWS)) {
      return null;
    }
    List<Syntax> parts = call.parts();
    if (parts.isEmpty()) {
      return function.equals("count") ? new TotalForm(ROWS, "", "", digits) : null;
    }
    Syntax column =
        offer.takes.startsWith("numbers")
            ? ClauseReader.inside(parts.get(0), "to_decimal")
            : parts.get(0);
    String name = ClauseReader.nameOf(column);
    if (name == null || parts.size() != (function.equals(PERCENTILE) ? 2 : 1)) {
      return null;
    } else if (parts.size() == 1) {
      return new TotalForm(function, name, "", digits);
    }
    return parts.get(1).value() instanceof Number share
        ? new TotalForm(function, name, shifted(Values.text(share), 2), digits)
        : null;
  }

  /** The expression for rows with these columns, or empty text until the form is filled in. */
  public String write(RowSchema rowSchema) {
    Offer offer = offer(function);
    if (offer == null
        || (column.isEmpty() && !function.equals(ROWS))
        || (function.equals(PERCENTILE) && !percent.matches("\\d{1,3}(\\.\\d{1,9})?"))) {
      return "";
    }
    Column known = rowSchema.at(column);
    String subject = PathText.of(column, rowSchema);
    if (offer.takes.startsWith("numbers") && known != null && known.type() == Type.STRING) {
      subject = "to_decimal(" + subject + ")";
    }
    String call =
        switch (function) {
          case ROWS -> "count()";
          case PERCENTILE -> "percentile(" + subject + ", " + shifted(percent, -2) + ")";
          default -> function + "(" + subject + ")";
        };
    return digits == null ? call : "round(" + call + ", " + digits + ")";
  }

  private static String shifted(String number, int places) {
    return new BigDecimal(number).movePointRight(places).stripTrailingZeros().toPlainString();
  }
}
