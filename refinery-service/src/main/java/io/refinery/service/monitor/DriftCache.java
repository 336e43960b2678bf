package io.refinery.service.monitor;

import io.refinery.contracts.report.DriftReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spares the profile service questions about topics that get no records. */
final class DriftCache {
  /** The periods move with the clock, and a profile that was held up may have gone on. */
  static final Duration LONGEST = Duration.ofMinutes(2);

  record Question(String topic, Map<String, String> parameters) {}

  /**
   * @param isSettled whether the answer before was the same, and so the profile has caught up
   */
  private record Answer(
      @Nullable DriftReport report, @Nullable Object ends, boolean isSettled, Instant at) {}

  private final Function<Question, @Nullable DriftReport> ask;
  private Map<Question, Answer> before = Map.of();
  private Map<Question, Answer> answers = new HashMap<>();

  DriftCache(Function<Question, @Nullable DriftReport> ask) {
    this.ask = ask;
  }

  /** Forgets the questions that the last round did not ask. */
  void beginRound() {
    before = answers;
    answers = new HashMap<>();
  }

  /** The ends are anything that changes when the topic does, or null if that is not known. */
  @Nullable DriftReport get(Question question, @Nullable Object ends, Instant now) {
    return answers.computeIfAbsent(question, same -> answer(question, ends, now)).report;
  }

  private Answer answer(Question question, @Nullable Object ends, Instant now) {
    Answer last = before.get(question);
    if (last == null || ends == null || !ends.equals(last.ends)) {
      return new Answer(ask.apply(question), ends, false, now);
    } else if (last.isSettled && now.isBefore(last.at.plus(LONGEST))) {
      return last;
    }
    DriftReport report = ask.apply(question);
    return new Answer(report, ends, report != null && report.equals(last.report), now);
  }
}
