package io.refinery.connectors.debezium;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row as an event shows it, before or after its change, with its values read by their types. */
final class RowImage {
  private final Shape shape;
  private final ConnectType type;
  private final @Nullable Object[] stored;
  private final @Nullable Object[] values;
  private final Map<String, String> unavailable = new LinkedHashMap<>(0);

  /** A large value that the image lacks is taken from the earlier one, if that has it. */
  RowImage(Shape shape, Map<?, ?> columns, Map<?, ?> earlier, ConnectType type) {
    this.shape = shape;
    this.type = type;
    stored = columns.values().toArray();
    values = new Object[stored.length];
    for (int field = 0; field < stored.length; field++) {
      String name = shape.name(field);
      Object former = earlier.get(name);
      Object value = stored[field];
      if (UnavailableValues.isUnavailable(value)
          && !UnavailableValues.mayBeFiller(former, former, type.member(name))) {
        value = former;
      }
      Object read =
          UnavailableValues.isUnavailable(value)
              ? new Failure(UnavailableValues.WHY)
              : type.member(name).read(hasSchema() ? value : Infinities.spelt(value));
      if (read instanceof Failure failure) {
        unavailable.put(name, failure.reason());
      } else {
        values[field] = read;
      }
    }
  }

  /** The columns that read as null only because their values cannot be had, with the reasons. */
  Map<String, String> unavailable() {
    return unavailable;
  }

  Type typeOf(int field) {
    return type.member(shape.name(field)).type();
  }

  boolean mayBeFiller(int field) {
    return UnavailableValues.mayBeFiller(
        values[field], stored[field], type.member(shape.name(field)));
  }

  boolean hasSchema() {
    return !type.members().isEmpty();
  }

  Shape shape() {
    return shape;
  }

  @Nullable Object value(int field) {
    return values[field];
  }

  /** A local timestamp is spelt without a zone, so that {@code convert} can give it one. */
  @Nullable String spelling(int field) {
    SemanticType semantic = type.member(shape.name(field)).semantic();
    return values[field] instanceof Instant instant
            && semantic != null
            && semantic.isLocalTimestamp()
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC))
        : null;
  }
}
