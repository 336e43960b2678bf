package io.refinery.stream.format;

import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Values;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds a target of JSON or delimited text to its {@code on_new_column}. It has no schema, so its
 * columns are those that the flow gave the recent records when it was published, or with none, its
 * first row.
 */
public final class JsonColumns {
  private final Observations.Subject known;
  private final RowSchema rowSchema;

  public JsonColumns(Target target, RowSchema rowSchema, Observations observations) {
    known = observations.about("columns of " + target.name());
    this.rowSchema = rowSchema;
  }

  public static boolean areLimited(StreamTarget stream) {
    Target target = stream.definition();
    if (target.onNewColumn() == Target.OnNewColumn.ADD || target.table() != null) {
      return false;
    }
    Format format =
        target.file() == null ? stream.format() : WriteOptions.ofFolder(target).format();
    return format != Format.AVRO && format != Format.PROTOBUF && format != Format.PARQUET;
  }

  /** The same formats, with writers that keep to the columns. */
  public static RecordFormats over(RecordFormats formats, Observations observations) {
    return new RecordFormats() {
      @Override
      public SourceReader reader(StreamSource source) {
        return formats.reader(source);
      }

      @Override
      public TargetWriter writer(StreamTarget stream, RowSchema rowSchema) {
        TargetWriter plain = formats.writer(stream, rowSchema);
        Target target = stream.definition();
        return areLimited(stream)
            ? new Limited(
                plain,
                new JsonColumns(target, rowSchema, observations),
                target.onNewColumn() == Target.OnNewColumn.REJECT)
            : plain;
      }
    };
  }

  public void settle(List<Row> rows) {
    for (Row row : rows) {
      keep("", row.toObject(), this::add);
    }
    if (!rows.isEmpty()) {
      rowSchema.names().forEach(known::add);
    }
  }

  private boolean add(String path) {
    known.add(path);
    return true;
  }

  /** The value with only those members, at any depth, whose paths pass the test. */
  private static @Nullable Object keep(
      String path, @Nullable Object value, Predicate<String> test) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>(list.size());
      list.forEach(item -> items.add(keep(path, item, test)));
      return Collections.unmodifiableList(items);
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      for (Map.Entry<?, ?> member : object.entrySet()) {
        String own =
            path.isEmpty() ? String.valueOf(member.getKey()) : path + "." + member.getKey();
        if (test.test(own)) {
          members.put(member.getKey(), keep(own, member.getValue(), test));
        }
      }
      return Collections.unmodifiableMap(members);
    }
    return value;
  }

  /** The row less what is new, which is listed. Other targets share the given one. */
  private Row without(Row row, List<String> found) {
    if (known.isEmpty()) {
      settle(List.of(row));
    }
    Predicate<String> isKnown = path -> known.has(path) || !found.add(path);
    Shape shape = row.shape();
    Row kept = row;
    for (int position = 0; position < shape.size(); position++) {
      if (isKnown.test(shape.name(position))) {
        int before = found.size();
        Object value = keep(shape.name(position), row.get(position), isKnown);
        if (found.size() > before) {
          kept = kept.equals(row) ? row.copy() : kept;
          kept.set(position, value);
        }
      }
    }
    if (!found.isEmpty()) {
      kept = kept.copy();
      kept.reshape(shape.keep(position -> known.has(shape.name(position))));
    }
    return kept;
  }

  private record Limited(TargetWriter plain, JsonColumns columns, boolean rejects)
      implements TargetWriter {
    @Override
    public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
      List<String> found = new ArrayList<>(0);
      Row kept = columns.without(row, found);
      return rejects && !found.isEmpty()
          ? new Reject(
              Reject.TARGET,
              found.get(0),
              Values.quote(found.get(0)) + " is new to the target, which has on_new_column: reject")
          : plain.value(kept, headers, out);
    }

    @Override
    public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
      return plain.key(key, headers, out);
    }

    @Override
    public @Nullable Object keyIn(Row row) {
      return plain.keyIn(row);
    }

    @Override
    public void keepKey(byte[] key, List<Header> headers) {
      plain.keepKey(key, headers);
    }
  }
}
