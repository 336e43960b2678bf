package io.refinery.engine.aggregate;

import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What tells an aggregate's groups apart, and the columns that say so in its rows. */
public final class Grouping implements Summary.Rules {

  private final RowKey key;

  /** Sorted by name, so that a stored label outlasts a new order of the columns. */
  private final List<Slot> slots;

  private final List<Slot> ownSlots;
  private final GroupNames names;
  private final @Nullable Window window;
  private final @Nullable TimeColumn time;
  private final RowSchema rowSchema;
  private final Scope scope;

  public Grouping(Scope scope, List<ColumnName> by, @Nullable Window window) {
    this.scope = scope;
    this.window = window;
    key = RowKey.by(scope, by);
    List<Column> columns = new ArrayList<>(by.stream().map(scope::column).toList());
    slots =
        columns.stream()
            .map(column -> new Slot(column.name()))
            .sorted(Comparator.comparing(slot -> Text.fold(slot.name())))
            .toList();
    names = new GroupNames(scope, columns);
    columns.replaceAll(names::columnOf);
    ownSlots = slots.stream().map(slot -> new Slot(names.nameOf(slot.name()))).toList();
    time = window == null ? null : TimeColumn.of(scope, window.time());
    if (window != null) {
      RowSchema grouped = new RowSchema(columns, RowSchema.Extent.NAMED);
      if (Window.COLUMNS.stream().anyMatch(added -> grouped.find(added.name()) != null)) {
        throw scope.refusal(
            "by",
            "the window makes window_start and window_end itself",
            "rename the column in a step before");
      }
      columns.addAll(Window.COLUMNS);
    }
    rowSchema = new RowSchema(columns, RowSchema.Extent.NAMED);
  }

  /** The columns that are the same for all rows of a group. */
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public Term column(String name, Place place) {
    Column column = rowSchema.find(names.nameOf(name));
    if (column == null) {
      scope.column(new ColumnName(name, place.span()));
      throw place.refusal(
          "\"" + name + "\" can differ among the rows of a group",
          "add it to by, or put it inside a function such as sum, max or first");
    }
    return Term.reading(column);
  }

  @Nullable Window window() {
    return window;
  }

  /** The column that the window goes by. */
  TimeColumn time() {
    return Objects.requireNonNull(time);
  }

  /** The row's time as an instant or a failure, or null where there is no window. */
  @Nullable Object moment(Row row) {
    return time == null ? null : time.read(row);
  }

  /** What tells groups and windows apart. */
  String fingerprint() {
    return key.fingerprint() + (window == null ? "" : " " + window.fingerprint());
  }

  byte[] key(Row row) {
    return key.bytes(row);
  }

  static byte[] key(byte[] key, Window.Span span) {
    return new ByteSink(key.length + 16).put(key).put(OrderKey.ofValue(span.start())).toArray();
  }

  /**
   * The one value that the start of a group's row has under {@code by}, or several as an object.
   */
  @Nullable Object name(Row row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    Row group = named(row.copy());
    for (int i = 0; i < ownSlots.size(); i++) {
      int position = ownSlots.get(i).position(row);
      values.put(group.shape().name(position), group.get(position));
    }
    return slots.size() > 1 ? values : slots.isEmpty() ? null : ownSlots.get(0).get(row);
  }

  /** A group's finished row, in which a path has given its last part. */
  Row named(Row row) {
    return names.named(row);
  }

  /** The constants that the row carries, and its values under {@code by}. */
  byte[] label(Row row) {
    ByteSink label = new ByteSink(32);
    ValueCodec.write(names.constantsOf(row), label);
    slots.forEach(slot -> ValueCodec.write(slot.get(row), label));
    return label.toArray();
  }

  static byte[] label(byte[] label, Window.Span span) {
    ByteSink longer = new ByteSink(label.length + 24).put(label);
    ValueCodec.write(span.start(), longer);
    ValueCodec.write(span.end(), longer);
    return longer.toArray();
  }

  /** The start of a group's row: the columns of {@link #rowSchema}. */
  Row row(byte[] label, long number) {
    ByteSource in = new ByteSource(label);
    Origin origin = new Origin.Made(number).with(ValueCodec.readObject(in));
    Row row =
        Row.of(rowSchema.shape(), Collections.nCopies(rowSchema.shape().size(), null), origin);
    ownSlots.forEach(slot -> slot.set(row, ValueCodec.read(in)));
    for (int position = slots.size(); in.hasMore(); position++) {
      row.set(position, ValueCodec.read(in));
    }
    return row;
  }
}
