package io.refinery.engine.row;

import io.refinery.contracts.flow.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the inside of a column's objects or lists.
 *
 * @param fields those of its objects
 * @param extent how much of the truth those fields are
 * @param item what its lists hold
 * @param revises the field of a typed source that the column was until a step changed something
 *     inside it, so that a typed target can keep the rest of its type
 */
public record Contents(
    List<Column> fields, RowSchema.Extent extent, @Nullable Column item, @Nullable String revises) {
  public static final Contents UNKNOWN = new Contents(List.of(), RowSchema.Extent.OPEN, null, null);

  /** What a list's item is called, and what its path ends in. */
  public static final String ITEM = "[*]";

  public static Contents ofFields(List<Column> fields, RowSchema.Extent extent) {
    return UNKNOWN.withFields(fields, extent);
  }

  public static Contents ofItems(Column item) {
    return UNKNOWN.withItem(item);
  }

  public Contents withFields(List<Column> newFields, RowSchema.Extent newExtent) {
    return new Contents(List.copyOf(newFields), newExtent, item, revises);
  }

  public Contents withItem(Column newItem) {
    return new Contents(fields, extent, newItem.withName(ITEM), revises);
  }

  /** The fields, as if each object were a row. */
  public RowSchema asRows() {
    return new RowSchema(fields, extent);
  }

  /** What the lists hold, which may be any value. */
  public Column itemOrAny() {
    return item == null ? new Column(ITEM, Type.ANY) : item;
  }

  /** What holds for the contents of both. */
  Contents or(Contents other, @Nullable String revisedByBoth) {
    Map<String, Column> all = new LinkedHashMap<>();
    fields.forEach(field -> all.put(field.name(), field));
    other.fields.forEach(field -> all.merge(field.name(), field, Column::or));
    return new Contents(
        List.copyOf(all.values()),
        extent.compareTo(other.extent) > 0 ? extent : other.extent,
        item == null || other.item == null ? null : item.or(other.item),
        revisedByBoth);
  }
}
