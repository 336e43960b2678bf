package io.refinery.engine.learn;

import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Proposes the numbers, scaled, rounded and formatted, that one example's result shows. */
final class NumberPieces {
  private static final int MOST_COMBINED = 6;
  private static final BigDecimal SIXTY = BigDecimal.valueOf(60);

  /** The commonest first, which makes them the cheapest. */
  private static final List<BigDecimal> MULTIPLES =
      numbers(
          "10 1 100 5 1000 50 25 20 0.5 500 0.1 0.25 0.05 10000 15 0.01 2 250 200 5000 30 2500 25000 50000 100000 1000000 3 4 2.5 0.2 6 12 60 8 7");

  private static final List<BigDecimal> FACTORS = numbers("100 1000 10 60 1000000");
  private static final List<BigDecimal> DIVISORS =
      numbers("100 1000 1000000 60 1024 10 1000000000 3600 1048576 12 24 7");
  private static final List<BigDecimal> GAPS = numbers("1 0 0.01 0.1");

  private final InputRow lead;
  private final List<NumberLayout.Shown> shown;
  private final List<Part.Derived> found = new ArrayList<>();

  private NumberPieces(Example lead) {
    this.lead = lead.row();
    shown = NumberLayout.in(lead.output());
  }

  static List<Part.Derived> of(
      List<Piece<String>> columns,
      List<DateReadings.Reading> dates,
      Example lead,
      List<Example> examples,
      List<InputRow> rows) {
    NumberPieces pieces = new NumberPieces(lead);
    if (pieces.shown.isEmpty()) {
      return List.of();
    }
    List<Piece<BigDecimal>> firsts = new ArrayList<>();
    for (Piece<String> column : columns) {
      List<Piece<BigDecimal>> readings = NumberReadings.of(column, lead.row(), rows);
      readings.forEach(pieces::fromReading);
      readings.stream().limit(columns.size() == 1 ? 3 : 1).forEach(firsts::add);
      pieces.offer(
          column.call(2.5, text -> BigDecimal.valueOf(Characters.count(text)), "length"), true);
      pieces.offer(
          column.then(
              2.5,
              text -> "size(split(" + text + ", ' '))",
              text -> BigDecimal.valueOf(TextCuts.split(text, " ").size())),
          true);
    }
    DatePieces.spans(dates).forEach(span -> pieces.offer(span, true));
    for (Piece<BigDecimal> part : DatePieces.parts(dates)) {
      if (part.of(lead.row()) != null) {
        pieces.toMultiples(part);
        pieces.offer(
            whole(
                part.then(1, it -> it + " / 6", it -> divide(it, BigDecimal.valueOf(6))),
                RoundingMode.CEILING,
                0),
            true);
      }
    }
    firsts.stream().limit(MOST_COMBINED).forEach(number -> pieces.onALine(number, examples));
    pieces.combine(firsts.subList(0, Math.min(firsts.size(), MOST_COMBINED)));
    return pieces.found;
  }

  private void fromReading(Piece<BigDecimal> number) {
    offer(number, false);
    offer(number.call(0.8, BigDecimal::abs, "abs"), false);
    offer(number.then(1.5, it -> "-" + it, BigDecimal::negate), false);
    toMultiples(number);
    for (BigDecimal factor : FACTORS) {
      offer(times(number, factor, 0.8 + 0.1 * FACTORS.indexOf(factor)), false);
    }
    for (BigDecimal divisor : DIVISORS) {
      double cost = 0.8 + 0.08 * DIVISORS.indexOf(divisor);
      Piece<BigDecimal> share =
          number.then(cost, it -> it + " / " + divisor, it -> divide(it, divisor));
      offer(share, false);
      offer(whole(share, RoundingMode.FLOOR, 0.3), share, true);
      offer(whole(share, RoundingMode.CEILING, 0.7), share, true);
      offer(
          number.then(cost + 0.3, it -> it + " % " + divisor, it -> it.remainder(divisor)),
          share,
          false);
    }
    BigDecimal hour = BigDecimal.valueOf(3600);
    offer(
        whole(
            number.then(2, it -> it + " % 3600 / 60", it -> divide(it.remainder(hour), SIXTY)),
            RoundingMode.FLOOR,
            0),
        true);
    BigDecimal own = Objects.requireNonNull(number.of(lead));
    for (NumberLayout.Shown result : shown) {
      BigDecimal offset = result.value().subtract(own).stripTrailingZeros();
      if (offset.signum() != 0 && offset.precision() <= 5) {
        offer(plus(number, offset, 2.6 + 0.5 * offset.precision()), false);
      }
      BigDecimal factor = own.signum() == 0 ? own : divide(result.value(), own);
      for (int digits = 1; digits <= 5 && factor.signum() != 0; digits++) {
        offer(
            times(
                number,
                factor.round(new MathContext(digits)).stripTrailingZeros(),
                2.6 + 0.5 * digits),
            false);
      }
    }
  }

