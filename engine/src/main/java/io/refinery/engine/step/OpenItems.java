package io.refinery.engine.step;

import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ValueSize;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows a step the items that it names by index as columns, and puts them back in their list. */
final class OpenItems implements RowAction {
  private final Holder holder;
  private final RowAction step;
  private final List<ColumnPath.Item> items;
  private final List<Slot> slots;
  private final List<Boolean> areRead;
  private final PerShape<Map<BitSet, Layout>> layouts =
      new PerShape<>(shape -> new ConcurrentHashMap<>());

  private record Layout(Shape opened, PerShape<Closing> closings) {}

  OpenItems(Holder holder, PathUse use, RowAction step) {
    this.holder = holder;
    this.step = step;
    items = holder.parts().map(ColumnPath.Item.class::cast).toList();
    slots = items.stream().map(item -> new Slot(holder.name() + item)).toList();
    areRead =
        slots.stream()
            .map(slot -> use.readsWhole(slot.name()) || use.readsInside(slot.name()))
            .toList();
  }

  @Override
  public Outcome apply(Row row) {
    Holder.Site site = holder.in(row);
    Object value = site.isNeeded() ? site.value(row) : null;
    boolean standsForList =
        site.isInside()
            || (value == null && site.position() != Shape.ABSENT && holder.isReadInside());
    if (!site.isNeeded() || !(value instanceof List || standsForList)) {
      return step.apply(row);
    }
    List<?> cells = value instanceof List<?> list ? ListValue.cellsOf(list) : List.of();
    BitSet present = new BitSet();
    for (int i = 0; i < items.size(); i++) {
      present.set(
          i, items.get(i).in(cells.size()) >= 0 && slots.get(i).position(row) == Shape.ABSENT);
    }
    Shape before = row.shape();
    Layout layout = layouts.of(before).computeIfAbsent(present, some -> layout(before, some));
    Row opened = row.copyAs(layout.opened);
    present.stream()
        .forEach(i -> slots.get(i).set(opened, cells.get(items.get(i).in(cells.size()))));
    return Closing.all(
        row,
        opened,
        step.apply(opened),
        (left, into) -> close(layout.closings.of(left.shape()), value, present, left, into));
  }

  private Outcome close(
      Closing closing, @Nullable Object value, BitSet present, Row opened, Row into) {
    List<?> before = value instanceof List<?> list ? ListValue.cellsOf(list) : List.of();
    boolean isGone = closing.holder() == Shape.ABSENT;
    // The step may have gone through every item meanwhile.
    List<?> base =
        !isGone
                && opened.get(closing.holder()) instanceof List<?> now
                && now.size() == before.size()
            ? ListValue.cellsOf(now)
            : before;
    List<@Nullable Object> cells = new ArrayList<>(base);
    BitSet kept = new BitSet();
    kept.set(0, cells.size(), !isGone);
    boolean changed = false;
    for (int i = 0; i < items.size(); i++) {
      int position = slots.get(i).position(opened);
      if (!present.get(i)) {
        if (IntStream.of(closing.inside()).anyMatch(each -> each == position)
            && opened.get(position) != null
            && !areRead.get(i)) {
          return holder.rejected("there is no item " + items.get(i) + " to write to");
        }
        continue;
      }
      int index = items.get(i).in(before.size());
      kept.set(index, position != Shape.ABSENT);
      changed |= position == Shape.ABSENT;
      if (position != Shape.ABSENT && opened.cell(position) != before.get(index)) {
        changed = true;
        cells.set(index, opened.cell(position));
      }
    }
    if (holder.isTakenWhole(isGone)) {
      return changed ? holder.rejected(Holder.clash(holder.name())) : closing.leave(opened, into);
    } else if (!(value instanceof List) || !(changed || isGone)) {
      return closing.leave(opened, into);
    }
    ListValue list = ListValue.of(kept.stream().mapToObj(cells::get).toList());
    Failure excess = ValueSize.excess(list, holder.depth() + 1);
    return excess == null ? closing.put(opened, into, list) : holder.rejected(excess.reason());
  }

  private Layout layout(Shape before, BitSet present) {
    return new Layout(
        before.opening(holder.name(), present.stream().mapToObj(i -> slots.get(i).name()).toList()),
        new PerShape<>(
            left ->
                new Closing(
                    before,
                    left,
                    holder.name(),
                    name -> slots.stream().anyMatch(slot -> slot.name().equalsIgnoreCase(name)))));
  }
}
