package io.refinery.engine.learn;

import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Dates.Unit;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimePattern;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Proposes the fields of dates and times, moved or rounded, that one example's result shows. */
final class DatePieces {
  private static final ZoneId UTC = ZoneOffset.UTC;

  /** The format's last letter is {@code a} where a bare {@code h} would be refused. */
  private record Field(String letters, double cost, TimePattern format) {
    Field(String letters, double cost) {
      this(letters, cost, TimePattern.of(letters.startsWith("h") ? letters + "|a" : letters));
    }
  }

  private static final class Known {
    static final List<Field> OF_DATES =
        Stream.concat(
                Stream.of("yyyy", "MM", "M", "MMM", "MMMM", "dd", "d", "EEE", "EEEE")
                    .map(letters -> new Field(letters, 0.1)),
                Stream.of(
                    new Field("yy", 0.2),
                    new Field("Q", 0.6),
                    new Field("w", 0.9),
                    new Field("ww", 0.9),
                    new Field("D", 1),
                    new Field("DDD", 1),
                    new Field("e", 1.2),
                    new Field("epoch_seconds", 0.5),
                    new Field("epoch_millis", 0.5)))
            .toList();
    static final List<Field> OF_TIMES =
        Stream.concat(
                Stream.of("HH", "H", "h", "hh", "mm", "ss", "a")
                    .map(letters -> new Field(letters, 0.1)),
                Stream.of(new Field("m", 0.5), new Field("s", 0.5), new Field("SSS", 0.4)))
            .toList();
  }

  private final InputRow lead;
  private final String output;
  private final Set<Long> shown = new HashSet<>();
  private final boolean padsDays;
  private final List<Part.Derived> found = new ArrayList<>();

  private DatePieces(Example lead, List<Example> examples) {
    this.lead = lead.row();
    output = lead.output();
    for (String token : Tokens.of(output)) {
      if (Tokens.isNumber(token) && token.length() <= 8) {
        for (int at = token.length() % 2 == 0 ? 2 : 1; at <= token.length(); at += 2) {
          shown.add(Long.parseLong(token.substring(Math.max(0, at - 2), at)));
        }
      }
    }
    // Where no example shows it, a day is bare beside a month's name and a space, as in prose.
    padsDays =
        !output.matches(".*(\\pL{3} \\d{1,2}\\b|\\d \\pL{3}).*")
            && examples.stream()
                .noneMatch(each -> each.output().matches("(.*[^\\d:Q])?\\d[-/.].*|.*[-/.]\\d"));
  }

  static List<Part.Derived> of(
      List<DateReadings.Reading> readings, Example lead, List<Example> examples) {
    DatePieces pieces = new DatePieces(lead, examples);
    for (DateReadings.Reading reading : readings) {
      Temporal own = reading.time().of(lead.row());
      if (own != null) {
        pieces.offer(reading.time(), reading.time(), reading.hasYear());
        if (!(own instanceof LocalTime) && reading.hasYear()) {
          pieces.movedByDays(reading.time());
        }
        if (!(own instanceof LocalDate)) {
          pieces.movedByClock(reading.time());
        }
      }
    }
    return pieces.found;
  }

  /** The year, month, weekday and so on of the likeliest dates. */
  static List<Piece<BigDecimal>> parts(List<DateReadings.Reading> readings) {
    List<Piece<BigDecimal>> parts = new ArrayList<>();
    for (DateReadings.Reading reading :
        readings.stream().filter(DateReadings.Reading::hasYear).limit(2).toList()) {
      for (Dates.Part part :
          List.of(
              Dates.Part.YEAR,
              Dates.Part.MONTH,
              Dates.Part.WEEKDAY,
              Dates.Part.HOUR,
              Dates.Part.DAY,
              Dates.Part.SECOND)) {
        parts.add(
            reading
                .time()
                .call(
                    0.3,
                    it ->
                        Dates.part(it, part, UTC) instanceof Long number
                            ? BigDecimal.valueOf(number)
                            : null,
                    Text.lower(part.name())));
      }
    }
    return parts;
  }

