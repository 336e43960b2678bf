package io.refinery.engine.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Co-moments of each pair among the first columns that hold numbers. */
final class Correlations {
  private static final int MOST = Limits.PROFILE_CORRELATED_COLUMNS;

  /** Over the rows where both columns have a number. X is the column that came first. */
  private static final class Pair {
    long count;
    double meanX;
    double meanY;
    double squaresX;
    double squaresY;
    double products;

    void add(long more, double x, double y, double xx, double yy, double xy) {
      double gapX = x - meanX;
      double gapY = y - meanY;
      double part = (double) more / (count + more);
      double weight = count * part;
      squaresX += xx + gapX * gapX * weight;
      squaresY += yy + gapY * gapY * weight;
      products += xy + gapX * gapY * weight;
      meanX += gapX * part;
      meanY += gapY * part;
      count += more;
    }
  }

  private final Map<String, Integer> places = new LinkedHashMap<>();
  private final @Nullable Pair[] pairs = new Pair[MOST * MOST];
  private final int[] inRow = new int[MOST];
  private final double[] numbers = new double[MOST];
  private int filled;

  /** Takes one of the current row's numbers, which is finite, by its column's {@link #place}. */
  void add(int place, double number) {
    inRow[filled++] = place;
    numbers[place] = number;
  }

  void endRow() {
    for (int i = 1; i < filled; i++) {
      for (int j = 0; j < i; j++) {
        int x = Math.min(inRow[i], inRow[j]);
        int y = Math.max(inRow[i], inRow[j]);
        pair(x, y).add(1, numbers[x], numbers[y], 0, 0, 0);
      }
    }
    filled = 0;
  }

  /** It is -1 for a column that came too late. */
  int place(String column) {
    if (places.size() < MOST) {
      places.putIfAbsent(column, places.size());
    }
    return places.getOrDefault(column, -1);
  }

  private Pair pair(int x, int y) {
    Pair pair = pairs[x * MOST + y];
    if (pair == null) {
      pair = new Pair();
      pairs[x * MOST + y] = pair;
    }
    return pair;
  }

  List<ProfileReport.Correlation> report() {
    List<String> names = List.copyOf(places.keySet());
    List<ProfileReport.Correlation> found = new ArrayList<>();
    for (int at = 0; at < pairs.length; at++) {
      Pair pair = pairs[at];
      if (pair != null && pair.count > 2) {
        double coefficient = pair.products / Math.sqrt(pair.squaresX) / Math.sqrt(pair.squaresY);
        if (Double.isFinite(coefficient) && Double.isFinite(pair.squaresX + pair.squaresY)) {
          found.add(
              new ProfileReport.Correlation(
                  names.get(at / MOST),
                  names.get(at % MOST),
                  Math.max(-1, Math.min(1, coefficient)),
                  pair.count));
        }
      }
    }
    found.sort(Comparator.comparingDouble(each -> -Math.abs(each.coefficient())));
    return found;
  }

  void write(ByteSink out) {
    out.putNumber(places.size());
    places.keySet().forEach(name -> ValueCodec.write(name, out));
    for (int at = 0; at < pairs.length; at++) {
      Pair pair = pairs[at];
      if (pair != null) {
        out.putNumber(pair.count).put(at / MOST).put(at % MOST);
        for (double part :
            new double[] {pair.meanX, pair.meanY, pair.squaresX, pair.squaresY, pair.products}) {
          out.putNumber(Double.doubleToLongBits(part));
        }
      }
    }
    out.putNumber(0);
  }

  /** Adds what {@link #write} wrote. */
  void merge(ByteSource in) {
    int[] own = new int[in.count()];
    Arrays.setAll(own, i -> place(ValueCodec.readText(in)));
    double[] parts = new double[5];
    for (long count = in.number(); count > 0; count = in.number()) {
      int x = own[in.next()];
      int y = own[in.next()];
      Arrays.setAll(parts, i -> Double.longBitsToDouble(in.number()));
      if (x >= 0 && x < y) {
        pair(x, y).add(count, parts[0], parts[1], parts[2], parts[3], parts[4]);
      } else if (y >= 0 && y < x) {
        pair(y, x).add(count, parts[1], parts[0], parts[3], parts[2], parts[4]);
      }
    }
  }
}
