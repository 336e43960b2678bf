package io.refinery.service.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static Schedule schedule(String text, String zone) {
    return Schedule.of(
        Job.parse(
            "{name: j, flow: {name: f, source: {file: a.csv}}, schedule: '%s', zone: %s}"
                .formatted(text, zone)));
  }

  private static List<Instant> between(Schedule schedule, Instant from, Instant to) {
    return Stream.iterate(
            schedule.after(from), time -> time != null && time.isBefore(to), schedule::after)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *             | 2026-03-28T12:00:00Z | 2026-03-29T01:00:00Z | 2026-03-30T00:30:00Z
          30 2 * * *             | 2026-10-24T12:00:00Z | 2026-10-25T00:30:00Z | 2026-10-26T01:30:00Z
          30 2 * * *             | 2026-10-25T01:10:00Z | 2026-10-26T01:30:00Z | 2026-10-27T01:30:00Z
          30 * * * *             | 2026-10-25T00:00:00Z | 2026-10-25T00:30:00Z | 2026-10-25T01:30:00Z
          30 * * * *             | 2026-03-29T00:00:00Z | 2026-03-29T00:30:00Z | 2026-03-29T01:30:00Z
          * * * * *              | 2026-01-01T00:00:00.5Z | 2026-01-01T00:01:00Z | 2026-01-01T00:02:00Z
          0 9 * * mon-fri        | 2026-01-02T09:00:00Z | 2026-01-05T08:00:00Z | 2026-01-06T08:00:00Z
          0 9 * * 0              | 2026-01-01T00:00:00Z | 2026-01-04T08:00:00Z | 2026-01-11T08:00:00Z
          0 9 * * 7              | 2026-01-01T00:00:00Z | 2026-01-04T08:00:00Z | 2026-01-11T08:00:00Z
          0 9 13 * 1             | 2026-01-10T00:00:00Z | 2026-01-12T08:00:00Z | 2026-01-13T08:00:00Z
          0 1 29 2 *             | 2026-01-01T00:00:00Z | 2028-02-29T00:00:00Z | 2032-02-29T00:00:00Z
          0 1 31 * *             | 2026-02-01T00:00:00Z | 2026-03-30T23:00:00Z | 2026-05-30T23:00:00Z
          2026-07-01 09:30       | 2026-01-01T00:00:00Z | 2026-07-01T07:30:00Z |
          2026-07-01T09:30:00Z   | 2026-01-01T00:00:00Z | 2026-07-01T09:30:00Z |
          """)
  void givesTheNextTwoTimesInBerlin(String text, Instant from, Instant first, Instant second) {
    Schedule schedule = schedule(text, "Europe/Berlin");

    assertThat(schedule.after(from)).isEqualTo(first);
    assertThat(schedule.after(first)).isEqualTo(second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "America/Santiago", "Australia/Lord_Howe"})
  void clockChangesNeitherSkipNorDoubleADailyRun(String zone) {
    Random random = new Random(4);
    ZonedDateTime start = LocalDate.of(2026, 1, 1).atStartOfDay(ZoneId.of(zone)).minusSeconds(1);
    for (int hour : new int[] {0, 1, 2, 3, 23}) {
      Schedule daily = schedule(random.nextInt(60) + " " + hour + " * * *", zone);

      assertThat(between(daily, start.toInstant(), start.plusYears(1).toInstant()))
          .extracting(time -> LocalDate.ofInstant(time, start.getZone()))
          .hasSize(365)
          .doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-28T12:00:01Z", "2026-10-24T12:00:01Z"})
  void runsOfEveryHourKeepTheirPaceThroughAClockChange(Instant from) {
    assertThat(between(schedule("*/15 * * * *", "Europe/Berlin"), from, from.plusSeconds(86_400)))
        .isEqualTo(
            IntStream.rangeClosed(1, 96).mapToObj(n -> from.plusSeconds(900L * n - 1)).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "daily, is not a schedule",
    "'', is not a schedule",
    "0 0 2 * * *, is not a schedule",
    "61 * * * *, is not a schedule",
    "*/0 * * * *, is not a schedule",
    "0 0 * * FUN, is not a schedule",
    "0 0 30 2 *, never comes",
    "2026-02-30T09:00, is not a time",
    "2026-01-31, is not a time"
  })
  void refusesWhatNamesNoTime(String text, String message) {
    assertThatThrownBy(() -> schedule(text, "UTC"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }
}