  /** Rounds to a multiple, and finds the ends of the range that it starts or ends. */
  private void toMultiples(Piece<BigDecimal> number) {
    double own = Objects.requireNonNull(number.of(lead)).doubleValue();
    for (BigDecimal multiple : MULTIPLES) {
      if (!shows(own, multiple.doubleValue() * 1.01)) {
        continue;
      }
      boolean isOne = multiple.compareTo(BigDecimal.ONE) == 0;
      double cost = 0.7 + 0.03 * MULTIPLES.indexOf(multiple);
      Piece<BigDecimal> share =
          number.then(cost, it -> isOne ? it : it + " / " + multiple, it -> divide(it, multiple));
      for (RoundingMode mode :
          List.of(RoundingMode.HALF_UP, RoundingMode.FLOOR, RoundingMode.CEILING)) {
        Piece<BigDecimal> count = whole(share, mode, mode == RoundingMode.HALF_UP ? 0 : 0.2);
        Piece<BigDecimal> edge = isOne ? count : times(count, multiple, 0);
        offer(edge, edge, multiple.scale() == 0);
        for (BigDecimal gap : mode == RoundingMode.HALF_UP ? List.<BigDecimal>of() : GAPS) {
          BigDecimal width = multiple.subtract(gap);
          if (width.signum() > 0) {
            offer(
                plus(
                    edge,
                    mode == RoundingMode.FLOOR ? width : width.negate(),
                    0.4 + 0.2 * width.scale()),
                edge,
                width.scale() == 0);
          }
        }
      }
    }
  }

  /** A factor and an offset, as between units. Any two points lie on a line, so it takes three. */
  private void onALine(Piece<BigDecimal> number, List<Example> examples) {
    if (examples.size() < 3) {
      return;
    }
    BigDecimal x0 = number.of(examples.get(0).row());
    BigDecimal x1 = number.of(examples.get(1).row());
    BigDecimal y0 = NumberLayout.longestIn(examples.get(0).output());
    BigDecimal y1 = NumberLayout.longestIn(examples.get(1).output());
    if (x0 == null || x1 == null || y0 == null || y1 == null || x0.compareTo(x1) == 0) {
      return;
    }
    for (int digits = 1; digits <= 4; digits++) {
      BigDecimal factor =
          y1.subtract(y0).divide(x1.subtract(x0), new MathContext(digits)).stripTrailingZeros();
      BigDecimal offset =
          y0.subtract(x0.multiply(factor))
              .setScale(y0.scale(), RoundingMode.HALF_UP)
              .stripTrailingZeros();
      if (factor.signum() != 0 && offset.signum() != 0) {
        offer(
            plus(times(number, factor, 3 + 0.5 * digits), offset, 0.5 * offset.precision()), false);
      }
    }
  }

