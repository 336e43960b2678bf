package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's rows as JSON Lines that lose nothing. A row is an object, read by its columns' types.
 * Where there is more to say, it is a list of that object and another with: {@code spelt}, how the
 * input spelt values; {@code tagged}, the columns written as {@link TaggedValues}; and {@code
 * text}, if the row differs in that from the dataset.
 */
final class RowLines {
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<Conversion> conversions;
  private final boolean text;

  RowLines(RowSchema rowSchema, boolean text) {
    rowSchema.names().forEach(name -> positions.put(name, positions.size()));
    conversions = rowSchema.columns().stream().map(column -> Conversion.to(column.type())).toList();
    this.text = text;
  }

  String write(Fields row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    Map<String, String> spelt = new LinkedHashMap<>();
    List<String> tagged = new ArrayList<>();
    for (int field = 0; field < row.shape().size(); field++) {
      String name = row.shape().name(field);
      Object value = row.value(field);
      String spelling = row.spelling(field);
      Object reread = conversions.get(position(name)).apply(Json.parse(Json.write(value)));
      if (Objects.equals(value, reread)) {
        values.put(name, value);
      } else {
        values.put(name, TaggedValues.tag(value));
        tagged.add(name);
      }
      if (spelling != null) {
        spelt.put(name, spelling);
      }
    }
    Map<String, Object> more = new LinkedHashMap<>();
    if (!spelt.isEmpty()) {
      more.put("spelt", spelt);
    }
    if (!tagged.isEmpty()) {
      more.put("tagged", tagged);
    }
    if (row.isText() != text) {
      more.put("text", row.isText());
    }
    return Json.write(more.isEmpty() ? values : List.of(values, more));
  }

  /** Throws a {@link DataRefusal} that says what is wrong with the line. */
  void read(String line, PartFile.Writer into) throws IOException {
    Object parsed = Json.parse(line);
    List<?> pair = parsed instanceof List<?> list ? list : Arrays.asList(parsed, Map.of());
    if (parsed instanceof Failure failure) {
      throw new DataRefusal(failure.reason());
    }
    if (pair.size() != 2
        || !(pair.get(0) instanceof Map<?, ?> values)
        || !(pair.get(1) instanceof Map<?, ?> more)) {
      throw new DataRefusal("a row is a JSON object");
    }
    Map<?, ?> spelt = more.get("spelt") instanceof Map<?, ?> given ? given : Map.of();
    List<?> tagged = more.get("tagged") instanceof List<?> given ? given : List.of();
    for (Map.Entry<?, ?> cell : values.entrySet()) {
      String name = String.valueOf(cell.getKey());
      int position = position(name);
      Object given = tagged.contains(name) ? untag(name, cell.getValue()) : cell.getValue();
      Object value = conversions.get(position).apply(given);
      if (value instanceof Failure failure) {
        throw new DataRefusal("column " + Values.quote(name) + ": " + failure.reason());
      }
      into.cell(position, value, spelt.get(name) instanceof String spelling ? spelling : null);
    }
    into.endRow(more.get("text") instanceof Boolean given ? given : text);
  }

  private static @Nullable Object untag(String name, @Nullable Object tagged) {
    try {
      return TaggedValues.untag(tagged);
    } catch (IllegalArgumentException e) {
      throw new DataRefusal(
          "column " + Values.quote(name) + " is tagged, but not written as TYPE:VALUE");
    }
  }

  private int position(String name) {
    Integer position = positions.get(name);
    if (position == null) {
      throw new DataRefusal("the dataset has no column " + Values.quote(name));
    }
    return position;
  }
}
