package io.refinery.profiles.query;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.PeriodBounds;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of a request, with their defaults. */
record ProfileQuery(Map<String, String> parameters, Instant now) {
  private static final int LONGEST_WAIT_SECONDS = 30;

  /** What drift is measured between. */
  record Comparison(BucketFilter baseline, BucketFilter current) {}

  BucketFilter selection() {
    return new BucketFilter(time("from", Instant.MIN), time("to", Instant.MAX), number("version"));
  }

  /**
   * A version is compared with the one before it, and a period with all that came before it. With
   * nothing given, the period is this hour and the last.
   */
  Comparison comparison(int newestVersion) {
    Integer version = number("version");
    Integer baselineVersion = number("baseline_version");
    boolean hasBaselinePeriod = has("baseline_from") || has("baseline_to");
    if (baselineVersion == null && version != null && !hasBaselinePeriod) {
      baselineVersion = version - 1;
    } else if (baselineVersion != null && version == null && !has("from")) {
      version = newestVersion;
    }
    Instant to = time("to", Instant.MAX);
    Instant recent = Collections.min(List.of(to, now)).minus(Duration.ofHours(1));
    BucketFilter current =
        new BucketFilter(time("from", version == null ? recent : Instant.MIN), to, version);
    Instant baselineFrom = time("baseline_from", Instant.MIN);
    boolean endsWhereCurrentStarts = baselineVersion == null && !current.from().equals(Instant.MIN);
    Instant end =
        endsWhereCurrentStarts
            ? Collections.max(List.of(baselineFrom, current.from()))
            : Instant.MAX;
    return new Comparison(
        new BucketFilter(baselineFrom, time("baseline_to", end), baselineVersion), current);
  }

  ProfileLevel level() {
    String given = has("level") ? String.valueOf(parameters.get("level")) : "intermediate";
    return Stream.of(ProfileLevel.values())
        .filter(level -> level.name().equalsIgnoreCase(given))
        .findAny()
        .orElseThrow(() -> unfit("level", "basic, intermediate or advanced"));
  }

  /** How long to wait for the records that are committed by now. */
  Duration patience() {
    return Duration.ofSeconds(
        Math.min(LONGEST_WAIT_SECONDS, Objects.requireNonNullElse(number("wait"), 0)));
  }

  private boolean has(String name) {
    return !parameters.getOrDefault(name, "").isBlank();
  }

  private Instant time(String name, Instant otherwise) {
    try {
      return has(name)
          ? PeriodBounds.read(Node.Scalar.of(requireNonNull(parameters.get(name))), now)
          : otherwise;
    } catch (Refusal refusal) {
      Problem problem = refusal.problems().get(0);
      throw new InvalidQueryException(422, name + ": " + problem.message() + "; " + problem.fix());
    }
  }

  private @Nullable Integer number(String name) {
    String text = parameters.getOrDefault(name, "").strip();
    if (!text.matches("\\d{0,9}")) {
      throw unfit(name, "a whole number");
    }
    return text.isEmpty() ? null : Integer.valueOf(text);
  }

  private InvalidQueryException unfit(String name, String wanted) {
    return new InvalidQueryException(
        422,
        name + " takes " + wanted + ", not " + Values.quote(String.valueOf(parameters.get(name))));
  }
}
