package io.refinery.profiles.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.ApiError;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.LiveProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.ProfiledHour;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.contracts.stored.StoredBucket;
import io.refinery.engine.profile.Checks;
import io.refinery.engine.profile.Drift;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.value.Values;
import io.refinery.profiles.store.Hours;
import io.refinery.profiles.store.ProfileStoreReader;
import io.refinery.profiles.store.ProfileStores;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.cluster.ProfileClient.Answer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SaslAuthenticationException;

/**
 * Answers questions about any topic, from this instance's stores or by asking the one that has it.
 */
public final class ProfileQueryService {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration RECHECK = Duration.ofMillis(50);

  /** Each merged profile can be large, so only so many are in the making. */
  private static final int MERGES_AT_ONCE = 2;

  record Live(@JsonUnwrapped LiveProfile about, @JsonUnwrapped ProfileReport report) {}

  /** A topic as it is now. */
  private record Subject(String name, String id, List<TopicPartition> partitions) {}

  private final Cluster cluster;
  private final ProfileStores stores;
  private final InstantSource clock;
  private final ProfileClient others;
  private final BucketMerger merger = new BucketMerger();
  private final Semaphore merges = new Semaphore(MERGES_AT_ONCE, true);

  public ProfileQueryService(
      Cluster cluster, ProfileStores stores, ProfileClient others, InstantSource clock) {
    this.others = others;
    this.cluster = cluster;
    this.stores = stores;
    this.clock = clock;
  }

  /** Several topics, with commas between them, are answered for as one. */
  public Answer to(String topic, String view, Map<String, String> parameters) {
    try {
      if (topic.contains(",")) {
        return answer(
            200,
            new MergedTopics(
                    this,
                    List.of(topic.split(",", -1)),
                    new ProfileQuery(parameters, clock.instant()))
                .answer(view));
      }
      Subject subject = subject(topic);
      String owner = stores.otherOwner(subject.id);
      if (owner == null) {
        return answer(200, own(subject, view, new ProfileQuery(parameters, clock.instant())));
      } else if (parameters.containsKey(ProfileClient.PASSED_ON)) {
        throw new UnavailableException(
            "the topic's statistics are moving to another instance; try again");
      }
      Map<String, String> marked = new HashMap<>(parameters);
      marked.put(ProfileClient.PASSED_ON, "true");
      return others.get(owner, topic, view, marked);
    } catch (InvalidQueryException refusal) {
      return failure(refusal.status, refusal);
    } catch (UnavailableException | RetriableException | SaslAuthenticationException outage) {
      return failure(503, outage);
    } catch (AuthorizationException forbidden) {
      return failure(
          503,
          new UnavailableException(
              "Kafka refuses the topic "
                  + topic
                  + "; grant the ACLs that docs/operations/access.md lists",
              forbidden));
    }
  }

