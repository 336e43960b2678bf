package io.refinery.engine.inference;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.RawJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out from their values what columns hold inside their objects and lists. */
public final class ContentsSurvey {
  /** An object with more is a table of values by key, and must leave room for the others. */
  private static final int MOST_FIELDS_OF_ONE = Limits.NESTED_FIELDS / 4;

  private static final class Seen {
    final Map<String, Seen> fields = new LinkedHashMap<>();
    @Nullable Type type;
    @Nullable Seen item;
    boolean hasObjects;
    boolean hasMoreFields;
  }

  private final Map<String, Seen> columns = new HashMap<>();
  private int room = Limits.NESTED_FIELDS;

  /** The schema with what these rows, which are a sample, show of its columns' contents. */
  public static RowSchema sampled(RowSchema rowSchema, List<Row> rows) {
    ContentsSurvey survey = new ContentsSurvey();
    for (Column column : rowSchema.columns()) {
      if (column.type() == Type.ANY || column.type() == Type.OBJECT || column.type() == Type.LIST) {
        Slot slot = new Slot(column.name());
        rows.forEach(row -> survey.add(column.name(), slot.get(row)));
      }
    }
    return survey.describe(rowSchema, RowSchema.Extent.SAMPLED);
  }

  public void add(String column, @Nullable Object value) {
    if ((value instanceof Map || value instanceof List)
        && (columns.size() < Limits.COLUMNS || columns.containsKey(column))) {
      add(columns.computeIfAbsent(column, name -> new Seen()), value);
    }
  }

  /**
   * The schema with what the values show of its columns' contents. A sample gives names alone, as
   * the next record may hold any type.
   */
  public RowSchema describe(RowSchema rowSchema, RowSchema.Extent extent) {
    List<Column> described = new ArrayList<>();
    for (Column column : rowSchema.columns()) {
      Seen seen = columns.get(column.name());
      described.add(seen == null ? column : completed(column, contents(seen, extent)));
    }
    return new RowSchema(described, rowSchema.extent());
  }

  /** What is known stands. Only where it leaves room do the values add to it. */
  private static Column completed(Column column, @Nullable Contents seen) {
    Contents known = column.contents();
    if (known == null || seen == null) {
      return known == null ? column.holding(seen) : column;
    }
    Map<String, Column> fields = new LinkedHashMap<>();
    if (known.extent() == RowSchema.Extent.OPEN || known.extent() == RowSchema.Extent.SAMPLED) {
      seen.fields().forEach(field -> fields.put(field.name(), field));
    }
    RowSchema found = seen.asRows();
    for (Column field : known.fields()) {
      Column alike = found.find(field.name());
      fields.put(
          alike == null ? field.name() : alike.name(),
          alike == null ? field : completed(field.withName(alike.name()), alike.contents()));
    }
    Contents all = known.withFields(List.copyOf(fields.values()), known.extent());
    return column.holding(
        seen.item() == null
            ? all
            : all.withItem(completed(known.itemOrAny(), seen.item().contents())));
  }

  private void add(Seen seen, @Nullable Object cell) {
    Type type = RawJson.typeOf(cell);
    if (type == Type.ANY) {
      return;
    }
    seen.type = seen.type == null ? type : seen.type.or(type);
    if (type == Type.OBJECT && RawJson.valueOf(cell) instanceof Map<?, ?> object) {
      addFields(seen, ObjectValue.of(object));
    } else if (type == Type.LIST && RawJson.valueOf(cell) instanceof List<?> list) {
      Seen item = seen.item == null && !list.isEmpty() ? new Seen() : seen.item;
      seen.item = item;
      ListValue.cellsOf(list).forEach(each -> add(requireNonNull(item), each));
    }
  }

  private void addFields(Seen seen, ObjectValue object) {
    seen.hasObjects = true;
    for (int position = 0; position < object.size(); position++) {
      String name = object.names().get(position);
      Seen field = seen.fields.get(name);
      if (field == null && hasRoomFor(name, seen)) {
        room--;
        field = new Seen();
        seen.fields.put(name, field);
      }
      if (field == null) {
        seen.hasMoreFields = true;
      } else {
        add(field, object.cell(position));
      }
    }
  }

  private boolean hasRoomFor(String name, Seen holder) {
    return room > 0
        && holder.fields.size() < MOST_FIELDS_OF_ONE
        && name.length() <= Limits.FLATTENED_NAME;
  }

  private static @Nullable Contents contents(Seen seen, RowSchema.Extent extent) {
    if (!seen.hasObjects && seen.item == null) {
      return null;
    }
    List<Column> fields = new ArrayList<>();
    seen.fields.forEach((name, field) -> fields.add(column(name, field, extent)));
    Contents contents =
        Contents.ofFields(fields, seen.hasMoreFields ? RowSchema.Extent.OPEN : extent);
    return seen.item == null
        ? contents
        : contents.withItem(column(Contents.ITEM, seen.item, extent));
  }

  private static Column column(String name, Seen seen, RowSchema.Extent extent) {
    Type type = seen.type == null || extent == RowSchema.Extent.SAMPLED ? Type.ANY : seen.type;
    return new Column(name, type).asTypedByRecord().holding(contents(seen, extent));
  }
}
