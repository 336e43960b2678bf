package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Reads the ends of a period, as people write them. */
public final class PeriodBounds {
  private PeriodBounds() {}

  /** A time, which is in UTC unless it has an offset, a date, or a duration before now. */
  public static Instant read(Node.Scalar written, Instant now) {
    String text = written.text().strip().replaceFirst("(?<=-\\d\\d) (?=\\d\\d:)", "T");
    try {
      if (text.equalsIgnoreCase("now")) {
        return now;
      } else if (!text.matches("\\d{4}-.*")) {
        return now.minus(Scalars.duration(written));
      } else if (text.length() <= "2026-01-31".length()) {
        return LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      return DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(text, Instant::from);
    } catch (DateTimeException | Refusal e) {
      throw new Refusal(
          written.span(),
          "\"" + written.text() + "\" is not a time",
          "write it like 2026-01-31T09:00:00Z or 2026-01-31, or like 2h for two hours ago");
    }
  }
}
