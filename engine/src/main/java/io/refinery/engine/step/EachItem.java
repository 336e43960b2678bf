package io.refinery.engine.step;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ListWork;
import io.refinery.engine.value.ValueSize;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step once for each item of a list, on a copy of the row that has the item as a column.
 * What the step writes outside the item is gathered in lists. An item that is rejected or filtered
 * out takes its record with it, and one of which the step makes several becomes several.
 */
final class EachItem implements RowAction {
  /** Copying so many columns of the row is about as much work as an item. */
  private static final int COLUMNS_AS_ONE_ITEM = 8;

  /**
   * What a step does apart from its work on the items.
   *
   * @param gathered the names that it is known to write outside the item
   * @param recovers whether a value that is no list passes, and is not rejected
   */
  record Rules(PathUse use, List<String> gathered, boolean recovers) {}

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Layout(Shape opened, int[] read, PerShape<int[]> outputs) {}

  private final Holder holder;
  private final Rules rules;
  private final RowAction step;
  private final Slot list;
  private final Slot item;
  private final boolean hasListsInside;
  private final List<String> added;
  private final PerShape<Layout> layouts = new PerShape<>(this::layout);
  private final PerShape<Outcome> vacancies;
  private final FoundColumns found;
  private final Map<String, Slot> declared = new LinkedHashMap<>();

  EachItem(Holder holder, Rules rules, RowAction step) {
    this.holder = holder;
    this.rules = rules;
    this.step = step;
    list = new Slot(holder.name());
    item = new Slot(holder.name() + Contents.ITEM);
    hasListsInside =
        holder.paths().stream()
            .anyMatch(
                path -> path.parts().lastIndexOf(new ColumnPath.EveryItem()) > holder.depth());
    rules.gathered.forEach(name -> declared.put(gatheredAs(name), new Slot(gatheredAs(name))));
    added = declared.keySet().stream().filter(rules.use.added::contains).toList();
    vacancies = new PerShape<>(shape -> NewColumns.admit(shape, added));
    found = new FoundColumns(list, false);
  }

  /** A name that a step derives from an item's own, such as emails[*]_domain, is that of a list. */
  static String gatheredAs(String name) {
    return ColumnPath.parse(name) == null ? name.replace(Contents.ITEM, "") : name;
  }

  @Override
  public Outcome apply(Row row) {
    Holder.Site site = holder.in(row);
    if (!site.isNeeded()) {
      return step.apply(row);
    }
    Object value = site.value(row);
    if (value != null && !(value instanceof List) && !rules.recovers) {
      return holder.rejected(Failure.of(value, "is not a list").reason());
    }
    Outcome outcome = vacancies.of(row.shape());
    if (outcome != Outcome.KEEP || site.position() == Shape.ABSENT) {
      return outcome;
    } else if (!(value instanceof List<?> items)) {
      declared.values().forEach(slot -> slot.set(row, null));
      return outcome;
    } else {
      ListWork work = ListWork.enter();
      try {
        return new Pass(row).over(ListValue.cellsOf(items), work);
      } finally {
        work.leave();
      }
    }
  }

  private Layout layout(Shape before) {
    Set<String> had = new HashSet<>(before.names());
    return new Layout(
        before.opening(holder.name(), List.of(item.name())),
        rules.use.reads.stream()
            .mapToInt(before::find)
            .filter(position -> position != Shape.ABSENT)
            .toArray(),
        new PerShape<>(
            left ->
                IntStream.range(0, rules.use.arranges ? 0 : left.size())
                    .filter(position -> !left.name(position).equalsIgnoreCase(item.name()))
                    .filter(
                        position ->
                            !had.contains(left.name(position))
                                || declared.containsKey(left.name(position)))
                    .toArray()));
  }

  /** The work on one row. */
  private final class Pass {
    private final Row row;
    private final Layout layout;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private final Map<String, List<@Nullable Object>> lists = new LinkedHashMap<>();
    private int results;

    Pass(Row row) {
      this.row = row;
      layout = layouts.of(row.shape());
      declared.keySet().forEach(name -> lists.put(name, new ArrayList<>()));
      for (int position : layout.read) {
        // Decoded now, or else once in each copy.
        var unused = row.get(position);
      }
    }

    Outcome over(List<?> items, ListWork work) {
      for (Object cell : items) {
        if (!work.allows(1 + layout.opened.size() / COLUMNS_AS_ONE_ITEM)) {
          return holder.rejected(ListWork.TOO_MUCH.reason());
        }
        Row opened = row.copyAs(layout.opened);
        opened.set(layout.opened.size() - 1, cell);
        Outcome outcome = step.apply(opened);
        if (outcome instanceof Outcome.Rows many) {
          many.rows().forEach(this::take);
          var unused = work.allows(many.rows().size());
        } else if (outcome == Outcome.KEEP) {
          take(opened);
        } else {
          return outcome;
        }
      }
      return finish(items);
    }

    private void take(Row result) {
      int position = item.position(result);
      if (position != Shape.ABSENT) {
        cells.add(result.cell(position));
      }
      for (int output : layout.outputs.of(result.shape())) {
        List<@Nullable Object> values =
            lists.computeIfAbsent(
                gatheredAs(result.shape().name(output)), name -> new ArrayList<>());
        if (!hasListsInside) {
          padded(values).add(result.cell(output));
        } else if (result.get(output) instanceof List<?> inner) {
          values.addAll(ListValue.cellsOf(inner));
        }
      }
      results++;
    }

    /** An item that gave no value has null, so that the values stay in step with the items. */
    private List<@Nullable Object> padded(List<@Nullable Object> values) {
      while (!hasListsInside && values.size() < results) {
        values.add(null);
      }
      return values;
    }

    private Outcome finish(List<?> before) {
      boolean changed = cells.size() != before.size();
      for (int i = 0; !changed && i < cells.size(); i++) {
        changed = cells.get(i) != before.get(i);
      }
      Failure excess = changed ? ValueSize.excess(cells, holder.depth() + 1) : null;
      for (List<@Nullable Object> values : lists.values()) {
        excess = excess == null ? ValueSize.excess(padded(values), 1) : excess;
      }
      if (excess != null) {
        return holder.rejected(excess.reason());
      } else if (changed) {
        list.set(row, ListValue.of(cells));
      }
      declared.forEach(
          (name, slot) -> slot.set(row, ListValue.of(requireNonNull(lists.remove(name)))));
      return lists.isEmpty()
          ? Outcome.KEEP
          : found.add(
              row,
              List.copyOf(lists.keySet()),
              lists.values().stream().map(ListValue::of).toList());
    }
  }
}
