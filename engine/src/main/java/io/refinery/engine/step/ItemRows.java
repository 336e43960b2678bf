package io.refinery.engine.step;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows the items of a list as rows to a step that looks at other rows and writes to every item.
 * Such a row has the item under its path, and what the step reads outside the item.
 */
final class ItemRows {
  /** Where an item's row has the item. */
  static final int ITEM = 0;

  /** Where it has a column that is the host's to fill. No step can name it. */
  static final int TAG = 1;

  /** What a thread does with each item meanwhile, as a loop is built once and threads share it. */
  private static final ThreadLocal<@Nullable RowAction> VISITOR = new ThreadLocal<>();

  private final Slot item;
  private final List<Slot> outside;
  private final boolean writesInside;
  private final Shape shape;
  private final RowAction loop;

  private ItemRows(String name, PathUse use, Scope scope) {
    item = new Slot(name);
    writesInside = use.writes.stream().noneMatch(name::equalsIgnoreCase);
    outside = use.reads.stream().filter(read -> !isOfItem(read)).map(Slot::new).toList();
    shape =
        Shape.of(Stream.concat(Stream.of(name, "\0"), outside.stream().map(Slot::name)).toList());
    PathUse ofLoop = new PathUse();
    ofLoop.reads.add(name);
    outside.stream()
        .map(Slot::name)
        .filter(read -> !ColumnPath.leadsInto(name, read))
        .forEach(ofLoop.reads::add);
    ofLoop.writes.add(name);
    loop = PathActions.around(this::visit, ofLoop, scope);
  }

  /** Null if the step writes to no list's every item. It refuses one that also writes elsewhere. */
  static @Nullable ItemRows of(PathUse use, Scope scope) {
    String written =
        use.writes.stream().filter(name -> PathActions.loopsOf(name) > 0).findFirst().orElse(null);
    if (written == null) {
      return null;
    }
    String name = written.substring(0, written.lastIndexOf(Contents.ITEM)) + Contents.ITEM;
    ItemRows rows = new ItemRows(name, use, scope);
    if (!use.writes.stream()
        .allMatch(
            each ->
                rows.isOfItem(each) && PathActions.loopsOf(each) == PathActions.loopsOf(name))) {
      throw scope.refusal(
          "op",
          "this step cannot write both to every item, as in \"" + written + "\", and elsewhere",
          "use a step for each");
    }
    return rows;
  }

  /** The items' path, which ends in {@code [*]}. */
  String name() {
    return item.name();
  }

  /** Has each item's row worked on, and keeps what becomes of the item in it. */
  Outcome forEach(Row row, RowAction action) {
    RowAction outer = VISITOR.get();
    VISITOR.set(action);
    try {
      return loop.apply(row);
    } finally {
      VISITOR.set(outer);
    }
  }

  private boolean isOfItem(String name) {
    return name.equalsIgnoreCase(item.name()) || ColumnPath.leadsInto(name, item.name());
  }

  private Outcome visit(Row opened) {
    Object value = item.get(opened);
    if (item.position(opened) == Shape.ABSENT || (writesInside && value == null)) {
      return Outcome.KEEP;
    } else if (writesInside && !(value instanceof Map || value instanceof List)) {
      return new Outcome.Rejected(
          item.name(), Failure.of(value, "is not an object, so it can be given no field").reason());
    }
    List<@Nullable Object> cells = new ArrayList<>(shape.size());
    cells.add(opened.cell(item.position(opened)));
    cells.add(null);
    outside.forEach(slot -> cells.add(slot.get(opened)));
    Row own = Row.of(shape, cells, opened.origin());
    Outcome outcome = requireNonNull(VISITOR.get()).apply(own);
    item.set(opened, own.cell(ITEM));
    return outcome;
  }
}