  /** The days, years and the like between any two dates. */
  static List<Piece<BigDecimal>> spans(List<DateReadings.Reading> readings) {
    List<Piece<BigDecimal>> spans = new ArrayList<>();
    List<Piece<Temporal>> times =
        readings.stream()
            .filter(DateReadings.Reading::hasYear)
            .limit(6)
            .map(DateReadings.Reading::time)
            .toList();
    for (Piece<Temporal> from : times) {
      for (Piece<Temporal> to : times) {
        for (Unit unit :
            from == to
                ? List.<Unit>of()
                : List.of(Unit.DAY, Unit.YEAR, Unit.MONTH, Unit.HOUR, Unit.MINUTE)) {
          spans.add(
              from.with(
                  to,
                  0.5,
                  (a, b) -> Piece.written("date_diff", a + ", " + b, name(unit)),
                  (a, b) ->
                      Dates.between(a, b, unit, UTC) instanceof Long count
                          ? BigDecimal.valueOf(count)
                          : null));
        }
      }
    }
    return spans;
  }

  private void movedByDays(Piece<Temporal> time) {
    Piece<Temporal> monday = start(time, Unit.WEEK, 1);
    Piece<Temporal> sunday =
        added(start(added(time, 1, Unit.DAY, 0), Unit.WEEK, 1.2), -1, Unit.DAY, 0);
    for (Piece<Temporal> first : List.of(monday, sunday)) {
      offerIfShown(first, first, Dates.Part.DAY);
      offerIfShown(added(first, 6, Unit.DAY, 0.3), first, Dates.Part.DAY);
    }
    offerIfShown(added(monday, 4, Unit.DAY, 0.5), monday, Dates.Part.DAY);
    for (Unit unit : List.of(Unit.MONTH, Unit.QUARTER)) {
      Piece<Temporal> first = start(time, unit, 1.2);
      offerIfShown(first, first, Dates.Part.DAY);
      offerIfShown(added(added(first, 1, unit, 0.3), -1, Unit.DAY, 0), first, Dates.Part.DAY);
    }
    for (int days = -31; days <= 90; days++) {
      if (days != 0 && (days <= 31 || days % 15 == 0)) {
        Piece<Temporal> moved = added(time, days, Unit.DAY, Math.abs(days) == 1 ? 2.6 : 3.2);
        offerIfShown(moved, moved, Dates.Part.DAY);
      }
    }
    for (int months : new int[] {-1, 1, 3, 6, 9, 12, -12}) {
      Piece<Temporal> moved = added(time, months, Unit.MONTH, 3);
      offer(moved, moved, true);
    }
  }

  private void movedByClock(Piece<Temporal> time) {
    for (int minutes : new int[] {15, 30, 60, 10, 5, 20}) {
      Piece<Temporal> first = blockStart(time, minutes, Unit.MINUTE, Dates.Part.MINUTE);
      ends(first, minutes, Unit.MINUTE, Dates.Part.MINUTE);
      for (RoundingMode mode : List.of(RoundingMode.HALF_UP, RoundingMode.CEILING)) {
        Piece<Temporal> rounded = rounded(time, minutes, mode);
        offerIfShown(rounded, rounded, Dates.Part.MINUTE);
      }
    }
    Piece<Temporal> hour = start(time, Unit.HOUR, 0.2);
    for (int hours : new int[] {1, 2, 3, 4, 6, 12}) {
      ends(
          hours == 1
              ? start(time, Unit.HOUR, 1)
              : blockStart(hour, hours, Unit.HOUR, Dates.Part.HOUR),
          hours,
          Unit.HOUR,
          Dates.Part.HOUR);
    }
    for (int minutes = -720; minutes <= 720; minutes += 30) {
      if (minutes != 0) {
        Piece<Temporal> moved =
            minutes % 60 == 0
                ? added(time, minutes / 60, Unit.HOUR, 3)
                : added(time, minutes, Unit.MINUTE, 3.5);
        offerIfShown(moved, moved, Dates.Part.HOUR);
      }
    }
  }

  /** The start of a stretch of time, its end, and its last minute or hour. */
  private void ends(Piece<Temporal> first, int length, Unit unit, Dates.Part part) {
    offerIfShown(first, first, part);
    offerIfShown(added(first, length, unit, 0.3), first, part);
    if (length > 1) {
      offerIfShown(added(first, length - 1, unit, 0.3), first, part);
    }
  }

  private void offerIfShown(Piece<Temporal> time, Piece<?> family, Dates.Part part) {
    Temporal own = time.of(lead);
    if (own != null
        && Dates.part(own, part, UTC) instanceof Long number
        && (shown.contains(number)
            || (part == Dates.Part.HOUR && shown.contains((number + 11) % 12 + 1))
            || (part == Dates.Part.MINUTE && number == 0))) {
      offer(time, family, true);
    }
  }

