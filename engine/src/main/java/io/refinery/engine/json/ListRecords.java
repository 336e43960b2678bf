package io.refinery.engine.json;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.JsonScanner;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads records that hold several rows: as a JSON list, or as a list at a path. It serves one
 * thread.
 */
public final class ListRecords {
  private final JsonScanner scanner = new JsonScanner();
  private final ShapeCache shapes = new ShapeCache();
  private final ByteSink names = new ByteSink(256);
  private final @Nullable Slot list;

  /** Without a path, only a record that is a list has several rows. */
  public ListRecords(@Nullable String path) {
    list = path == null || path.isEmpty() ? null : new Slot(path);
  }

  /** For a reader that has a place for only one row of each record. */
  public static Reading asOneRow(Reading reading) {
    return reading instanceof Fields fields && fields.isList()
        ? new Reading.Unreadable("valid JSON, but not an object with named fields")
        : reading;
  }

  /** The rows of bytes that start as a JSON list does, or null for any others. */
  public @Nullable Reading readList(byte[] json) {
    int start = 0;
    while (start < json.length && JsonScanner.isSpace(json[start])) {
      start++;
    }
    if (start == json.length || json[start] != '[') {
      return null;
    }
    Failure fault = scanner.scan(json);
    if (fault != null) {
      return new Reading.Unreadable(fault.reason());
    }
    int end = json.length;
    while (json[end - 1] != ']') {
      end--;
    }
    return rowsOf(new RawJson(json, start, end, scanner.sawSpace()).value(), null, json);
  }

  /** The record with the rows that it has at the path, if there is a path. */
  public Reading atPath(Reading reading) {
    if (list == null || !(reading instanceof Fields record)) {
      return reading;
    }
    Object items = list.get(new Row(record, new Origin.Numbered(1)));
    return items instanceof List
        ? rowsOf(items, record, record.bytes())
        : new Reading.Unreadable(
            "it has no list at "
                + Values.quote(list.name())
                + ", which the source's records names");
  }

  private Reading rowsOf(@Nullable Object value, @Nullable Fields record, byte[] bytes) {
    List<Item> items = new ArrayList<>();
    long cells = 0;
    for (Object each : value instanceof List<?> all ? all : List.of()) {
      if (!(each instanceof Map<?, ?> map)) {
        return new Reading.Unreadable(
            "item " + (items.size() + 1) + " of its list is not an object with named fields");
      }
      cells += map.size();
      if (items.size() == Limits.ROWS_FROM_ONE
          || cells > Limits.CELLS_FROM_ONE
          || map.size() > Limits.COLUMNS) {
        return new Reading.Unreadable(
            "its list is past the limit of %d rows, %d columns or %d cells"
                .formatted(Limits.ROWS_FROM_ONE, Limits.COLUMNS, Limits.CELLS_FROM_ONE));
      }
      ObjectValue object = ObjectValue.of(map);
      names.clear();
      object.names().forEach(name -> ValueCodec.write(name, names));
      items.add(new Item(shapes.of(names, () -> Shape.of(object.names())), object));
    }
    return new ListFields(record, bytes, items);
  }

  private record Item(Shape shape, ObjectValue object) {}

  /** Its own fields are those of the object around the list, if there is one. */
  static final class ListFields implements Fields {
    private final @Nullable Fields record;
    private final byte[] bytes;
    private final List<Item> items;
    private @Nullable RecordType type;

    private ListFields(@Nullable Fields record, byte[] bytes, List<Item> items) {
      this.record = record;
      this.bytes = bytes;
      this.items = items;
    }

    @Override
    public Shape shape() {
      return record == null ? Shape.EMPTY : record.shape();
    }

    @Override
    public @Nullable Object value(int field) {
      return record == null ? null : record.value(field);
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }

    void setType(RecordType named) {
      type = named;
    }

    @Override
    public @Nullable RecordType type() {
      return type;
    }

    @Override
    public boolean isList() {
      return true;
    }

    @Override
    public List<Row> rows(Origin origin) {
      Row whole = new Row(this, origin);
      List<Row> rows = new ArrayList<>(items.size());
      for (Item item : items) {
        Row row = whole.blank(item.shape);
        for (int position = 0; position < item.shape.size(); position++) {
          row.set(position, item.object.cell(position));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
