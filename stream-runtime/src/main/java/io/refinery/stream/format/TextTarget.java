package io.refinery.stream.format;

import io.refinery.connectors.delimited.DelimitedRecords;
import io.refinery.connectors.text.TextLine;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a row as a text, or as a line of cells in the order that was settled at publish. */
final class TextTarget implements TargetWriter {
  /** Where each of the target's columns is in rows of one shape, and a column that has no cell. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Layout(int[] positions, @Nullable String extra) {}

  private final StreamTarget target;
  private final TargetWriter json;
  private final char delimiter;
  private final PerShape<Layout> layouts;

  TextTarget(StreamTarget target, TargetWriter json) {
    this.target = target;
    this.json = json;
    delimiter =
        DelimitedRecords.delimiter(target.format(), target.definition().delimiter()).charAt(0);
    FrozenSchema settled = target.schema();
    layouts =
        new PerShape<>(
            shape ->
                layout(
                    shape,
                    settled == null || settled.getColumns().isEmpty()
                        ? shape.names()
                        : settled.getColumns()));
  }

  private static Layout layout(Shape shape, List<String> columns) {
    int[] positions = columns.stream().mapToInt(shape::find).toArray();
    Set<Integer> placed = IntStream.of(positions).boxed().collect(Collectors.toSet());
    return new Layout(
        positions,
        IntStream.range(0, shape.size())
            .filter(position -> !placed.contains(position))
            .mapToObj(shape::name)
            .findFirst()
            .orElse(null));
  }

  @Override
  public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
    Failure failure;
    if (target.format() == Format.TEXT) {
      failure = TextLine.write(row, out);
    } else {
      Layout layout = layouts.of(row.shape());
      if (layout.extra != null && target.definition().onNewColumn() != Target.OnNewColumn.IGNORE) {
        return new Reject(
            Reject.TARGET,
            layout.extra,
            "the target's lines have no cell for "
                + Values.quote(layout.extra)
                + "; give it a place with select, or drop it");
      }
      failure = DelimitedRecords.write(row, layout.positions, delimiter, out);
    }
    return failure == null ? null : new Reject(Reject.TARGET, null, failure.reason());
  }

  @Override
  public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
    return json.key(key, headers, out);
  }
}
