package io.refinery.connectors.envelope;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The row inside an envelope.
 *
 * @param event the record as it came
 * @param name what the envelope calls its type
 */
public record Payload(
    Fields event, Shape shape, List<@Nullable Object> values, @Nullable String name)
    implements Fields, RecordType {

  /** A value that is no object is a row of one column, which has this name. */
  static Reading of(
      Fields event,
      @Nullable Object value,
      String column,
      @Nullable String name,
      ShapeCache shapes) {
    Map<?, ?> members =
        value instanceof Map<?, ?> object
            ? object
            : value == null ? Map.of() : Map.of(column, value);
    if (members.size() > Limits.COLUMNS) {
      return new Reading.Unreadable("it has more fields than the limit of " + Limits.COLUMNS);
    }
    ByteSink spelling = new ByteSink(256);
    members.keySet().forEach(member -> Json.write(member, spelling));
    Shape shape =
        shapes.of(
            spelling, () -> Shape.of(members.keySet().stream().map(String::valueOf).toList()));
    return new Payload(event, shape, new ArrayList<@Nullable Object>(members.values()), name);
  }

  @Override
  public @Nullable Object value(int field) {
    return values.get(field);
  }

  @Override
  public RecordType type() {
    return this;
  }

  @Override
  public byte[] bytes() {
    return event.bytes();
  }
}
