package io.refinery.connectors.parquet;

import io.refinery.engine.value.Json;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Spells the periods of pandas, which it counts from the one that holds the start of 1970. */
final class PandasPeriods {
  private static final int EPOCH_YEAR = 1970;
  private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");

  /** The Sunday that ends the week with the number 0. */
  private static final LocalDate FIRST_SUNDAY = LocalDate.of(1969, 12, 28);

  private PandasPeriods() {}

  /** For details such as {@code {"freq": "Q-DEC"}}. Null for a frequency that is not known here. */
  static @Nullable LongFunction<String> spelling(String details) {
    Object frequency = Json.parse(details) instanceof Map<?, ?> given ? given.get("freq") : null;
    // A multiple, as in 3M, is still counted in its unit.
    String[] parts = String.valueOf(frequency).replaceFirst("^\\d+", "").split("-", 2);
    return switch (parts[0]) {
      case "Y", "A", "YE" -> count -> String.valueOf(EPOCH_YEAR + count);
      case "Q", "QE" ->
          count -> (EPOCH_YEAR + Math.floorDiv(count, 4)) + "Q" + (Math.floorMod(count, 4) + 1);
      case "M", "ME" -> count -> YearMonth.of(EPOCH_YEAR, 1).plusMonths(count).toString();
      case "W" -> weeks(parts.length == 1 ? 0 : DAYS.indexOf(parts[1]));
      case "D" -> count -> LocalDate.ofEpochDay(count).toString();
      case "h", "H" -> starts(ChronoUnit.HOURS);
      case "min", "T" -> starts(ChronoUnit.MINUTES);
      case "s", "S" -> starts(ChronoUnit.SECONDS);
      default -> null;
    };
  }

  private static LongFunction<String> weeks(int lastDay) {
    return count -> {
      LocalDate end = FIRST_SUNDAY.plusWeeks(count).plusDays(lastDay);
      return end.minusDays(DAYS.size() - 1L) + "/" + end;
    };
  }

  private static LongFunction<String> starts(ChronoUnit unit) {
    LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
    return count -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(epoch.plus(count, unit));
  }
}
