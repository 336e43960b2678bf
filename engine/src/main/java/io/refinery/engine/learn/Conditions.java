package io.refinery.engine.learn;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Proposes the tests that could tell which rule a row follows. */
final class Conditions {
  private static final List<Search> KINDS =
      Stream.of("^\\d", "\\d", "\\pL", "^\\d+$", "\\d$", "^\\p{Lu}", "\\p{Ll}")
          .map(Search::new)
          .toList();

  enum Basis {
    /** How the cell is built, or a word in it. */
    FORM,
    /** A value that the column repeats, or none at all. */
    CATEGORY,
    /** A bound between two examples' numbers, of which there is always one. */
    BOUND
  }

  record Condition(Piece<Boolean> test, Basis basis) {
    boolean holds(InputRow row) {
      return Objects.equals(test.of(row), true);
    }
  }

  private final List<Example> examples;
  private final List<InputRow> sample;
  private final List<Condition> found = new ArrayList<>();

  private Conditions(List<Example> examples, List<InputRow> sample) {
    this.examples = examples;
    this.sample = sample;
  }

  /** The cheapest of each way to part these rows, cheapest first. */
  static List<Condition> of(
      List<Piece<String>> columns,
      List<DateReadings.Reading> dates,
      List<Example> examples,
      List<InputRow> rows,
      List<InputRow> sample) {
    Conditions conditions = new Conditions(examples, sample);
    List<Piece<BigDecimal>> numbers = new ArrayList<>();
    for (Piece<String> column : columns) {
      conditions.onText(column);
      for (Piece<BigDecimal> number :
          NumberReadings.of(column, examples.get(0).row(), rows).stream().limit(1).toList()) {
        conditions.onNumber(number, number.cost() > column.cost() + 0.3 ? 1.2 : 0.6);
        for (Piece<BigDecimal> other : numbers) {
          conditions.add(
              other.with(number, 0.5, (a, b) -> a + " > " + b, (a, b) -> a.compareTo(b) > 0));
          conditions.add(
              other.with(number, 0.6, (a, b) -> a + " < " + b, (a, b) -> a.compareTo(b) < 0));
        }
        numbers.add(number);
      }
    }
    DatePieces.parts(dates).forEach(part -> conditions.onNumber(part, 0.2));
    conditions.found.sort(Comparator.comparingDouble(condition -> condition.test.cost()));
    Set<List<Boolean>> seen = new HashSet<>();
    conditions.found.removeIf(condition -> !seen.add(rows.stream().map(condition::holds).toList()));
    return conditions.found;
  }

  private void onText(Piece<String> column) {
    int index = column.column();
    found.add(
        new Condition(
            new Piece<>(
                index,
                column.cost(),
                () -> column.expression() + " is null",
                row -> row.text(index) == null),
            Basis.CATEGORY));
    KINDS.forEach(kind -> add(kind.found(column, 0.6 + 0.05 * KINDS.indexOf(kind))));
    Piece<String> small = column.call(0.15, Text::lower, "lower");
    Set<String> separators = new LinkedHashSet<>();
    for (Example example : examples) {
      String text = column.of(example.row());
      if (text == null || text.isEmpty()) {
        continue;
      }
      separators.addAll(Tokens.separators(text));
      boolean isText = example.row().value(index) instanceof String;
      category(
          column.then(
              0.5,
              it -> (isText ? it : "to_string(" + it + ")") + " == " + quoted(text),
              text::equals));
      category(
          small.then(0.5, it -> it + " == " + quoted(Text.lower(text)), Text.lower(text)::equals));
      List<String> tokens = Tokens.of(text);
      for (String start :
          List.of(
              tokens.get(0), Characters.substring(text, 1, 1), Characters.substring(text, 1, 2))) {
        recurring(
            column.call(
                Tokens.isMark(start) ? 0.35 : start.equals(tokens.get(0)) ? 0.8 : 1.3,
                it -> it.startsWith(start),
                "starts_with",
                start));
      }
      String end = tokens.get(tokens.size() - 1);
      recurring(
          column.call(Tokens.isNumber(end) ? 1.5 : 0.7, it -> it.endsWith(end), "ends_with", end));
      for (String word : tokens.stream().filter(Tokens::isWord).limit(12).toList()) {
        recurring(column.call(1, it -> it.contains(word), "contains", word));
        recurring(small.call(1, it -> it.contains(Text.lower(word)), "contains", Text.lower(word)));
      }
      if (tokens.size() <= 20) {
        add(new Search(Tokens.pattern(text, false)).found(column, 1.3));
        add(new Search(Tokens.pattern(text, true)).found(column, 1.5));
      }
    }
    for (String separator : separators) {
      add(column.call(0.4, it -> it.contains(separator), "contains", separator));
      onCount(
          column.then(
              1,
              it -> "size(" + Piece.written("split", it, separator) + ")",
              it -> TextCuts.split(it, separator).size()));
    }
    onCount(column.call(1.2, Characters::count, "length"));
    onCount(TextCuts.digits(column).call(0.2, String::length, "length"));
  }

