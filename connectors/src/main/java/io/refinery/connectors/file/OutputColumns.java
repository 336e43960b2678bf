package io.refinery.connectors.file;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a file being written. Rows of an open schema may add more. */
public final class OutputColumns {
  public static final Failure NO_PLACE =
      new Failure(
          "it has a column for which the file has no place, within the limit of " + Limits.COLUMNS);

  private final RowSchema rowSchema;
  private final Map<String, Integer> places = new LinkedHashMap<>();
  private final PerShape<Optional<int[]>> byShape = new PerShape<>(this::arrange);

  public OutputColumns(RowSchema rowSchema) {
    this.rowSchema = rowSchema;
    rowSchema.names().forEach(name -> places.putIfAbsent(name, places.size()));
  }

  public static Failure halfCharacterIn(String column) {
    return Failure.of(column, "holds half a character, which UTF-8 cannot");
  }

  public List<String> names() {
    return List.copyOf(places.keySet());
  }

  /**
   * For each column so far, its position in rows of this shape or {@link Shape#ABSENT}. Null if one
   * of the shape's columns can have no place.
   */
  public int @Nullable [] positionsIn(Shape shape) {
    return byShape.of(shape).orElse(null);
  }

  private Optional<int[]> arrange(Shape shape) {
    Map<Integer, Integer> taken = new HashMap<>();
    Set<String> own = Set.copyOf(shape.names());
    for (int position = 0; position < shape.size(); position++) {
      String name = shape.name(position);
      Column known = places.containsKey(name) ? null : rowSchema.find(name);
      if (known != null
          && !own.contains(known.name())
          && !taken.containsKey(places.get(known.name()))) {
        name = known.name();
      } else if (!places.containsKey(name)) {
        if (rowSchema.extent() == RowSchema.Extent.NAMED || places.size() >= Limits.COLUMNS) {
          return Optional.empty();
        }
        places.put(name, places.size());
      }
      taken.put(places.get(name), position);
    }
    return Optional.of(
        IntStream.range(0, places.size())
            .map(place -> taken.getOrDefault(place, Shape.ABSENT))
            .toArray());
  }
}
