package io.refinery.engine.step;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import java.util.List;

/**
 * Lets a step that arranges columns do so around a list whose items it has been through. Each path
 * into the list stands in the row as a column, so that {@code select} keeps the list, in its place.
 */
final class AroundItems implements RowAction {
  private record Layout(Shape opened, PerShape<Closing> closings) {}

  private final Holder holder;
  private final List<Slot> paths;
  private final RowAction step;
  private final PerShape<Layout> layouts = new PerShape<>(this::layout);

  AroundItems(Holder holder, PathUse use, RowAction step) {
    this.holder = holder;
    this.step = step;
    paths =
        holder.paths().stream()
            .map(ColumnPath::toString)
            .filter(use.reads::contains)
            .map(Slot::new)
            .toList();
  }

  @Override
  public Outcome apply(Row row) {
    Holder.Site site = holder.in(row);
    if (site.position() == Shape.ABSENT) {
      return step.apply(row);
    } else if (holder.isTakenWhole(false)) {
      return holder.rejected(Holder.clash(holder.name()));
    }
    Layout layout = layouts.of(row.shape());
    Row opened = row.copyAs(layout.opened);
    for (int i = 0; i < paths.size(); i++) {
      opened.set(row.shape().size() + i, paths.get(i).get(row));
    }
    Object list = row.cell(site.position());
    return Closing.all(
        row,
        opened,
        step.apply(opened),
        (left, into) -> {
          Closing closing = layout.closings.of(left.shape());
          return closing.holder() == Shape.ABSENT
              ? closing.put(left, into, list)
              : closing.leave(left, into);
        });
  }

  private Layout layout(Shape before) {
    Shape opened = before;
    for (Slot slot : paths) {
      ColumnPath path = requireNonNull(ColumnPath.parse(slot.name()));
      opened = opened.opening(path.holder(path.parts().size() - 1), List.of(slot.name()));
    }
    String item = holder.name() + Contents.ITEM;
    return new Layout(
        opened,
        new PerShape<>(
            left ->
                new Closing(
                    before,
                    left,
                    holder.name(),
                    name -> name.regionMatches(true, 0, item, 0, item.length()))));
  }
}