  private void offer(Piece<Temporal> time, Piece<?> family, boolean hasYear) {
    Temporal own = time.of(lead);
    if (own != null && !(own instanceof LocalTime)) {
      Known.OF_DATES.stream()
          .filter(field -> hasYear || field.letters.matches("[MdQ]+"))
          .forEach(field -> offer(time, family, field));
    }
    if (own != null && !(own instanceof LocalDate)) {
      Known.OF_TIMES.forEach(field -> offer(time, family, field));
    }
  }

  private void offer(Piece<Temporal> time, Piece<?> family, Field field) {
    String letters = field.letters;
    boolean unlikely =
        switch (letters) {
          case "dd", "MM" -> !padsDays;
          case "d", "M" -> padsDays;
          case "H", "hh", "w" -> true;
          default -> false;
        };
    Piece<String> text =
        time.then(
            field.cost + (unlikely ? 0.05 : 0),
            it -> expression(it, letters),
            it -> write(it, field));
    String own = text.of(lead);
    if (own == null) {
      return;
    }
    Part.Derived part =
        new Part.Derived(
            text, Part.Kind.TEXT, time, family, letters.startsWith("epoch") ? null : letters);
    if (output.contains(own)) {
      found.add(part);
    }
    if (letters.equals("d")) {
      keep(
          part.changed(
              time.then(
                  field.cost + 0.2,
                  it -> "ordinal(day(" + it + "))",
                  it ->
                      Dates.part(it, Dates.Part.DAY, UTC) instanceof Long day
                          ? Numbers.ordinal(day)
                          : null)));
    } else if (Tokens.isWord(own)) {
      keep(part.changed(text.call(0.3, Text::upper, "upper")));
      keep(part.changed(text.call(0.3, Text::lower, "lower")));
      keep(part.changed(text.call(1.2, it -> it.substring(0, 1), "left", 1)));
    }
  }

  private void keep(Part.Derived part) {
    String own = part.of(lead);
    if (own != null && output.contains(own)) {
      found.add(part);
    }
  }

  /**
   * Writes a time in a format, also in one that {@code format_date} refuses for a lone {@code h}.
   */
  static String expression(String time, String format) {
    return DateReadings.compiled(format).isPresent()
        ? Piece.written("format_date", time, format)
        : Piece.written("text_before", Piece.written("format_date", time, format + "|a"), "|", -1);
  }

  private static @Nullable String write(Temporal time, Field field) {
    return field.format.format(Dates.seenFrom(time, UTC)) instanceof String text
        ? TextCuts.split(text, "|").get(0)
        : null;
  }

  private static Piece<Temporal> start(Piece<Temporal> time, Unit unit, double cost) {
    return time.call(
        cost,
        it -> Dates.truncate(it, unit, UTC) instanceof Temporal first ? first : null,
        "date_trunc",
        name(unit));
  }

  private static Piece<Temporal> added(Piece<Temporal> time, int amount, Unit unit, double cost) {
    return time.call(cost, it -> add(it, amount, unit), "date_add", amount, name(unit));
  }

  private static Piece<Temporal> blockStart(
      Piece<Temporal> time, int length, Unit unit, Dates.Part part) {
    return time.then(
        1.1 + (length % 15 == 0 ? 0 : 0.1),
        it ->
            Piece.written(
                "date_add",
                it + ", -(" + name(unit) + "(" + it + ") % " + length + ")",
                name(unit)),
        it ->
            Dates.part(it, part, UTC) instanceof Long own ? add(it, -(own % length), unit) : null);
  }

  private static Piece<Temporal> rounded(Piece<Temporal> time, int minutes, RoundingMode mode) {
    boolean up = mode == RoundingMode.CEILING;
    return time.then(
        (up ? 1.3 : 1.05) + (minutes % 15 == 0 ? 0 : 0.1),
        it ->
            Piece.written(
                "date_add",
                it
                    + ", "
                    + (up ? "ceil" : "round")
                    + "(minute("
                    + it
                    + ") / "
                    + minutes
                    + ") * "
                    + minutes
                    + " - minute("
                    + it
                    + ")",
                "minute"),
        it ->
            Dates.part(it, Dates.Part.MINUTE, UTC) instanceof Long own
                ? add(
                    it,
                    (2 * own + (up ? 2L * minutes - 2 : minutes)) / (2L * minutes) * minutes - own,
                    Unit.MINUTE)
                : null);
  }

  private static @Nullable Temporal add(Temporal time, long amount, Unit unit) {
    return Dates.add(time, amount, unit, UTC) instanceof Temporal moved ? moved : null;
  }

  private static String name(Unit unit) {
    return Text.lower(unit.name());
  }
}