  private void onCount(Piece<Integer> count) {
    for (Integer seen : valuesOf(count)) {
      add(count.then(0.1, it -> it + " == " + seen, seen::equals));
      add(count.then(0, it -> it + " > " + seen, it -> it > seen));
    }
  }

  /** Puts a bound at the roundest number between each two examples' numbers. */
  private void onNumber(Piece<BigDecimal> number, double cost) {
    BigDecimal below = null;
    for (BigDecimal above : valuesOf(number)) {
      if (below != null) {
        BigDecimal bound = roundest(below, above);
        Basis basis = bound.signum() == 0 ? Basis.FORM : Basis.BOUND;
        double own = bound.signum() == 0 ? cost - 0.3 : cost + 0.15 * bound.precision();
        add(
            basis,
            number.then(
                own, it -> it + " >= " + bound.toPlainString(), it -> it.compareTo(bound) >= 0));
        add(
            basis,
            number.then(
                own + 0.01,
                it -> it + " < " + bound.toPlainString(),
                it -> it.compareTo(bound) < 0));
        if (below.stripTrailingZeros().precision() == 1) {
          BigDecimal reached = below;
          add(
              Basis.BOUND,
              number.then(
                  cost + 0.1,
                  it -> it + " > " + reached.toPlainString(),
                  it -> it.compareTo(reached) > 0));
        }
      }
      if (above.signum() == 0 || above.compareTo(BigDecimal.ONE) == 0) {
        found.add(
            new Condition(
                number.then(
                    cost - 0.2,
                    it -> it + " == " + above.toPlainString(),
                    it -> it.compareTo(above) == 0),
                Basis.CATEGORY));
      }
      below = above;
    }
  }

  private static BigDecimal roundest(BigDecimal below, BigDecimal above) {
    if (below.signum() < 0 && above.signum() >= 0) {
      return BigDecimal.ZERO;
    }
    int digits = below.abs().max(above.abs()).precision() - below.abs().max(above.abs()).scale();
    for (BigDecimal step = BigDecimal.ONE.scaleByPowerOfTen(digits);
        ;
        step = step.movePointLeft(1)) {
      for (BigDecimal multiple : List.of(step, step.divide(BigDecimal.valueOf(2)))) {
        BigDecimal bound = above.divide(multiple, 0, RoundingMode.FLOOR).multiply(multiple);
        if (bound.compareTo(below) > 0) {
          return bound.stripTrailingZeros();
        }
      }
    }
  }

  private <T extends Comparable<T>> NavigableSet<T> valuesOf(Piece<T> piece) {
    NavigableSet<T> values = new TreeSet<>();
    examples.forEach(
        example -> Optional.ofNullable(piece.of(example.row())).ifPresent(values::add));
    return values;
  }

  private void add(Piece<Boolean> test) {
    add(Basis.FORM, test);
  }

  private void add(Basis basis, Piece<Boolean> test) {
    found.add(new Condition(test, basis));
  }

  /** A test that only one row meets would merely remember that row. */
  private void recurring(Piece<Boolean> test) {
    if (recurs(test)) {
      add(test);
    }
  }

  private void category(Piece<Boolean> test) {
    if (recurs(test)) {
      found.add(new Condition(test, Basis.CATEGORY));
    }
  }

  private boolean recurs(Piece<Boolean> test) {
    return sample.stream().filter(row -> Objects.equals(test.of(row), true)).limit(2).count() == 2;
  }
}