  private void combine(List<Piece<BigDecimal>> numbers) {
    for (int i = 0; i < numbers.size(); i++) {
      for (int j = 0; j < numbers.size(); j++) {
        Piece<BigDecimal> left = numbers.get(i);
        Piece<BigDecimal> right = numbers.get(j);
        if (i < j) {
          offer(left.with(right, 1, (a, b) -> a + " + " + b, BigDecimal::add), false);
          offer(left.with(right, 1, (a, b) -> a + " * " + b, BigDecimal::multiply), false);
          // Hours and minutes, or minutes and seconds.
          offer(
              left.with(
                  right, 1.4, (a, b) -> a + " * 60 + " + b, (a, b) -> a.multiply(SIXTY).add(b)),
              false);
          offer(
              left.with(
                  right, 1.4, (a, b) -> a + " + " + b + " / 60", (a, b) -> a.add(divide(b, SIXTY))),
              false);
          offer(
              left.with(right, 1.6, (a, b) -> "greatest(" + a + ", " + b + ")", BigDecimal::max),
              false);
          offer(
              left.with(right, 1.6, (a, b) -> "least(" + a + ", " + b + ")", BigDecimal::min),
              false);
        }
        if (i != j) {
          offer(left.with(right, 1.1, (a, b) -> a + " - " + b, BigDecimal::subtract), false);
          Piece<BigDecimal> ratio =
              left.with(
                  right,
                  1.2,
                  (a, b) -> a + " / " + b,
                  (a, b) -> b.signum() == 0 ? null : divide(a, b));
          offer(ratio, false);
          offer(times(ratio, BigDecimal.valueOf(100), 0.3), false);
        }
      }
    }
  }

  private void offer(Piece<BigDecimal> number, boolean isWhole) {
    offer(number, number, isWhole);
  }

  private void offer(Piece<BigDecimal> number, Piece<?> family, boolean isWhole) {
    BigDecimal value = number.of(lead);
    if (value == null || !shows(value.doubleValue(), 0.51)) {
      return;
    }
    for (NumberLayout.Shown result : shown) {
      if (value.setScale(result.value().scale(), RoundingMode.HALF_UP).compareTo(result.value())
          != 0) {
        continue;
      }
      for (NumberLayout layout : result.layouts()) {
        boolean rounds = layout.isBare() && layout.mostPlaces() == 0;
        if (!layout.write(value).equals(result.text())
            || (isWhole && layout.leastPlaces() < layout.mostPlaces())) {
          continue;
        }
        Piece<String> text =
            number.then(
                layout.cost(),
                it -> !rounds ? layout.expression(it) : isWhole ? it : "round(" + it + ")",
                layout::write);
        found.add(
            new Part.Derived(
                text, rounds ? Part.Kind.NUMBER : Part.Kind.TEXT, number, family, null));
        if (rounds) {
          Piece<String> place =
              text.call(
                  0.6,
                  digits -> digits.length() > 15 ? null : Numbers.ordinal(Long.parseLong(digits)),
                  "ordinal");
          found.add(new Part.Derived(place, Part.Kind.TEXT, number, family, null));
        }
      }
    }
  }

  private boolean shows(double value, double within) {
    for (NumberLayout.Shown result : shown) {
      if (Math.abs(result.value().doubleValue() - value) <= within) {
        return true;
      }
    }
    return false;
  }

  private static Piece<BigDecimal> whole(Piece<BigDecimal> number, RoundingMode mode, double cost) {
    String function =
        mode == RoundingMode.FLOOR ? "floor" : mode == RoundingMode.CEILING ? "ceil" : "round";
    return number.call(cost, it -> it.setScale(0, mode), function);
  }

  private static Piece<BigDecimal> times(Piece<BigDecimal> number, BigDecimal factor, double cost) {
    return number.then(cost, it -> it + " * " + factor.toPlainString(), factor::multiply);
  }

  private static Piece<BigDecimal> plus(Piece<BigDecimal> number, BigDecimal offset, double cost) {
    return number.then(
        cost,
        it -> it + (offset.signum() < 0 ? " - " : " + ") + offset.abs().toPlainString(),
        offset::add);
  }

  private static BigDecimal divide(BigDecimal number, BigDecimal by) {
    return number.divide(by, MathContext.DECIMAL128);
  }

  private static List<BigDecimal> numbers(String spaced) {
    return TextCuts.split(spaced, " ").stream().map(BigDecimal::new).toList();
  }
}
