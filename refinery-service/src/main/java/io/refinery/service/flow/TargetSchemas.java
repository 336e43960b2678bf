package io.refinery.service.flow;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.connectors.registry.SchemaProposal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Settles the schemas of a flow's Avro targets. All are found fit before any is registered. */
final class TargetSchemas {
  private final List<FrozenSchema> frozen = new ArrayList<>();
  private final Map<String, SchemaProposal> proposals = new LinkedHashMap<>();

  TargetSchemas(
      List<StreamTarget> targets,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      SourceSamples samples,
      SchemaRegistry registry) {
    for (StreamTarget stream : targets) {
      Target target = stream.definition();
      int place = stream.place();
      if (target.key() != null && target.keyFormat() == KeyFormat.AVRO) {
        SchemaProposal.checkKeys(registry, target, rehearsal.get().keys(place));
      }
      if (!target.takesTypedRows() && stream.format() == Format.AVRO) {
        proposals.put(
            stream.topic(),
            new SchemaProposal(
                registry,
                target,
                plan.rowSchema(place),
                rehearsal.get().rows(place),
                samples.schemasOf(stream)));
      }
    }
  }

  void register() {
    proposals.forEach(this::accept);
  }

  static Map<String, RegisteredSchema> thaw(List<FrozenSchema> schemas) {
    return schemas.stream()
        .collect(
            Collectors.toMap(
                FrozenSchema::getTopic,
                each ->
                    new RegisteredSchema(each.getId(), AvroTypes.parser().parse(each.getText()))));
  }

  List<FrozenSchema> frozen() {
    return frozen;
  }

  List<Problem> notes() {
    return proposals.values().stream().flatMap(proposal -> proposal.notes().stream()).toList();
  }

  private void accept(String topic, SchemaProposal proposal) {
    RegisteredSchema registered = proposal.accept();
    if (registered != null) {
      frozen.add(new FrozenSchema(topic, registered.id(), registered.schema().toString()));
    }
  }
}
