package io.refinery.service.flow;

import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.connectors.registry.RegistryRefusal;
import io.refinery.connectors.registry.SchemaProposal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import io.refinery.schemas.SchemaType;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles the schemas of a flow's targets. All are found fit before any is registered. */
final class TargetSchemas {
  private final SchemaRegistry registry;
  private final @Nullable Map<String, FrozenSchema> before;
  private final Map<String, FrozenSchema.Builder> frozen = new LinkedHashMap<>();
  private final Map<String, SchemaProposal> proposals = new LinkedHashMap<>();
  private final List<Problem> notes = new ArrayList<>();
  private @Nullable UnavailableException outage;

  /** The schemas before are those of the flow's latest version, by topic; a new flow has null. */
  TargetSchemas(
      List<StreamTarget> targets,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      SourceSamples samples,
      @Nullable Map<String, FrozenSchema> before,
      SchemaRegistry registry) {
    this.registry = registry;
    this.before = before;
    for (StreamTarget stream : targets) {
      if (!stream.definition().takesTypedRows()) {
        settle(stream, plan.rowSchema(stream.place()), rehearsal, samples.schemasOf(stream));
      }
    }
  }

  static FrozenSchema.Builder unsettled(String topic) {
    return FrozenSchema.newBuilder().setTopic(topic).setId(0).setText("");
  }

  static Map<String, FrozenSchema> byTopic(List<FrozenSchema> schemas) {
    return schemas.stream().collect(Collectors.toMap(FrozenSchema::getTopic, each -> each));
  }

  void register() {
    proposals.forEach(
        (topic, proposal) -> {
          RegisteredSchema registered = proposal.accept();
          // The others only gain fields, so their writers go by the subject's newest version.
          if (registered != null && registered.schema().type() == SchemaType.AVRO) {
            frozenOf(topic).setId(registered.id());
            frozenOf(topic).setText(registered.schema().text().text());
          }
        });
  }

  List<FrozenSchema> frozen() {
    return frozen.values().stream().map(FrozenSchema.Builder::build).toList();
  }

  List<Problem> notes() {
    return Stream.concat(
            notes.stream(),
            proposals.values().stream().flatMap(proposal -> proposal.notes().stream()))
        .toList();
  }

  private void settle(
      StreamTarget stream,
      RowSchema rowSchema,
      Supplier<OutputSampler> rehearsal,
      List<WireSchema> sources) {
    Target target = stream.definition();
    String topic = stream.topic();
    FrozenSchema earlier =
        Objects.requireNonNullElse(
            before == null ? null : before.get(topic), unsettled(topic).build());
    if (target.key() != null
        && target.keyFormat() == KeyFormat.JSON
        && hasJsonSchema(stream, "-key", earlier.getJsonKeys())) {
      frozenOf(topic).setJsonKeys(true);
    }
    if (target.key() != null
        && target.keyFormat() != KeyFormat.STRING
        && (target.keyFormat() != KeyFormat.JSON
            || (frozen.containsKey(topic) && frozenOf(topic).getJsonKeys()))) {
      SchemaProposal.checkKeys(
          registry,
          target,
          SchemaType.valueOf(target.keyFormat().name()),
          rehearsal.get().keys(stream.place()));
    }
    SchemaType type = ValueReader.schemaType(stream.format());
    if (type == null) {
      frozenOf(topic)
          .setColumns(
              TextColumns.of(
                  stream,
                  rowSchema,
                  () -> rehearsal.get().rows(stream.place()),
                  earlier.getColumns()));
      return;
    } else if (type == SchemaType.JSON) {
      if (!target.namesSubjects()
          && sources.stream().noneMatch(source -> source.type() == type)
          && !hasJsonSchema(stream, "-value", earlier.getJsonValues())) {
        return;
      }
      frozenOf(topic).setJsonValues(true);
    }
    proposals.put(
        topic,
        new SchemaProposal(
            registry, target, type, rowSchema, rehearsal.get().rows(stream.place()), sources));
  }

  /** While the registry is away, an edit is not checked, and a new flow's writers will ask it. */
  private boolean hasJsonSchema(StreamTarget stream, String suffix, boolean hadOne) {
    Span at = stream.definition().node().nearest("topic").span();
    String subject = stream.topic() + suffix;
    UnavailableException away = outage;
    if (away == null) {
      try {
        return registry.hasJsonSchema(subject);
      } catch (RegistryRefusal refusal) {
        throw new Refusal(
            at,
            Values.quote(subject) + " cannot be used: " + refusal.reason(),
            "mend the schema, or write to another topic");
      } catch (UnavailableException met) {
        away = met;
        outage = met;
      }
    }
    if (!hadOne && !registry.isKnownToExist()) {
      return false;
    } else if (before != null) {
      throw away;
    }
    frozenOf(stream.topic()).setUnasked(true);
    String unknown =
        "it is not known whether %s has a JSON Schema, as %s; the flow will wait for it";
    notes.add(new Problem(at, unknown.formatted(Values.quote(subject), away.reason()), null));
    return false;
  }

  private FrozenSchema.Builder frozenOf(String topic) {
    return frozen.computeIfAbsent(topic, TargetSchemas::unsettled);
  }
}
