package io.refinery.service.dataset;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns in which a dataset keeps its records' keys, where their values do not: the members of
 * a key that is an object, or else {@code record_key}.
 */
final class KeyColumns {
  private static final String OF_PLAIN_KEY = "record_key";

  private final Set<String> lacking = new LinkedHashSet<>();

  /** The fields that have spelt the key in every record so far, or null before the first. */
  private @Nullable List<String> copies;

  private record Extended(Fields record, Shape shape, List<@Nullable Object> more)
      implements Fields {
    @Override
    public @Nullable Object value(int field) {
      int own = record.shape().size();
      return field < own ? record.value(field) : more.get(field - own);
    }

    @Override
    public @Nullable String spelling(int field) {
      return field < record.shape().size() ? record.spelling(field) : null;
    }

    @Override
    public byte[] bytes() {
      return record.bytes();
    }
  }

  void note(Fields record, Object key) {
    Shape shape = record.shape();
    if (key instanceof Map<?, ?> members) {
      members.keySet().stream()
          .map(String::valueOf)
          .filter(name -> shape.find(name) == Shape.ABSENT && lacking.size() <= Limits.COLUMNS)
          .forEach(lacking::add);
    } else if (copies == null || !copies.isEmpty()) {
      Row row = new Row(record, new Origin.Numbered(0));
      String text = Values.text(key);
      copies =
          (copies == null ? shape.names() : copies)
              .stream()
                  .filter(
                      name ->
                          shape.find(name) != Shape.ABSENT
                              && text.equals(row.text(shape.find(name))))
                  .toList();
      if (copies.isEmpty()) {
        lacking.add(OF_PLAIN_KEY);
      }
    }
  }

  /** Those that the records so far call for. */
  Set<String> needed() {
    return lacking;
  }

  /** The record with its key in those of a dataset's columns that are for it. */
  static Fields fill(
      Fields record, @Nullable Object key, Set<String> columns, Map<List<String>, Shape> shapes) {
    Map<?, ?> parts =
        key instanceof Map<?, ?> members ? members : Collections.singletonMap(OF_PLAIN_KEY, key);
    List<String> added =
        parts.keySet().stream()
            .map(String::valueOf)
            .filter(name -> columns.contains(name) && record.shape().find(name) == Shape.ABSENT)
            .toList();
    if (added.isEmpty()) {
      return record;
    }
    List<@Nullable Object> values = new ArrayList<>();
    added.forEach(name -> values.add(parts.get(name)));
    return new Extended(
        record,
        shapes.computeIfAbsent(
            Stream.concat(record.shape().names().stream(), added.stream()).toList(), Shape::of),
        values);
  }
}
