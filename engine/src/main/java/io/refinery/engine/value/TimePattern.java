package io.refinery.engine.value;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.zone.ZoneRules;
import java.util.IntSummaryStatistics;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern without its traps, or iso, or a count such as epoch_millis. */
@Written(as = "date pattern")
public final class TimePattern {
  private static final Pattern TOKEN = Pattern.compile("'[^']*'?|([A-Za-z])\\1*|.", Pattern.DOTALL);
  private static final int MOST_YEARS_AHEAD = 20;
  private static final int MOST_LENGTH = 200;
  // Names of months and days in English, and weeks by ISO's rules.
  private static final Locale LOCALE = Locale.forLanguageTag("en-US-u-fw-mon-rg-gbzzzz");

  private static final Pattern SEPT = Pattern.compile("(?i)(?<![a-z])sept(?![a-z])");
  private static final Pattern SEASON = Pattern.compile("(?i) (?:(standard)|summer|daylight) time");

  private final String pattern;
  private final boolean zoneNames;
  private final boolean shortMonths;
  private final @Nullable DateTimeFormatter reader;
  private final @Nullable DateTimeFormatter writer;

  private TimePattern(String pattern) {
    this.pattern = pattern;
    boolean named = pattern.matches("iso|epoch_(seconds|millis|micros|nanos)");
    writer = named ? null : DateTimeFormatter.ofPattern(checked(pattern), LOCALE);
    reader = named ? null : reader(withPlainSpaces(pattern));
    String letters = named ? "" : pattern.replaceAll("'[^']*'", "");
    zoneNames = letters.contains("z") || letters.contains("v");
    shortMonths = letters.contains("MMM") && !letters.contains("MMMM");
  }

  /** Throws {@link IllegalArgumentException}, with the cause and the fix, for a bad pattern. */
  public static TimePattern of(String pattern) {
    try {
      return new TimePattern(pattern);
    } catch (ClassCastException defect) {
      // The JDK's builder breaks on a padded number that another number follows, as in ppdHH.
      throw new IllegalArgumentException(
          "a field that is padded with p needs a separator after it", defect);
    }
  }

