package io.refinery.service.doctor;

import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Diagnosis;
import io.refinery.service.cluster.Cluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataResponse;

/** Whether the login has the ACLs that the manual lists. It asks about names that nothing has. */
final class AclCheck {
  private static final Pattern WORD = Pattern.compile("_?([a-z])([a-z]*)");

  private final BrokerConnection broker;
  private final Admin admin;

  AclCheck(BrokerConnection broker, Admin admin) {
    this.broker = broker;
    this.admin = admin;
  }

  Diagnosis ownTopics(String unused) throws IOException {
    return topic(
        "topic acls",
        describe(unused),
        "topics that start with " + Topics.PREFIX,
        List.of(CREATE, READ, WRITE, DELETE, ALTER, ALTER_CONFIGS));
  }

  Diagnosis source(String name) throws IOException {
    MetadataResponse.TopicMetadata found = describe(name);
    Diagnosis acls = topic("source", found, "the topic " + name, List.of(READ, DESCRIBE_CONFIGS));
    return acls.fix() == null && found.error() == Errors.UNKNOWN_TOPIC_OR_PARTITION
        ? Diagnosis.warning(
            "source", "there is no topic " + name + ", so a flow would wait for it", "create it")
        : acls;
  }

  Diagnosis target(String name) throws IOException {
    MetadataResponse.TopicMetadata found = describe(name);
    return topic(
        "target",
        found,
        "the topic " + name,
        found.error() == Errors.NONE
            ? List.of(READ, WRITE, DESCRIBE_CONFIGS)
            : List.of(CREATE, READ, WRITE, DESCRIBE_CONFIGS));
  }

  /** A member's leaving takes Read. The broker looks at the ACLs before it looks for the group. */
  Diagnosis groups(String prefix, String unused) {
    var leaving = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("nobody")));
    List<AclOperation> missing = new ArrayList<>();
    if (isForbidden(admin.removeMembersFromConsumerGroup(unused, leaving).all())) {
      missing.add(READ);
    }
    if (isForbidden(admin.deleteConsumerGroups(List.of(unused)).all())) {
      missing.add(DELETE);
    }
    return verdict(
        "group acls", "groups that start with " + prefix, List.of(READ, DELETE), missing);
  }

  private MetadataResponse.TopicMetadata describe(String topic) throws IOException {
    return broker.metadata(List.of(topic)).topicMetadata().iterator().next();
  }

  private Diagnosis topic(
      String check, MetadataResponse.TopicMetadata found, String what, List<AclOperation> needed) {
    if (found.error() == Errors.INVALID_TOPIC_EXCEPTION) {
      return Diagnosis.problem(
          check, found.topic() + " cannot be a topic's name", "use letters, digits, ., _ and -");
    }
    int granted =
        found.error() == Errors.TOPIC_AUTHORIZATION_FAILED ? 0 : found.authorizedOperations();
    if (found.error() != Errors.TOPIC_AUTHORIZATION_FAILED && !has(granted, DESCRIBE)) {
      return Diagnosis.warning(
          check,
          "the cluster does not tell what is allowed on " + what,
          "see to it that the login has " + names(needed));
    }
    return verdict(
        check,
        what,
        needed,
        needed.stream()
            .filter(each -> each == CREATE ? !mayCreate(found.topic()) : !has(granted, each))
            .toList());
  }

  private static boolean has(int operations, AclOperation one) {
    return (operations & 1 << one.code()) != 0;
  }

  /** This may also be granted on the whole cluster, which a topic's operations do not show. */
  private boolean mayCreate(String topic) {
    NewTopic any = new NewTopic(topic, Optional.empty(), Optional.empty());
    return !isForbidden(
        admin.createTopics(List.of(any), new CreateTopicsOptions().validateOnly(true)).all());
  }

  private static boolean isForbidden(Future<?> request) {
    try {
      Cluster.answer(request);
      return false;
    } catch (TimeoutException silence) {
      throw silence;
    } catch (ApiException refusal) {
      return refusal instanceof AuthorizationException;
    }
  }

  private static Diagnosis verdict(
      String check, String what, List<AclOperation> needed, List<AclOperation> missing) {
    return missing.isEmpty()
        ? Diagnosis.ok(check, names(needed) + " on " + what)
        : Diagnosis.problem(
            check,
            "the login lacks an ACL on " + what,
            "grant it " + names(missing) + " on " + what);
  }

  /** As {@code kafka-acls} spells them. */
  private static String names(List<AclOperation> operations) {
    return operations.stream()
        .map(operation -> WORD.matcher(operation.name().toLowerCase(Locale.ROOT)))
        .map(words -> words.replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT) + "$2"))
        .collect(Collectors.joining(", "));
  }
}
