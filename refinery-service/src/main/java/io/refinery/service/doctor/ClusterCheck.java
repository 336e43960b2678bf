package io.refinery.service.doctor;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Diagnosis;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Replication;
import io.refinery.service.cluster.TopicPolicy;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.protocol.ApiKeys;

/** Whether a cluster grants a login what flows need. */
final class ClusterCheck {
  private static final String POLICY = "topic policy";
  private static final String TIMEOUTS = "timeouts";
  private static final String LOOK = "look at the brokers' logs, and run this again";

  /** The shortest session and the longest transaction of the services' own clients. */
  private static final int SESSION_MILLIS = 6_000;

  private static final int TRANSACTION_MILLIS = 30_000;

  private final KafkaSession kafka;
  private final Consumer<Diagnosis> report;
  private final Admin admin;
  private final FlowTopics unused = new FlowTopics("doctor", UUID.randomUUID().toString());

  private interface Check {
    Diagnosis run() throws IOException;
  }

  ClusterCheck(KafkaSession kafka, Consumer<Diagnosis> report) {
    this.kafka = kafka;
    this.report = report;
    Map<String, Object> settings = new HashMap<>(kafka.access().clientSettings());
    settings.put("request.timeout.ms", (int) KafkaSession.PATIENCE.toMillis());
    settings.put("default.api.timeout.ms", (int) KafkaSession.PATIENCE.toMillis());
    settings.put("enable.metrics.push", false);
    admin = Admin.create(settings);
  }

  void run(List<String> sources, List<String> targets) {
    AclCheck acls = new AclCheck(kafka.broker(), admin);
    String name = unused.application();
    attempt("topic acls", LOOK, () -> acls.ownTopics(name));
    for (String user : List.of("", "connect-")) {
      attempt(
          "group acls",
          "with fewer than three brokers, lower their offsets.topic.replication.factor",
          () -> acls.groups(user + Topics.PREFIX, user + name));
    }
    sources.forEach(topic -> attempt("source", LOOK, () -> acls.source(topic)));
    targets.forEach(topic -> attempt("target", LOOK, () -> acls.target(topic)));
    attempt(POLICY, LOOK, this::policy);
    attempt("topic ids", LOOK, this::topicIds);
    attempt(TransactionCheck.CHECK, LOOK, () -> TransactionCheck.of(kafka, name));
    attempt(TIMEOUTS, LOOK, this::timeouts);
    admin.close(Duration.ZERO);
  }

  private void attempt(String name, String fix, Check check) {
    try {
      report.accept(check.run());
    } catch (IOException | KafkaException fault) {
      report.accept(
          Diagnosis.problem(
              name, "the cluster gave no answer: " + kafka.redactor().causeOf(fault), fix));
    }
  }

  /** Tries a flow's compacted topic and its log, which ask the most of a policy. */
  private Diagnosis policy() {
    TopicPolicy policy = new TopicPolicy(admin, Cluster::answer);
    Set<String> changes = new TreeSet<>();
    List<NewTopic> granted = new ArrayList<>();
    try {
      for (String topic : unused.withoutState()) {
        new Replication(kafka.access())
            .create(
                topic,
                1,
                unused.settingsOf(topic),
                wanted -> {
                  NewTopic given = policy.granted(wanted);
                  granted.add(given);
                  changes.addAll(differences(wanted.configs(), given.configs()));
                });
      }
    } catch (AuthorizationException forbidden) {
      return Diagnosis.skipped(POLICY, "it cannot be tried without the ACL Create");
    } catch (InvalidReplicationFactorException | NumberFormatException tooMany) {
      return Diagnosis.problem(
          POLICY,
          "topics cannot have the replicas asked for: " + kafka.redactor().causeOf(tooMany),
          "lower or unset " + LoginCheck.variable("replication.factor"));
    } catch (PolicyViolationException refusal) {
      return Diagnosis.problem(
          POLICY,
          kafka.redactor().causeOf(refusal).replaceFirst("; have it allowed.*", ""),
          "allow compaction, and retention without an end, on topics that start with "
              + Topics.PREFIX);
    }
    int replicas = granted.get(0).replicationFactor();
    return Diagnosis.ok(
        POLICY,
        "topics get %s, and %s"
            .formatted(
                replicas < 0 ? "the default replicas" : "a replication factor of " + replicas,
                changes.isEmpty() ? "every setting asked for" : String.join(", ", changes)));
  }

  private static List<String> differences(Map<String, String> wanted, Map<String, String> given) {
    return wanted.keySet().stream()
        .filter(name -> !String.valueOf(wanted.get(name)).equals(given.get(name)))
        .map(name -> given.containsKey(name) ? name + "=" + given.get(name) : "the default " + name)
        .toList();
  }

  private Diagnosis topicIds() {
    int withIds = 10;
    boolean hasIds =
        kafka.broker().version(ApiKeys.METADATA) >= withIds
            && Cluster.answer(
                    admin.listTopics(new ListTopicsOptions().listInternal(true)).listings())
                .stream()
                .noneMatch(topic -> Uuid.ZERO_UUID.equals(topic.topicId()));
    return hasIds
        ? Diagnosis.ok("topic ids", "the cluster gives them")
        : Diagnosis.problem(
            "topic ids",
            "the cluster gives topics no ids, so Refinery would not start",
            "upgrade it to Kafka 2.8 or later, with an inter.broker.protocol.version as new");
  }

  private Diagnosis timeouts() throws IOException {
    Node any = kafka.broker().metadata(List.of()).brokers().iterator().next();
    ConfigResource resource = new ConfigResource(ConfigResource.Type.BROKER, any.idString());
    Config broker;
    try {
      broker = Cluster.answer(admin.describeConfigs(List.of(resource)).all()).get(resource);
    } catch (ApiException hidden) {
      broker = null;
    }
    ConfigEntry least = broker == null ? null : broker.get("group.min.session.timeout.ms");
    ConfigEntry most = broker == null ? null : broker.get("transaction.max.timeout.ms");
    if (least == null || most == null) {
      return Diagnosis.skipped(TIMEOUTS, "the login may not read the brokers' bounds");
    } else if (own("session.timeout.ms", SESSION_MILLIS) < Long.parseLong(least.value())) {
      return outOfBounds(least, "session.timeout.ms");
    } else if (own("transaction.timeout.ms", TRANSACTION_MILLIS) > Long.parseLong(most.value())) {
      return outOfBounds(most, "transaction.timeout.ms");
    }
    return Diagnosis.ok(TIMEOUTS, "those of sessions and transactions are within bounds");
  }

  private long own(String setting, int usual) {
    String value = kafka.access().clientSettings().getOrDefault(setting, usual).toString().strip();
    return value.matches("\\d{1,10}") ? Long.parseLong(value) : usual;
  }

  private static Diagnosis outOfBounds(ConfigEntry bound, String setting) {
    return Diagnosis.problem(
        TIMEOUTS,
        "the brokers' %s of %s shuts Refinery's clients out".formatted(bound.name(), bound.value()),
        "set " + LoginCheck.variable(setting) + "=" + bound.value());
  }
}
