package io.refinery.service.job;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** When a job runs by itself. */
interface Schedule {
  /** The first time that is later than this one, if there is any. */
  @Nullable Instant after(Instant time);

  /** The job's schedule, or a {@link Refusal}. */
  static Schedule of(Job job) {
    Node.Scalar written = job.schedule();
    if (written == null) {
      return time -> null;
    } else if (!written.text().matches("\\d{4}-\\d\\d-.*")) {
      return CronSchedule.read(written, job.zone());
    }
    Instant once = timeIn(written, job.zone());
    return time -> once.isAfter(time) ? once : null;
  }

  private static Instant timeIn(Node.Scalar written, ZoneId zone) {
    try {
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              written.text().replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? CronSchedule.firstReaching(local, zone)
          : Instant.from(time);
    } catch (DateTimeParseException e) {
      throw new Refusal(
          written.span(),
          Values.quote(written.text()) + " is not a time",
          "write a day and a time, such as 2026-01-31T09:30");
    }
  }
}