  /**
   * The offsets up to which a topic is counted, by partition, or else an {@link
   * UnavailableException}.
   */
  public Map<String, Long> progress(String topic) {
    Answer answer = to(topic, "progress", Map.of());
    if (answer.status() != 200) {
      throw new UnavailableException("the store of " + topic + " does not answer");
    }
    try {
      return JSON.readerForMapOf(Long.class).readValue(answer.json());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Subject subject(String topic) {
    for (TopicDescription found : cluster.describe(List.of(topic))) {
      return new Subject(
          topic,
          found.topicId().toString(),
          found.partitions().stream()
              .map(each -> new TopicPartition(topic, each.partition()))
              .toList());
    }
    throw new InvalidQueryException(404, "there is no topic " + Values.quote(topic) + " yet");
  }

  private Object own(Subject topic, String view, ProfileQuery question) {
    return switch (view) {
      case "progress" -> stores.read(topic.id, ProfileStoreReader::progress);
      case "hours" -> hours(topic, question);
      case "report" -> {
        ProfileLevel level = question.level();
        yield summary(topic, question, (about, profile) -> new Live(about, profile.report(level)));
      }
      case "statistics" ->
          summary(
              topic, question, (about, profile) -> new MergedTopics.Part(about, profile.toBytes()));
      case "checks" -> checks(topic, question);
      case "drift" -> drift(topic, question);
      default -> throw new InvalidQueryException(404, "ask for report, hours, checks or drift");
    };
  }

  private List<ProfiledHour> hours(Subject topic, ProfileQuery question) {
    BucketFilter selection = question.selection();
    awaitCommitted(topic, question);
    return stores.read(topic.id, reader -> select(reader, selection)).stream()
        .map(
            bucket ->
                new ProfiledHour(
                    Hours.start(bucket.getHour()).toString(),
                    bucket.getVersion() == 0 ? null : bucket.getVersion(),
                    bucket.getRows(),
                    bucket.getBlobs().stream().mapToLong(StoredBlob::getSize).sum()))
        .toList();
  }

  private <T> T summary(
      Subject topic, ProfileQuery question, BiFunction<LiveProfile, Profile, T> form) {
    BucketFilter selection = question.selection();
    long lag = awaitCommitted(topic, question);
    return merging(
        topic,
        reader -> {
          List<StoredBucket> buckets = select(reader, selection);
          return form.apply(
              new LiveProfile(
                  topic.name,
                  lag,
                  buckets.stream().mapToLong(StoredBucket::getUnreadable).sum(),
                  buckets.stream().mapToLong(StoredBucket::getTombstones).sum()),
              merger.merge(reader, buckets));
        });
  }

  private List<SuggestedCheck> checks(Subject topic, ProfileQuery question) {
    BucketFilter selection = question.selection();
    awaitCommitted(topic, question);
    return merging(
        topic,
        reader ->
            Checks.from(
                merger.merge(reader, select(reader, selection)).report(ProfileLevel.ADVANCED),
                true));
  }

  private DriftReport drift(Subject topic, ProfileQuery question) {
    awaitCommitted(topic, question);
    return merging(
        topic,
        reader -> {
          ProfileQuery.Comparison sides =
              question.comparison(
                  reader.buckets().stream().mapToInt(StoredBucket::getVersion).max().orElse(0));
          return Drift.between(
              merger.merge(reader, select(reader, sides.baseline())),
              merger.merge(reader, select(reader, sides.current())));
        });
  }

  private <T> T merging(Subject topic, Function<ProfileStoreReader, T> work) {
    merges.acquireUninterruptibly();
    try {
      return stores.read(topic.id, work);
    } finally {
      merges.release();
    }
  }

  private static List<StoredBucket> select(ProfileStoreReader reader, BucketFilter selection) {
    return reader.buckets().stream().filter(selection::holds).toList();
  }

  /** Gives how many of the offsets that were committed at the start are still not counted. */
  private long awaitCommitted(Subject topic, ProfileQuery question) {
    long deadline = System.nanoTime() + question.patience().toNanos();
    Map<TopicPartition, Long> ends = cluster.ends(topic.partitions, IsolationLevel.READ_COMMITTED);
    while (true) {
      Map<String, Long> reached = stores.read(topic.id, ProfileStoreReader::progress);
      long lag =
          ends.entrySet().stream()
              .mapToLong(
                  end ->
                      Math.max(
                          0,
                          end.getValue()
                              - reached.getOrDefault(String.valueOf(end.getKey().partition()), 0L)))
              .sum();
      if (lag == 0 || System.nanoTime() >= deadline) {
        return lag;
      }
      LockSupport.parkNanos(RECHECK.toNanos());
    }
  }

  private static Answer failure(int status, RuntimeException cause) {
    return answer(status, new ApiError(String.valueOf(cause.getMessage()), List.of()));
  }

  private static Answer answer(int status, Object body) {
    try {
      return new Answer(status, JSON.writeValueAsString(body));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
