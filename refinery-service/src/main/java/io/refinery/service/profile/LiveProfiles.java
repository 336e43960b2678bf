package io.refinery.service.profile;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.ProfiledTopic;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.ProfileTopic;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.cluster.ProfileClient.Answer;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What users may ask about live profiles. It finds the topic, and the profile service answers. */
@Singleton
public final class LiveProfiles {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  private static final Duration RETRY = Duration.ofMillis(200);

  /** How long a user's request waits for a profile service that is starting, or restoring. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The topics of a request have to fit in its first line. */
  private static final int LONGEST_LIST = 3_500;

  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final Cluster cluster;
  private final PublishedFlows flows;
  private final ProfileSettings settings;
  private final ProfileClient client;

  public LiveProfiles(
      CatalogFollower follower,
      ControllerClient requests,
      Cluster cluster,
      PublishedFlows flows,
      ProfileSettings settings) {
    this.follower = follower;
    this.requests = requests;
    this.cluster = cluster;
    this.flows = flows;
    this.settings = settings;
    client = new ProfileClient(settings.token());
  }

  public List<ProfiledTopic> list() {
    Catalog catalog = follower.fresh();
    List<PublishedFlow> profiled =
        flows.in(catalog).values().stream().filter(PublishedFlow::isProfiled).toList();
    return catalog.all(EntryKind.WATCH).stream()
        .map(
            watch ->
                new ProfiledTopic(
                    watch.getTopic(),
                    watch.getRequested(),
                    profiled.stream()
                        .filter(flow -> flow.uses(watch.getTopic()))
                        .map(PublishedFlow::name)
                        .toList()))
        .toList();
  }

  public Verdict setRequested(String topic, boolean wanted) {
    requireTopicName(topic);
    if (wanted) {
      address();
      if (Topics.isClosedToReaders(topic)) {
        throw DeclinedException.refused(
            topic, Values.quote(topic) + " is an internal topic; profile another");
      } else if (cluster.partitions(topic).isEmpty()) {
        throw DeclinedException.unknown("topic", topic, List.of());
      }
    }
    return DeclinedException.unlessMet(requests.command(topic, new ProfileTopic(wanted)));
  }

  public Answer ofTopic(String topic, String view, Map<String, String> parameters) {
    requireTopicName(topic);
    address();
    if (follower.fresh().find(EntryKind.WATCH, topic) == null) {
      String message =
          "the topic %s is not profiled; start that with: refinery profile --topic %s"
              .formatted(topic, topic);
      throw new DeclinedException(Verdict.of(topic, Verdict.Outcome.UNKNOWN, null, message));
    }
    return patiently(topic, view, parameters);
  }

  public Answer ofFlow(String name, String view, Map<String, String> parameters) {
    Catalog catalog = follower.fresh();
    Map<String, PublishedFlow> all = flows.in(catalog);
    PublishedFlow flow = all.get(name);
    if (flow == null) {
      throw DeclinedException.unknown("flow", name, all.keySet());
    }
    address();
    String side = parameters.getOrDefault("side", "output");
    if (!flow.isProfiled()) {
      throw DeclinedException.refused(
          name, name + " is not profiled; publish it with profile: true");
    } else if (!side.matches("(?i)input|output")) {
      throw DeclinedException.refused(
          name, "the side is input or output, not " + Values.quote(side));
    } else if (side.equalsIgnoreCase("input")
        && Stream.of("target", "version", "baseline_version").anyMatch(parameters::containsKey)) {
      throw DeclinedException.refused(
          name, "only a flow's output has targets and versions; for its input, give a period");
    } else if (side.equalsIgnoreCase("output") && parameters.containsKey("source")) {
      throw DeclinedException.refused(name, "only a flow's input has sources; give the side input");
    }
    List<String> topics =
        side.equalsIgnoreCase("input")
            ? flow.topicsOfSource(parameters.get("source"), catalog)
            : flow.topicsOfTarget(parameters.get("target"));
    return patiently(choose(name, topics, parameters.get("topic")), view, parameters);
  }

  /** One of the topics, or else all of them as the profile service takes them. */
  private static String choose(String flow, List<String> topics, @Nullable String topic) {
    String all = String.join(",", topics);
    if (topic != null && !topics.contains(topic)) {
      throw DeclinedException.unknown("topic", topic, topics);
    } else if (topics.isEmpty()) {
      throw DeclinedException.refused(flow, "no topic matches that source's pattern yet");
    } else if (topic == null && all.length() > LONGEST_LIST) {
      throw DeclinedException.refused(
          flow,
          "%d topics are too many to merge their profiles; give one as the topic, such as %s"
              .formatted(topics.size(), topics.get(0)));
    }
    return topic == null ? all : topic;
  }

  /** Asks once, for this service's own use. Null if there is no answer just now. */
  public <T> @Nullable T find(
      String topic, String view, Map<String, String> parameters, Class<T> type) {
    try {
      Answer answer = client.get(address(), topic, view, parameters);
      return answer.status() == 200 ? JSON.readValue(answer.json(), type) : null;
    } catch (UnavailableException away) {
      return null;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Answer patiently(String topic, String view, Map<String, String> parameters) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (Instant.now().isBefore(deadline)) {
      try {
        Answer answer = client.get(address(), topic, view, parameters);
        if (answer.status() != 503) {
          return answer;
        }
      } catch (UnavailableException away) {
        // The last attempt tells the user.
      }
      LockSupport.parkNanos(RETRY.toNanos());
    }
    return client.get(address(), topic, view, parameters);
  }

  private String address() {
    String address = settings.address();
    if (address == null) {
      throw DeclinedException.refused("profiles", ProfileSettings.ABSENT);
    }
    return address;
  }

  private static void requireTopicName(String topic) {
    if (!Names.isValidTopic(topic)) {
      throw DeclinedException.refused(topic, Values.quote(topic) + " cannot be a topic's name");
    }
  }
}
