package io.refinery.profiles.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.LiveProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfiledHour;
import io.refinery.engine.profile.Checks;
import io.refinery.engine.profile.Drift;
import io.refinery.engine.profile.Profile;
import io.refinery.profiles.store.StatisticsCodec;
import io.refinery.service.cluster.ProfileClient.Answer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Answers for several topics as if they were one, from the statistics that each one's owner has.
 */
final class MergedTopics {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Some of one topic's buckets, merged. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Part(LiveProfile about, byte[] statistics) {}

  private record Whole(LiveProfile about, Profile profile) {}

  private final ProfileQueryService each;
  private final List<String> topics;
  private final ProfileQuery question;
  private boolean hasWaited;

  MergedTopics(ProfileQueryService each, List<String> topics, ProfileQuery question) {
    this.each = each;
    this.topics = topics;
    this.question = question;
  }

  Object answer(String view) {
    return switch (view) {
      case "hours" -> hours(question.selection());
      case "report" -> {
        Whole whole = merge(question.selection());
        yield new ProfileQueryService.Live(whole.about, whole.profile.report(question.level()));
      }
      case "checks" ->
          Checks.from(merge(question.selection()).profile.report(ProfileLevel.ADVANCED), true);
      case "drift" -> drift();
      default -> throw new InvalidQueryException(404, "ask for report, hours, checks or drift");
    };
  }

  private DriftReport drift() {
    int newest =
        hours(new BucketFilter(Instant.MIN, Instant.MAX, null)).stream()
            .mapToInt(hour -> requireNonNullElse(hour.version(), 0))
            .max()
            .orElse(0);
    ProfileQuery.Comparison sides = question.comparison(newest);
    return Drift.between(merge(sides.baseline()).profile, merge(sides.current()).profile);
  }

  private List<ProfiledHour> hours(BucketFilter selection) {
    Map<String, ProfiledHour> hours = new TreeMap<>();
    ask(
        "hours",
        selection,
        ProfiledHour[].class,
        own -> {
          for (ProfiledHour hour : own) {
            hours.merge(
                hour.hour() + hour.version(),
                hour,
                (one, other) ->
                    new ProfiledHour(
                        one.hour(),
                        one.version(),
                        one.rows() + other.rows(),
                        one.bytes() + other.bytes()));
          }
        });
    return List.copyOf(hours.values());
  }

  private Whole merge(BucketFilter selection) {
    Profile profile = StatisticsCodec.empty();
    List<LiveProfile> parts = new ArrayList<>();
    ask(
        "statistics",
        selection,
        Part.class,
        part -> {
          profile.merge(part.statistics);
          parts.add(part.about);
        });
    return new Whole(
        new LiveProfile(
            parts.stream().map(LiveProfile::topic).collect(Collectors.joining(", ")),
            parts.stream().mapToLong(LiveProfile::lag).sum(),
            parts.stream().mapToLong(LiveProfile::unreadable).sum(),
            parts.stream().mapToLong(LiveProfile::tombstones).sum()),
        profile);
  }

  /** A topic that is missing has no records yet. All of them share the time to wait. */
  private <T> void ask(String view, BucketFilter selection, Class<T> type, Consumer<T> action) {
    Instant deadline = Instant.now().plus(hasWaited ? Duration.ZERO : question.patience());
    hasWaited = true;
    for (String topic : topics) {
      Map<String, String> parameters = new HashMap<>(selection.parameters());
      parameters.put(
          "wait",
          String.valueOf(Math.max(0, Duration.between(Instant.now(), deadline).toSeconds())));
      Answer answer = each.to(topic, view, parameters);
      try {
        if (answer.status() == 200) {
          action.accept(JSON.readValue(answer.json(), type));
        } else if (answer.status() != 404) {
          throw new InvalidQueryException(
              answer.status(), JSON.readTree(answer.json()).path("message").asText());
        }
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
