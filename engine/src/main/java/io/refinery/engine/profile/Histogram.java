package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Bins of equal width between round bounds. */
final class Histogram {
  private static final int MOST_BINS = 24;
  private static final int[] ROUND = {1, 2, 5, 10};
  private static final int[] ROUND_SECONDS = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200,
    Kind.DAY
  };

  private Histogram() {}

  static List<ColumnProfile.HistogramBin> of(
      Ranks ranks, Kind kind, Type type, double min, double max) {
    BigDecimal width = width(kind, type, min, max);
    BigDecimal from = BigDecimal.valueOf(min).divide(width, 0, RoundingMode.FLOOR).multiply(width);
    List<ColumnProfile.HistogramBin> bins = new ArrayList<>();
    for (long passed = 0; bins.isEmpty() || from.doubleValue() <= max; ) {
      BigDecimal to = from.add(width);
      long below = ranks.below(to.doubleValue());
      bins.add(
          new ColumnProfile.HistogramBin(
              bound(from, kind, type), bound(to, kind, type), below - passed));
      passed = below;
      from = to;
    }
    return bins;
  }

  private static Object bound(BigDecimal position, Kind kind, Type type) {
    return kind == Kind.NUMBER
        ? ValueKey.plainest(position)
        : kind.shown(position.doubleValue(), type);
  }

  private static BigDecimal width(Kind kind, Type type, double min, double max) {
    double finest = type == Type.DATE ? Kind.DAY : type == Type.INTEGER || min == max ? 1 : 0;
    // Narrower bins than this would have bounds that a double cannot tell apart.
    double grain = 4 * Math.ulp(Math.max(Math.abs(min), Math.abs(max)));
    double least = Math.max(Math.max(finest, grain), (max - min) / (MOST_BINS - 1));
    if (kind == Kind.NUMBER) {
      return round(least);
    }
    for (int seconds : ROUND_SECONDS) {
      if (seconds >= least) {
        return BigDecimal.valueOf(seconds);
      }
    }
    return round(least / Kind.DAY).multiply(BigDecimal.valueOf(Kind.DAY));
  }

  private static BigDecimal round(double least) {
    int power = (int) Math.floor(Math.log10(least));
    return IntStream.of(ROUND)
        .mapToObj(digit -> BigDecimal.valueOf(digit, -power))
        .filter(width -> width.doubleValue() >= least)
        .findFirst()
        .orElse(BigDecimal.valueOf(2, -power - 1));
  }
}
