package io.refinery.connectors.file;

import java.time.Duration;
import java.util.Locale;

/** Lengths of time, for which flows have no type. */
public final class Durations {
  private Durations() {}

  /** As a clock whose hours go on past 24, such as {@code 36:30:00} or {@code -0:00:01.500}. */
  public static String text(Duration span) {
    Duration size = span.abs();
    return String.format(
            Locale.ROOT,
            "%s%d:%02d:%02d.%09d",
            span.isNegative() ? "-" : "",
            size.toHours(),
            size.toMinutesPart(),
            size.toSecondsPart(),
            size.toNanosPart())
        .replaceFirst("\\.?(000)+$", "");
  }
}
