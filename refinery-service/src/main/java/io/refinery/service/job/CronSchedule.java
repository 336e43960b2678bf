package io.refinery.service.job;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cron expression in a zone. The library is asked only about a clock that never changes, so that
 * what a clock change does is settled here.
 */
final class CronSchedule implements Schedule {
  private static final CronParser PARSER =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final String FIX =
      "write minute, hour, day, month and weekday, such as \"30 2 * * MON-FRI\", or one time, such as 2026-01-31T09:30";
  private static final LocalDateTime ANY_MIDNIGHT = LocalDateTime.of(2024, 1, 1, 0, 0);

  private final ExecutionTime times;
  private final ZoneId zone;
  private final boolean everyHour;

  private CronSchedule(ExecutionTime times, ZoneId zone) {
    this.times = times;
    this.zone = zone;
    LocalDateTime first = nextOnTheClock(ANY_MIDNIGHT.minusSeconds(1));
    everyHour =
        first != null
            && IntStream.range(0, 24)
                .mapToObj(first::withHour)
                .allMatch(time -> time.equals(nextOnTheClock(time.minusSeconds(1))));
  }

  static CronSchedule read(Node.Scalar written, ZoneId zone) {
    String quoted = Values.quote(written.text());
    CronSchedule schedule;
    try {
      schedule = new CronSchedule(ExecutionTime.forCron(PARSER.parse(written.text())), zone);
    } catch (IllegalArgumentException e) {
      String reason =
          String.valueOf(e.getMessage()).replaceFirst("^Failed to parse cron expression\\. ", "");
      throw new Refusal(written.span(), quoted + " is not a schedule: " + reason, FIX);
    }
    if (schedule.nextOnTheClock(ANY_MIDNIGHT) == null) {
      throw new Refusal(written.span(), quoted + " names a day that never comes", FIX);
    }
    return schedule;
  }

  @Override
  public @Nullable Instant after(Instant time) {
    Instant whole = time.truncatedTo(ChronoUnit.SECONDS);
    return everyHour ? keepingPace(whole) : onceForEachTimeOfDay(whole);
  }

  /** An hour that the clock shows twice is two hours, and each has its runs. */
  private @Nullable Instant keepingPace(Instant time) {
    Instant from = time.plusSeconds(1);
    while (true) {
      ZoneOffset offset = zone.getRules().getOffset(from);
      LocalDateTime next = nextOnTheClock(LocalDateTime.ofInstant(from.minusSeconds(1), offset));
      if (next == null) {
        return null;
      }
      ZoneOffsetTransition change = zone.getRules().nextTransition(from);
      if (change == null || next.toInstant(offset).isBefore(change.getInstant())) {
        return next.toInstant(offset);
      }
      from = change.getInstant();
    }
  }

  private @Nullable Instant onceForEachTimeOfDay(Instant time) {
    LocalDateTime next = nextOnTheClock(LocalDateTime.ofInstant(time, zone));
    while (next != null && !firstReaching(next, zone).isAfter(time)) {
      next = nextOnTheClock(next);
    }
    return next == null ? null : firstReaching(next, zone);
  }

  /** When the clock first shows this time, or jumps past it. */
  static Instant firstReaching(LocalDateTime time, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    return change != null && change.isGap() ? change.getInstant() : time.atZone(zone).toInstant();
  }

  private @Nullable LocalDateTime nextOnTheClock(LocalDateTime after) {
    return times
        .nextExecution(after.atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime)
        .orElse(null);
  }
}
