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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Settles the schemas of a flow's targets. All are found fit before any is registered. */
final class TargetSchemas {
  private final SchemaRegistry registry;
  private final Map<String, FrozenSchema> before;
  private final Map<String, FrozenSchema.Builder> frozen = new LinkedHashMap<>();
  private final Map<String, SchemaProposal> proposals = new LinkedHashMap<>();
  private final List<Problem> notes = new ArrayList<>();
  private boolean isRegistryAway;

  /** The schemas before are those of the flow's latest version, by topic. */
  TargetSchemas(
      List<StreamTarget> targets,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      SourceSamples samples,
      Map<String, FrozenSchema> before,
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
    FrozenSchema earlier = before.getOrDefault(topic, unsettled(topic).build());
    if (target.key() != null
        && target.keyFormat() == KeyFormat.JSON
        && hasJsonSchema(target, topic + "-key", earlier.getJsonKeys())) {
      frozenOf(topic).setJsonKeys(true);
    }
    if (target.key() != null
        && target.keyFormat() != KeyFormat.STRING
        && (target.keyFormat() != KeyFormat.JSON || frozen.containsKey(topic))) {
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
          && !hasJsonSchema(target, topic + "-value", earlier.getJsonValues())) {
        return;
      }
      frozenOf(topic).setJsonValues(true);
    }
    proposals.put(
        topic,
        new SchemaProposal(
            registry, target, type, rowSchema, rehearsal.get().rows(stream.place()), sources));
  }

  /** Plain JSON needs no registry, so only a target that had a schema before waits for one. */
  private boolean hasJsonSchema(Target target, String subject, boolean hadOne) {
    try {
      SchemaRegistry.Latest latest = isRegistryAway && !hadOne ? null : registry.latest(subject);
      return latest != null && latest.schema().type() == SchemaType.JSON;
    } catch (RegistryRefusal refusal) {
      throw new Refusal(
          target.node().nearest("topic").span(),
          Values.quote(subject) + " cannot be used: " + refusal.reason(),
          "mend the schema, or write to another topic");
    } catch (UnavailableException away) {
      if (hadOne) {
        throw away;
      }
      isRegistryAway = true;
      notes.add(
          new Problem(
              target.node().nearest("topic").span(),
              "JSON is written without a schema, as " + away.reason(),
              null));
      return false;
    }
  }

  private FrozenSchema.Builder frozenOf(String topic) {
    return frozen.computeIfAbsent(topic, TargetSchemas::unsettled);
  }
}
