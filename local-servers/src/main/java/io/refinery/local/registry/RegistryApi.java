package io.refinery.local.registry;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.schemas.SchemaType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The part of Confluent's REST API that clients use. Each answer is a value to send as JSON. */
final class RegistryApi {
  private final Subjects subjects;
  private final Map<String, Function<Request, Object>> routes;

  RegistryApi(Subjects subjects) {
    this.subjects = subjects;
    routes =
        Map.ofEntries(
            entry("GET ", request -> Map.of()),
            entry("GET mode", request -> Map.of("mode", "READWRITE")),
            entry("GET contexts", request -> List.of(".")),
            entry(
                "GET schemas",
                request -> listed(request).map(each -> describe(each, request)).toList()),
            entry("GET schemas/types", request -> SchemaType.values()),
            entry("GET schemas/ids/_", request -> describe(withId(request).get(0), request)),
            entry("GET schemas/guids/_", request -> describe(withId(request).get(0), request)),
            entry("GET schemas/ids/_/schema", request -> text(withId(request).get(0), request)),
            entry("GET schemas/ids/_/subjects", request -> names(usesOfId(request))),
            entry("GET schemas/ids/_/versions", this::placesOfId),
            entry("GET subjects", request -> names(listed(request))),
            entry("POST subjects/_", this::lookUp),
            entry("DELETE subjects/_", this::deleteSubject),
            entry("GET subjects/_/versions", this::numbers),
            entry("POST subjects/_/versions", this::register),
            entry("GET subjects/_/versions/_", request -> describe(version(request), request)),
            entry("GET subjects/_/versions/_/schema", request -> text(version(request), request)),
            entry(
                "GET subjects/_/versions/_/referencedby",
                request -> subjects.referrers(version(request), false)),
            entry("DELETE subjects/_/versions/_", this::deleteVersion),
            entry("POST compatibility/subjects/_/versions", this::checkCompatibility),
            entry("POST compatibility/subjects/_/versions/_", this::checkCompatibility),
            entry("GET config", this::level),
            entry("GET config/_", this::level),
            entry("PUT config", this::setLevel),
            entry("PUT config/_", this::setLevel),
            entry("DELETE config", this::unsetLevel),
            entry("DELETE config/_", this::unsetLevel));
  }

  /** A schema's own text, to be sent as it is. */
  record Verbatim(String text) {}

  synchronized Object answer(Request request) {
    return routes.entrySet().stream()
        .filter(route -> request.is(route.getKey()))
        .findFirst()
        .orElseThrow(() -> new RegistryError(RegistryError.NO_SUCH_PATH, "HTTP 404 Not Found"))
        .getValue()
        .apply(request);
  }

  private Stream<Version> listed(Request request) {
    String prefix = request.query().getOrDefault("subjectPrefix", "").replace(":*:", "");
    return subjects.all(request.deletedToo()).filter(each -> each.subject().startsWith(prefix));
  }

  private List<Version> withId(Request request) {
    String wanted = request.segment(2);
    Function<Version, Object> idOf =
        request.segment(1).equals("guids") ? each -> each.schema().guid() : Version::id;
    List<Version> versions =
        subjects
            .all(true)
            .filter(each -> idOf.apply(each).toString().equalsIgnoreCase(wanted))
            .toList();
    if (versions.isEmpty()) {
      throw new RegistryError(RegistryError.NO_SCHEMA, "Schema " + wanted + " not found");
    }
    return versions;
  }

  private Stream<Version> usesOfId(Request request) {
    return withId(request).stream().filter(each -> request.deletedToo() || !each.deleted());
  }

  private Object placesOfId(Request request) {
    return usesOfId(request)
        .map(each -> Map.of("subject", each.subject(), "version", each.number()))
        .toList();
  }

  private Version version(Request request) {
    return subjects.version(request.segment(1), request.segment(3), request.deletedToo());
  }

  private Object numbers(Request request) {
    return subjects.versions(request.segment(1), request.deletedToo()).stream()
        .map(Version::number)
        .toList();
  }

  private Object lookUp(Request request) {
    String subject = subjects.versions(request.segment(1), request.deletedToo()).get(0).subject();
    return subjects
        .find(subject, subjects.define(request.body()), request.deletedToo())
        .map(each -> describe(each, request))
        .orElseThrow(() -> new RegistryError(RegistryError.NO_SCHEMA, "Schema not found"));
  }

  private Object register(Request request) {
    if (request.body().path("id").asInt() > 0) {
      throw new RegistryError(RegistryError.NOT_PERMITTED, "This registry chooses ids itself.");
    }
    return describe(
        subjects.register(request.segment(1), subjects.define(request.body())), request);
  }

  private Object deleteSubject(Request request) {
    return subjects.deleteSubject(request.segment(1), request.flag("permanent"));
  }

  private Object deleteVersion(Request request) {
    return subjects.deleteVersion(
        request.segment(1), request.segment(3), request.flag("permanent"));
  }

  private Object checkCompatibility(Request request) {
    String subject = request.segment(2);
    String number = request.path().size() > 4 ? request.segment(4) : null;
    Definition schema = subjects.define(request.body());
    boolean isNew = subjects.all(false).noneMatch(each -> each.subject().equals(subject));
    List<String> objections =
        number == null || (isNew && number.equals("latest"))
            ? subjects.objections(subject, schema)
            : subjects
                .level(subject)
                .objections(schema, List.of(subjects.version(subject, number, false)));
    return request.flag("verbose")
        ? Map.of("is_compatible", objections.isEmpty(), "messages", objections)
        : Map.of("is_compatible", objections.isEmpty());
  }

  private Object level(Request request) {
    String subject = configured(request);
    if (!subjects.hasOwnLevel(subject) && !request.flag("defaultToGlobal")) {
      throw new RegistryError(
          RegistryError.NO_SUBJECT_LEVEL,
          "Subject '" + subject + "' has no compatibility level of its own.");
    }
    return Map.of("compatibilityLevel", subjects.level(subject));
  }

  private Object setLevel(Request request) {
    Level level = Level.named(request.body().path("compatibility").asText());
    subjects.setLevel(configured(request), level);
    return Map.of("compatibility", level);
  }

  private Object unsetLevel(Request request) {
    Object before = level(request);
    subjects.setLevel(configured(request), null);
    return before;
  }

  private static String configured(Request request) {
    return request.path().size() > 1 ? request.segment(1) : Subjects.GLOBAL;
  }

  private static List<String> names(Stream<Version> versions) {
    return versions.map(Version::subject).distinct().toList();
  }

  private static Verbatim text(Version version, Request request) {
    return new Verbatim(version.schema().formatted(request.query().get("format")));
  }

  private static ObjectNode describe(Version version, Request request) {
    return version
        .schema()
        .json()
        .deepCopy()
        .put("schema", text(version, request).text())
        .put("subject", version.subject())
        .put("version", version.number())
        .put("id", version.id())
        .put("guid", version.schema().guid().toString());
  }
}
