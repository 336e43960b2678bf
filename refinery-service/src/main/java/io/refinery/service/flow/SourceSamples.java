package io.refinery.service.flow;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import java.util.function.Function;

/** A sample of each of a flow's sources, in their order. */
record SourceSamples(List<SourceSample> all) {
  static SourceSamples take(
      List<StreamSource> sources,
      Function<StreamSource, List<String>> topicsOf,
      TopicLookup topics,
      SchemaRegistry registry) {
    return new SourceSamples(
        sources.stream()
            .map(source -> SourceSample.take(source, topicsOf.apply(source), topics, registry))
            .toList());
  }

  /** A sample cannot show that a name is a slip in a text that was accepted before. */
  List<RowSchema> rowSchemas(boolean acceptedBefore) {
    return all.stream()
        .map(SourceSample::rowSchema)
        .map(
            input ->
                acceptedBefore && input.extent() == RowSchema.Extent.SAMPLED
                    ? new RowSchema(
                        input.columns().stream().map(column -> column.holding(null)).toList(),
                        RowSchema.Extent.OPEN)
                    : input)
        .toList();
  }

  List<Row> rows() {
    return all.stream().flatMap(sample -> sample.rows().stream()).toList();
  }

  /** Those of the sources that lead to a target, each one's newest first. */
  List<WireSchema> schemasOf(StreamTarget target) {
    return target.sources().stream()
        .flatMap(source -> all.get(source.place()).schemas().stream())
        .distinct()
        .toList();
  }
}
