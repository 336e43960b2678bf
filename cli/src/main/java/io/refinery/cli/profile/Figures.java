package io.refinery.cli.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A profile's figures as people read them. */
final class Figures {
  private static final MathContext SHOWN = new MathContext(6);
  private static final int LONGEST_NUMBER = 20;

  private Figures() {}

  /** One of a column's figures, after a tilde if it is an estimate. */
  static String of(ColumnProfile column, String figure, @Nullable Object value) {
    return value == null ? "-" : (column.approximate().contains(figure) ? "~" : "") + of(value);
  }

  static String of(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      return String.format(Locale.ROOT, "%,d", ((Number) value).longValue());
    } else if (!(value instanceof Number)) {
      return value.toString();
    }
    BigDecimal number = new BigDecimal(value.toString());
    boolean whole = number.precision() - number.scale() >= SHOWN.getPrecision();
    BigDecimal rounded =
        (whole ? number.setScale(0, RoundingMode.HALF_UP) : number.round(SHOWN))
            .stripTrailingZeros();
    String plain = String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    return plain.length() > LONGEST_NUMBER
        ? number.round(SHOWN).stripTrailingZeros().toString()
        : plain;
  }

  /** Never 0% or 100% unless it is just that. */
  static String percent(double share) {
    if (share == 0 || share == 1) {
      return share == 0 ? "0%" : "100%";
    }
    return share < 0.001
        ? "<0.1%"
        : share > 0.999 ? ">99.9%" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** Rounded up, so that it promises no more than is so. */
  private static String bound(double error) {
    return percent(Math.ceil(error * 1_000) / 1_000);
  }

  static String count(long count, String noun) {
    return of(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Text stands in quotes where its ends would not show otherwise. */
  static String value(Object value, int longest) {
    String text = of(value);
    if (text.codePointCount(0, text.length()) > longest) {
      text = text.substring(0, text.offsetByCodePoints(0, longest - 1)) + "…";
    }
    return text.isEmpty() || !Text.strip(text).equals(text) ? '"' + text + '"' : text;
  }

  /** What a reader must know to trust the figures. */
  static List<String> caveats(ProfileReport report) {
    List<String> caveats = new ArrayList<>();
    Map<String, Double> worst = new LinkedHashMap<>();
    for (ColumnProfile column : report.columns()) {
      column
          .errorBounds()
          .forEach((figure, bound) -> worst.merge(figure, bound.error(), Math::max));
      if (column.nonFinite() > 0) {
        caveats.add(
            column.name()
                + " has "
                + of(column.nonFinite())
                + " NaN or infinite, left out of its figures");
      }
      if (column.type().equals("any") && column.values() > 0) {
        caveats.add(
            column.name()
                + " mixes types: "
                + column.types().entrySet().stream()
                    .map(each -> of(each.getValue()) + " " + each.getKey())
                    .collect(Collectors.joining(", ")));
      }
    }
    if (!worst.isEmpty()) {
      caveats.add(
          "~ marks an estimate"
              + (worst.containsKey("distinct")
                  ? "; distinct counts are within " + bound(worst.get("distinct"))
                  : "")
              + (worst.containsKey("median")
                  ? ", quartiles within " + bound(worst.get("median")) + " of rank"
                  : "")
              + ". The JSON has every bound");
    }
    if (report.omittedValues() > 0) {
      caveats.add(
          count(report.omittedValues(), "value")
              + " got no column: a profile has at most "
              + of(Limits.PROFILE_COLUMNS)
              + ", each with a name of its own");
    }
    return caveats;
  }

  static @Nullable String outliers(ColumnProfile column) {
    ColumnProfile.Outliers outliers = column.outliers();
    if (outliers == null) {
      return null;
    }
    List<String> sides = new ArrayList<>();
    if (outliers.below() > 0) {
      sides.add(of(column, "outliers", outliers.below()) + " below " + of(outliers.lowerFence()));
    }
    if (outliers.above() > 0) {
      sides.add(of(column, "outliers", outliers.above()) + " above " + of(outliers.upperFence()));
    }
    return sides.isEmpty() ? "none" : String.join(", ", sides);
  }
}
