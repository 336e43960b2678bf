package io.refinery.service.flow;

import io.refinery.connectors.text.TextLine;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamTarget;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Settles the columns of a topic of text. Its records name none, so their order must hold. */
final class TextColumns {
  private TextColumns() {}

  /** The version in which each target that gets only a source's lines, as they are, writes text. */
  static FlowVersion withLineTargets(FlowVersion draft, Function<List<RowSchema>, Plan> compile) {
    if (draft.sources().stream().noneMatch(source -> source.format() == Format.TEXT)) {
      return draft;
    }
    Plan plan =
        compile.apply(
            draft.sources().stream()
                .map(
                    source ->
                        source.format() == Format.TEXT ? TextLine.ROW_SCHEMA : RowSchema.UNKNOWN)
                .toList());
    Map<String, FrozenSchema> schemas = new HashMap<>();
    for (StreamTarget target : draft.targets()) {
      RowSchema rowSchema = plan.rowSchema(target.place());
      if (rowSchema.isClosed() && rowSchema.names().equals(TextLine.ROW_SCHEMA.names())) {
        schemas.put(
            target.topic(),
            TargetSchemas.unsettled(target.topic()).setColumns(rowSchema.names()).build());
      }
    }
    return new FlowVersion(0, draft.flow(), draft.sources(), schemas, null, Map.of(), List.of());
  }

  /** Columns that only the records name keep the places that the version before gave them. */
  static List<String> of(
      StreamTarget target, RowSchema rowSchema, Supplier<List<Row>> sample, List<String> before) {
    Span at = target.definition().node().nearest("format").span();
    if (target.format() == Format.TEXT && rowSchema.isClosed() && rowSchema.names().size() != 1) {
      throw new Refusal(
          at,
          "text holds one column, and the flow gives " + rowSchema.names().size(),
          "select one, or write another format");
    } else if (target.format() == Format.TEXT || rowSchema.isClosed()) {
      return rowSchema.names();
    }
    Set<String> columns = new LinkedHashSet<>(before);
    sample.get().stream()
        .map(Row::shape)
        .distinct()
        .forEach(shape -> columns.addAll(shape.names()));
    if (columns.isEmpty()
        && target.sources().stream()
            .anyMatch(source -> source.format() != Format.CSV && source.format() != Format.TSV)) {
      throw new Refusal(
          at,
          "nothing says yet in which order the cells of a line stand",
          "name the columns in a select step");
    }
    return List.copyOf(columns);
  }
}
