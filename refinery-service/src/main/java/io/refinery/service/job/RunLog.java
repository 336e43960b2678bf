package io.refinery.service.job;

import io.refinery.contracts.Limits;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** The lines of a run's log, within the limit. */
final class RunLog {
  private static final int LONGEST_ENTRY = Limits.RUN_LOG_LENGTH / 4;

  private final InstantSource clock;
  private final List<String> lines = new ArrayList<>();
  private int length;

  RunLog(InstantSource clock) {
    this.clock = clock;
  }

  synchronized void add(String text) {
    if (length > Limits.RUN_LOG_LENGTH) {
      return;
    }
    String line = Runs.logLine(clock.millis(), shortened(text));
    length += line.length();
    lines.add(
        length > Limits.RUN_LOG_LENGTH
            ? Runs.logLine(clock.millis(), "the log is full, so further notes are left out")
            : line);
  }

  static String shortened(String text) {
    return text.length() > LONGEST_ENTRY ? text.substring(0, LONGEST_ENTRY) + "…" : text;
  }

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }
}
