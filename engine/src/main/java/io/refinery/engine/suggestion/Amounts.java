package io.refinery.engine.suggestion;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.row.Finding;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.DecimalMarks;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TextOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the numbers of a column of text are written, and the step that would read them. */
public final class Amounts {
  private static final int MOST_SPELLINGS = 12;
  private static final int FEW = 10;

  /** Numbers with and without a unit measure the same thing only if they are about as large. */
  private static final double SAME_SCALE = 8;

  /**
   * A unit that multiplies, or makes a rank, a time or a second number, cannot just be taken off.
   */
  private static final Pattern NO_UNIT =
      Pattern.compile(
          "(?i)(k|bn?|mn|mio|mrd|thousand|million|billion|st|nd|rd|th|[ap]\\.?m)\\b.*|(?-i:M)|.*\\h.*[0-9].*");

  private final ColumnSample sample;
  private final Map<Cell, Amount> amounts = new LinkedHashMap<>();
  private final List<Cell> others = new ArrayList<>();
  private final Map<String, Long> spellings = new LinkedHashMap<>();
  private final DecimalMarks marks = new DecimalMarks();

  public Amounts(ColumnSample sample) {
    this.sample = sample;
    sample.counts().forEach(this::add);
  }

  private void add(Cell cell, long count) {
    Amount amount = Amount.of(cell.text());
    if (amount != null && amount.isNumber()) {
      amounts.put(cell, amount);
      spellings.merge(amount.unit(), count, Long::sum);
      marks.add(amount.number());
    } else if (!cell.isMarker()) {
      others.add(cell);
    }
  }

  public Map<Cell, Amount> byCell() {
    return amounts;
  }

  /** The values that are neither an amount nor a marker for a missing one. */
  public List<Cell> others() {
    return others;
  }

  public long count() {
    return spellings.values().stream().mapToLong(Long::longValue).sum();
  }

  /** How often each unit is written in each way. Bare numbers have the empty one. */
  public Map<String, Long> spellings() {
    return spellings;
  }

  public DecimalMarks marks() {
    return marks;
  }

  /** Whether some are codes, which a number would change: 02134, or 3.10 beside 3.1. */
  public boolean areCodes() {
    Map<BigDecimal, String> fractions = new HashMap<>();
    for (Map.Entry<Cell, Amount> each : amounts.entrySet()) {
      String digits = each.getValue().number();
      boolean bare = each.getValue().unit().isEmpty();
      BigDecimal number =
          bare && NumberText.isBareNumber(digits)
              ? new BigDecimal(digits).stripTrailingZeros()
              : null;
      if (each.getKey().isCode()
          || (number != null
              && number.scale() > 0
              && fractions.put(number, digits) != null
              && spellings.size() == 1
              && marks.isPlain())) {
        return true;
      }
    }
    return false;
  }

  /** The ways to read the digits: one, or two where nothing says which. Thousands come first. */
  public List<NumberText> readings() {
    String either = marks.unsettled();
    Finding finding = sample.column().finding();
    if (either != null
        && finding instanceof Finding.UnsettledNumbers doubt
        && !doubt.likelyThousands()) {
      return either.contains(",")
          ? List.of(NumberText.POINT, NumberText.COMMA)
          : List.of(NumberText.COMMA, NumberText.POINT);
    }
    boolean commasBeside =
        finding instanceof Finding.Ordered known && known.order() == TextOrder.COMMA;
    if (marks.shown() == NumberText.COMMA || (either != null && commasBeside)) {
      return List.of(NumberText.COMMA);
    }
    return List.of(marks.isPlain() ? NumberText.PLAIN : NumberText.POINT);
  }

  public boolean areWhole(NumberText reading) {
    return amounts.values().stream()
        .map(amount -> reading.parse(amount.number()))
        .allMatch(number -> number == null || (number.scale() <= 0 && number.precision() < 19));
  }

  /** The one unit that those with a unit have, however they spell it; else null. */
  public @Nullable String unit() {
    List<String> written = written();
    Set<String> units = written.stream().map(Units::of).collect(Collectors.toSet());
    if (units.size() != 1
        || written.size() > MOST_SPELLINGS
        || written.stream().anyMatch(unit -> NO_UNIT.matcher(unit).matches())) {
      return null;
    }
    String unit = units.iterator().next();
    // A letter after a house number is no unit, and nor is the rest of an address.
    boolean plainWord = unit.length() > 2 && written.stream().noneMatch(each -> each.contains(" "));
    return Units.isKnown(unit) || plainWord ? unit : null;
  }

  /** The step that takes the one unit off, or null if that could change what a number means. */
  public @Nullable Map<String, Object> withoutUnit(NumberText reading) {
    String unit = unit();
    if (unit == null) {
      return null;
    }
    double[] marked = sizes(reading, each -> !each.isEmpty());
    double[] bare = sizes(reading, String::isEmpty);
    double ratio = spellings.containsKey("") ? median(marked) / median(bare) : 1;
    Map<String, Object> step = StepText.step("parse_number", "column", sample.column().name());
    // A few values have no middle to speak of, so it is enough that they lie among the others.
    boolean among =
        !unit.equals("%")
            && marked.length > 0
            && marked.length < FEW
            && bare.length >= FEW
            && marked[0] >= bare[0]
            && marked[marked.length - 1] <= bare[bare.length - 1];
    if (among
        || isSameScale(ratio)
        || Double.isNaN(ratio)
        || amounts.values().stream().anyMatch(Amount::isMoney)) {
      step.put("units", written());
    } else if (unit.equals("%") && isSameScale(ratio / 100)) {
      Map<String, Object> factors = new LinkedHashMap<>();
      written().forEach(sign -> factors.put(sign, new BigDecimal("0.01")));
      step.put("factors", factors);
    } else {
      return null;
    }
    return marked(step, reading);
  }

  /** The step with the decimal mark that this reading needs. */
  public static Map<String, Object> marked(Map<String, Object> step, NumberText reading) {
    if (reading != NumberText.PLAIN) {
      step.put("decimal_mark", reading.mark());
    }
    return step;
  }

  /** Each spelling once, whatever its case, and the commonest first. */
  private List<String> written() {
    Map<String, String> byFold = new LinkedHashMap<>();
    spellings.entrySet().stream()
        .filter(each -> !each.getKey().isEmpty())
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(each -> byFold.putIfAbsent(Text.fold(each.getKey()), each.getKey()));
    return List.copyOf(byFold.values());
  }

  private static boolean isSameScale(double ratio) {
    return ratio < SAME_SCALE && ratio > 1 / SAME_SCALE;
  }

  /** In order, the sizes of the different amounts, other than zero, whose unit passes the test. */
  private double[] sizes(NumberText reading, Predicate<String> unit) {
    return amounts.values().stream()
        .filter(amount -> unit.test(amount.unit()))
        .map(amount -> reading.parse(amount.number()))
        .filter(Objects::nonNull)
        .mapToDouble(number -> number.abs().doubleValue())
        .filter(size -> size > 0)
        .sorted()
        .toArray();
  }

  private static double median(double[] sizes) {
    return sizes.length == 0 ? Double.NaN : sizes[sizes.length / 2];
  }
}
