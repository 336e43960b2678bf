package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Failure;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

@Means(
    name = "geopoint",
    help = "A place, as POINT(longitude latitude) or as latitude, longitude.",
    valid = {"POINT(13.405 52.52)", "52.52, 13.405"},
    invalid = {"POINT(13.405 152.52)", "52,52"})
public final class Geopoint implements Rule {
  private static final Pattern POINT =
      Pattern.compile("(?i)POINT ?\\((?<east>\\S++) (?<north>[^\\s)]++)\\)");
  // Without the points, 52,52 would be a place as well as a number.
  private static final Pattern PAIR =
      Pattern.compile("(?<north>-?\\d++\\.\\d++), ?(?<east>-?\\d++\\.\\d++)");

  /** The place as well-known text, or a failure that says which half is off. */
  public static Object of(Cell north, Cell east) {
    if (!DecimalNumber.isWithin(north, Latitude.LIMIT)) {
      return Failure.of(north.value(), "is not a latitude");
    } else if (!DecimalNumber.isWithin(east, Longitude.LIMIT)) {
      return Failure.of(east.value(), "is not a longitude");
    }
    return "POINT(" + degrees(east) + " " + degrees(north) + ")";
  }

  private static String degrees(Cell cell) {
    return Objects.requireNonNull(DecimalNumber.of(cell)).toPlainString();
  }

  @Override
  public boolean accepts(Cell cell) {
    Matcher place = POINT.matcher(cell.text());
    return (place.matches() || place.usePattern(PAIR).matches())
        && of(Cell.of(place.group("north")), Cell.of(place.group("east"))) instanceof String;
  }
}
