package io.refinery.engine.learn;

import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The numbers that a column holds, as a whole or among other text. */
final class NumberReadings {
  private static final Search POINTED = new Search("-?\\d[\\d,]*(?:\\.\\d+)?|-?\\.\\d+");
  private static final Search COMMAED = new Search("-?\\d[\\d.]*(?:,\\d+)?");
  private static final Search RUNS = new Search("\\d+");
  private static final Search SPACED = new Search("\\d[ '’\\xA0]\\d{3}");
  private static final Search SPACES = new Search("[ '’\\xA0]");
  private static final Search BRACKETED = new Search("^\\((.*)\\)$");
  private static final int MOST_IN_A_CELL = 4;

  private NumberReadings() {}

  /** Those that one row has, cheapest first. */
  static List<Piece<BigDecimal>> of(Piece<String> column, InputRow lead, List<InputRow> rows) {
    String text = column.of(lead);
    if (text == null || !RUNS.isIn(text)) {
      return List.of();
    }
    List<Piece<BigDecimal>> readings = new ArrayList<>();
    int index = column.column();
    if (rows.stream()
        .allMatch(row -> row.value(index) == null || row.value(index) instanceof Number)) {
      readings.add(
          new Piece<>(
              index,
              column.cost(),
              column::expression,
              row ->
                  row.value(index) instanceof Number number && Numbers.isFinite(number)
                      ? bounded(Numbers.exact(number))
                      : null));
    }
    readings.add(decimal(column));
    List<String> texts = column.of(rows).stream().filter(Objects::nonNull).toList();
    boolean commas = texts.stream().anyMatch(each -> each.contains(","));
    List<Piece<String>> forms = new ArrayList<>(List.of(column));
    if (texts.stream().anyMatch(SPACED::isIn)) {
      forms.add(SPACES.removed(column, 0.3));
    }
    if (texts.stream().anyMatch(BRACKETED::isIn)) {
      forms.add(BRACKETED.replaced(column, 0.2, "-$1"));
    }
    for (Piece<String> form : forms) {
      for (Piece<String> number : each(POINTED, form, text, 1.1)) {
        readings.add(decimal(commas ? replaced(number, ",", "") : number));
      }
      for (Piece<String> number :
          commas ? each(COMMAED, form, text, 1.3) : List.<Piece<String>>of()) {
        readings.add(decimal(replaced(replaced(number, ".", ""), ",", ".")));
      }
    }
    each(RUNS, column, text, 1.2).forEach(number -> readings.add(decimal(number)));
    readings.removeIf(reading -> reading.of(lead) == null);
    return Piece.distinct(readings, rows);
  }

  private static List<Piece<String>> each(
      Search search, Piece<String> in, String text, double cost) {
    List<Piece<String>> numbers = new ArrayList<>(List.of(search.first(in, cost)));
    int count = search.all(text).size();
    for (int index = 1; index < Math.min(count, MOST_IN_A_CELL); index++) {
      numbers.add(Search.item(search.all(in), cost + 0.35 + 0.1 * index, index));
    }
    numbers.add(Search.item(search.all(in), cost + 0.2, -1));
    return numbers;
  }

  private static Piece<String> replaced(Piece<String> piece, String find, String with) {
    return piece.call(0, text -> text.replace(find, with), "replace", find, with);
  }

  private static Piece<BigDecimal> decimal(Piece<String> piece) {
    return piece.call(0.2, text -> bounded(NumberText.PLAIN.parse(Text.strip(text))), "to_decimal");
  }

  /** Rounding 1e9999 to two places would write out all its digits. */
  private static @Nullable BigDecimal bounded(@Nullable BigDecimal number) {
    return number != null && Math.abs(number.scale()) < 100 ? number : null;
  }
}
