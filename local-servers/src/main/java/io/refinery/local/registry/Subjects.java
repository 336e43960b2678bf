package io.refinery.local.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the registry holds, and the rules for changing it. It serves one thread at a time. */
final class Subjects {
  /** The name under which the compatibility level of all subjects is kept. */
  static final String GLOBAL = "";

  private final Journal journal;
  private final Map<String, NavigableMap<Integer, Version>> subjects = new TreeMap<>();
  private final Map<String, Level> levels = new HashMap<>();
  // Ids outlive deletion, so that no id ever comes to mean another schema.
  private final Map<UUID, Integer> ids = new HashMap<>();

  Subjects(Journal journal) throws IOException {
    this.journal = journal;
    journal.replay(this::apply);
  }

  Stream<Version> all(boolean deletedToo) {
    return subjects.values().stream()
        .flatMap(versions -> versions.values().stream())
        .filter(version -> deletedToo || !version.deleted());
  }

  /** The subject's versions, oldest first. There is at least one. */
  List<Version> versions(String subject, boolean deletedToo) {
    List<Version> versions = held(subject, deletedToo);
    if (versions.isEmpty()) {
      throw new RegistryError(RegistryError.NO_SUBJECT, "Subject '" + subject + "' not found.");
    }
    return versions;
  }

  /** A version by its number, or {@code latest}. */
  Version version(String subject, String number, boolean deletedToo) {
    if (!number.matches("latest|-1|[1-9][0-9]{0,8}")) {
      throw new RegistryError(
          RegistryError.INVALID_VERSION, "A version is a number from 1, or \"latest\".");
    }
    List<Version> versions = versions(subject, deletedToo);
    return number.equals("latest") || number.equals("-1")
        ? versions.get(versions.size() - 1)
        : versions.stream()
            .filter(version -> version.number() == Integer.parseInt(number))
            .findFirst()
            .orElseThrow(
                () ->
                    new RegistryError(
                        RegistryError.NO_VERSION, "Version " + number + " not found."));
  }

  Definition define(JsonNode request) {
    return Definition.of(
        request, to -> version(to.subject(), String.valueOf(to.version()), true).schema());
  }

  Optional<Version> find(String subject, Definition schema, boolean deletedToo) {
    return held(subject, deletedToo).stream()
        .filter(version -> version.schema().guid().equals(schema.guid()))
        .findFirst();
  }

  List<String> objections(String subject, Definition schema) {
    return level(subject).objections(schema, held(subject, false));
  }

  Version register(String subject, Definition schema) {
    if (subject.isEmpty() || subject.chars().anyMatch(Character::isISOControl)) {
      throw new RegistryError(
          RegistryError.INVALID_SUBJECT, "A subject needs a name of printable characters.");
    }
    Optional<Version> known = find(subject, schema, false);
    if (known.isPresent()) {
      return known.get();
    }
    List<String> objections = objections(subject, schema);
    if (!objections.isEmpty()) {
      throw new RegistryError(
          RegistryError.INCOMPATIBLE,
          "The schema is incompatible with subject \"%s\" at level %s: %s"
              .formatted(subject, level(subject), String.join("; ", objections)));
    }
    int number = held(subject, true).stream().mapToInt(Version::number).max().orElse(0) + 1;
    int id = ids.getOrDefault(schema.guid(), ids.size() + 1);
    commit(change("register", subject).put("version", number).put("id", id).setAll(schema.json()));
    return version(subject, "latest", false);
  }

  List<Integer> deleteSubject(String subject, boolean permanent) {
    List<Version> versions = versions(subject, true);
    List<Version> live = held(subject, false);
    if (permanent && !live.isEmpty()) {
      throw new RegistryError(
          RegistryError.SUBJECT_NOT_SOFT_DELETED, "Soft-delete the subject first.");
    } else if (!permanent && live.isEmpty()) {
      throw new RegistryError(
          RegistryError.SUBJECT_SOFT_DELETED, "The subject is soft-deleted already.");
    }
    return delete(subject, permanent ? versions : live, permanent);
  }

  int deleteVersion(String subject, String number, boolean permanent) {
    Version version = version(subject, number, permanent || number.matches("[0-9]+"));
    if (permanent && !version.deleted()) {
      throw new RegistryError(
          RegistryError.VERSION_NOT_SOFT_DELETED, "Soft-delete the version first.");
    } else if (!permanent && version.deleted()) {
      throw new RegistryError(
          RegistryError.VERSION_SOFT_DELETED, "The version is soft-deleted already.");
    }
    return delete(subject, List.of(version), permanent).get(0);
  }

  List<Integer> referrers(Version target, boolean deletedToo) {
    Definition.Reference reference = new Definition.Reference(target.subject(), target.number());
    return all(deletedToo)
        .filter(version -> version.schema().references().contains(reference))
        .map(Version::id)
        .distinct()
        .toList();
  }

  Level level(String subject) {
    return levels.getOrDefault(subject, levels.getOrDefault(GLOBAL, Level.BACKWARD));
  }

  boolean hasOwnLevel(String subject) {
    return subject.equals(GLOBAL) || levels.containsKey(subject);
  }

  void setLevel(String subject, @Nullable Level level) {
    commit(change("level", subject).put("level", level == null ? null : level.name()));
  }

  private List<Integer> delete(String subject, List<Version> versions, boolean permanent) {
    if (versions.stream().anyMatch(version -> !referrers(version, permanent).isEmpty())) {
      throw new RegistryError(
          RegistryError.REFERENCED, "Other schemas refer to '" + subject + "'.");
    }
    List<Integer> numbers = versions.stream().map(Version::number).toList();
    ObjectNode change = change(permanent ? "purge" : "delete", subject);
    numbers.forEach(change.putArray("versions")::add);
    commit(change);
    return numbers;
  }

  private List<Version> held(String subject, boolean deletedToo) {
    return subjects.getOrDefault(subject, Collections.emptyNavigableMap()).values().stream()
        .filter(version -> deletedToo || !version.deleted())
        .toList();
  }

  private static ObjectNode change(String kind, String subject) {
    return JsonNodeFactory.instance.objectNode().put("change", kind).put("subject", subject);
  }

  private void commit(JsonNode change) {
    try {
      journal.append(change);
    } catch (IOException e) {
      throw new RegistryError(
          RegistryError.STORE_FAILED, "The change could not be saved: " + e.getMessage());
    }
    apply(change);
  }

  private void apply(JsonNode change) {
    String subject = change.path("subject").asText();
    Map<Integer, Version> versions = subjects.computeIfAbsent(subject, name -> new TreeMap<>());
    Stream<Integer> numbers = change.path("versions").valueStream().map(JsonNode::asInt);
    switch (change.path("change").asText()) {
      case "register" -> {
        int number = change.path("version").asInt();
        int id = change.path("id").asInt();
        Definition schema = define(change);
        ids.put(schema.guid(), id);
        versions.put(number, new Version(subject, number, id, schema, false));
      }
      case "delete" ->
          numbers.forEach(number -> versions.computeIfPresent(number, (n, v) -> v.softDeleted()));
      case "purge" -> numbers.forEach(versions::remove);
      case "level" ->
          levels.compute(
              subject,
              (name, old) ->
                  change.hasNonNull("level") ? Level.named(change.get("level").asText()) : null);
      default -> throw new IllegalStateException("unknown change in the journal: " + change);
    }
  }
}