  public static TimePattern read(Node node) {
    try {
      return of(Scalars.scalar(node).text());
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          node.span(), String.valueOf(e.getMessage()), "write it like dd/MM/yyyy HH:mm:ss");
    }
  }

  /** An Instant, or a date and time as far as the text gives them; null if it does not fit. */
  public @Nullable TemporalAccessor parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /** As {@link #parse(String)}, with the zone that says what a name such as BST stands for. */
  public @Nullable TemporalAccessor parse(String text, ZoneId zone) {
    try {
      if (reader != null) {
        String spaced = withPlainSpaces(text);
        String usual = shortMonths ? SEPT.matcher(spaced).replaceFirst("Sep") : spaced;
        if (!zoneNames) {
          return complete(reader.parse(usual));
        }
        return ZoneNames.resolved(usual, zone) instanceof String resolved
            ? inNamedSeason(reader.parse(resolved), resolved)
            : null;
      }
      return pattern.equals("iso") ? TimeText.parse(text) : sinceEpoch(text);
    } catch (DateTimeException | ArithmeticException e) {
      return null;
    }
  }

  /** The text for a LocalDate, LocalTime or ZonedDateTime, or a {@link Failure}. */
  public Object format(TemporalAccessor time) {
    try {
      if (writer != null) {
        return writer.format(time);
      } else if (pattern.equals("iso")) {
        return time instanceof ZonedDateTime zoned
            ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(zoned)
            : Values.text(time);
      }
      Instant instant =
          Instant.from(time instanceof LocalDate date ? date.atStartOfDay(ZoneOffset.UTC) : time);
      return BigDecimal.valueOf(instant.getEpochSecond())
          .add(BigDecimal.valueOf(instant.getNano(), 9))
          .movePointRight(epochPlaces())
          .setScale(0, RoundingMode.FLOOR)
          .toPlainString();
    } catch (DateTimeException | ArithmeticException e) {
      return new Failure(time + " lacks a part that the format " + pattern + " needs");
    }
  }

  @Override
  public String toString() {
    return pattern;
  }

  boolean readsZoneNames() {
    return zoneNames;
  }

  /** Systems put a narrow or no-break space before PM. */
  private static String withPlainSpaces(String text) {
    return text.replace('\u202F', ' ').replace('\u00A0', ' ');
  }

  /** Eastern Standard Time is five hours behind in summer too. */
  private static @Nullable TemporalAccessor inNamedSeason(TemporalAccessor parsed, String text) {
    Matcher season = SEASON.matcher(text);
    if (!parsed.isSupported(ChronoField.INSTANT_SECONDS)
        || parsed.isSupported(ChronoField.OFFSET_SECONDS)
        || !season.find()) {
      return complete(parsed);
    }
    ZoneRules rules = ZoneId.from(parsed).getRules();
    LocalDateTime local = LocalDateTime.from(parsed);
    IntSummaryStatistics offsets =
        Stream.of(Month.JANUARY, Month.JULY)
            .mapToInt(month -> rules.getOffset(local.with(month)).getTotalSeconds())
            .summaryStatistics();
    // Irish Standard Time is Ireland's summer time.
    boolean winter = season.group(1) != null && !Text.lower(text).contains("irish");
    return local.atZone(ZoneOffset.ofTotalSeconds(winter ? offsets.getMin() : offsets.getMax()));
  }

  /** How many decimal places of a second the count has. */
  private int epochPlaces() {
    return switch (pattern) {
      case "epoch_millis" -> 3;
      case "epoch_micros" -> 6;
      case "epoch_nanos" -> 9;
      default -> 0;
    };
  }

  private @Nullable Instant sinceEpoch(String text) {
    Instant instant = isCount(text) ? afterUnits(Long.parseLong(text)) : afterAnyUnits(text);
    // Milliseconds taken for seconds land tens of thousands of years away.
    return instant != null && TimeText.hasPlainYear(instant) ? instant : null;
  }

  /** Whether it is a positive whole number that a long is sure to hold. */
  private static boolean isCount(String text) {
    boolean isCount = !text.isEmpty() && text.length() <= 18 && text.charAt(0) != '0';
    for (int i = 0; isCount && i < text.length(); i++) {
      isCount = text.charAt(i) >= '0' && text.charAt(i) <= '9';
    }
    return isCount;
  }

  private Instant afterUnits(long count) {
    long inASecond = 1;
    for (int places = epochPlaces(); places > 0; places--) {
      inASecond *= 10;
    }
    return Instant.ofEpochSecond(
        count / inASecond, count % inASecond * (1_000_000_000 / inASecond));
  }

  private @Nullable Instant afterAnyUnits(String text) {
    BigDecimal number = NumberText.PLAIN.parse(text);
    if (number == null) {
      return null;
    }
    BigDecimal seconds = number.movePointLeft(epochPlaces());
    BigDecimal whole = seconds.setScale(0, RoundingMode.DOWN);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
  }

  private static @Nullable TemporalAccessor complete(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
      ZonedDateTime zoned = ZonedDateTime.from(parsed);
      // The JDK moves a time that a clock change skips.
      boolean moved =
          !parsed.isSupported(ChronoField.OFFSET_SECONDS) && !zoned.toLocalTime().equals(time);
      return moved ? null : zoned;
    }
    if (date == null && time == null && !parsed.isSupported(ChronoField.DAY_OF_MONTH)) {
      return YearMonth.from(parsed).atDay(1);
    }
    return date == null ? time : time == null ? date : LocalDateTime.of(date, time);
  }

  private static String checked(String pattern) {
    if (pattern.length() > MOST_LENGTH) {
      throw new IllegalArgumentException("a format has at most " + MOST_LENGTH + " characters");
    }
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("Y") && !letters.contains("w")) {
      throw new IllegalArgumentException("YYYY is the year of a numbered week; a year is yyyy");
    } else if (letters.contains("D") && letters.contains("M")) {
      throw new IllegalArgumentException("DD is the day of the year; the day of a month is dd");
    } else if (letters.contains("m") && letters.contains("d") && !letters.contains("M")) {
      throw new IllegalArgumentException("mm is minutes; a month is MM");
    } else if (letters.matches(".*[Hh]:MM.*")) {
      throw new IllegalArgumentException("MM is a month; minutes are mm");
    } else if (letters.contains("h") && !letters.contains("a") && !letters.contains("B")) {
      throw new IllegalArgumentException("hh needs \"a\" for AM or PM; the hour of a day is HH");
    }
    return pattern;
  }

  private static DateTimeFormatter reader(String pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    StringBuilder pending = new StringBuilder();
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      if (token.group().matches("yy|uu")) {
        int firstYear = Year.now(ZoneOffset.UTC).getValue() + MOST_YEARS_AHEAD - 99;
        builder.appendPattern(pending.toString());
        builder.appendValueReduced(ChronoField.YEAR, 2, 2, firstYear);
        pending.setLength(0);
      } else if (token.group().matches("dd|MM|HH|hh") && standsAlone(pattern, token)) {
        // People type 1/2/2026 as readily as 01/02/2026.
        pending.append(token.group(1));
      } else {
        // Strict reading takes y only together with an era.
        boolean year = "y".equals(token.group(1)) && !pattern.contains("G");
        pending.append(year ? token.group().replace('y', 'u') : token.group());
      }
    }
    builder.appendPattern(pending.toString());
    return builder.toFormatter(LOCALE).withResolverStyle(ResolverStyle.STRICT);
  }

  private static boolean standsAlone(String pattern, Matcher token) {
    return (token.start() == 0 || !Character.isLetter(pattern.charAt(token.start() - 1)))
        && (token.end() == pattern.length() || !Character.isLetter(pattern.charAt(token.end())));
  }
}
