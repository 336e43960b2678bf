package io.refinery.engine.step;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.ValueSize;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a step the members of an object as columns, and makes the object again of what it leaves.
 */
final class OpenObject implements RowAction {
  /** Objects with ever-new names must not fill the heap. */
  private static final int MOST_NAMES_REMEMBERED = 8_192;

  /** Marks a member that no step can name, as a column has its path for a name. */
  private static final String HIDDEN = "\0";

  private record Members(Shape row, List<String> names) {}

  /**
   * The members that a step leaves.
   *
   * @param former for each, its position in the object as it was, or -1
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Result(Closing closing, List<String> names, int[] former, boolean areAsBefore) {}

  private final Holder holder;
  private final String prefix;
  private final RowAction step;
  private final Map<Members, Layout> layouts = new ConcurrentHashMap<>();
  private final AtomicInteger namesRemembered = new AtomicInteger();
  // Threads may race here: a layout's fields are final, and a stale one only costs a look-up.
  private @Nullable Layout last;

  OpenObject(Holder holder, RowAction step) {
    this.holder = holder;
    this.step = step;
    prefix = holder.name() + ".";
  }

  @Override
  public Outcome apply(Row row) {
    Holder.Site site = holder.in(row);
    Object value = site.isNeeded() ? site.value(row) : null;
    boolean standsForObject =
        site.isInside()
            || (value == null && site.position() != Shape.ABSENT && holder.isReadInside());
    if (!site.isNeeded() || !(value instanceof Map || standsForObject)) {
      return step.apply(row);
    }
    ObjectValue object = value instanceof Map<?, ?> map ? ObjectValue.of(map) : ObjectValue.EMPTY;
    Layout layout = layout(row.shape(), object.names());
    Row opened = row.copyAs(layout.opened);
    for (int i = 0, first = row.shape().size(); i < object.size(); i++) {
      opened.set(first + i, object.cell(i));
    }
    return Closing.all(
        row,
        opened,
        step.apply(opened),
        (left, into) -> {
          Result result = layout.results.of(left.shape());
          return value instanceof Map
              ? close(result, object, left, into)
              : closeOther(result, site, value, left, into);
        });
  }

  private Outcome close(Result result, ObjectValue object, Row opened, Row into) {
    Closing closing = result.closing;
    int[] inside = closing.inside();
    @Nullable Object[] cells = new Object[inside.length];
    boolean changed = !result.areAsBefore;
    for (int i = 0; i < cells.length; i++) {
      cells[i] = opened.cell(inside[i]);
      if (result.former[i] < 0 || cells[i] != object.cell(result.former[i])) {
        changed = true;
        Failure excess = ValueSize.excess(cells[i], holder.depth() + 2);
        if (excess != null) {
          return new Outcome.Rejected(prefix + result.names.get(i), excess.reason());
        }
      }
    }
    boolean isGone = closing.holder() == Shape.ABSENT;
    if (holder.isTakenWhole(isGone)) {
      return changed ? holder.rejected(Holder.clash(holder.name())) : closing.leave(opened, into);
    }
    return changed || isGone
        ? closing.put(opened, into, ObjectValue.of(result.names, cells))
        : closing.leave(opened, into);
  }

  /** Where there was no object, one is made only if there is a value to put in it. */
  private Outcome closeOther(
      Result result, Holder.Site site, @Nullable Object value, Row opened, Row into) {
    Closing closing = result.closing;
    if (IntStream.of(closing.inside()).anyMatch(position -> opened.get(position) != null)) {
      return value == null
          ? close(result, ObjectValue.EMPTY, opened, into)
          : holder.rejected(
              Failure.of(value, "is not an object, so it can be given no field").reason());
    }
    boolean staysNull =
        value == null
            && site.position() != Shape.ABSENT
            && closing.holder() == Shape.ABSENT
            && !holder.isTakenWhole(true);
    return staysNull ? closing.put(opened, into, null) : closing.leave(opened, into);
  }

  private Layout layout(Shape row, List<String> names) {
    Layout layout = last;
    if (layout != null && layout.members.row == row && layout.members.names.equals(names)) {
      return layout;
    }
    Members members = new Members(row, names);
    layout = layouts.get(members);
    if (layout == null) {
      layout = new Layout(members);
      if (namesRemembered.getAndAdd(layout.opened.size() + 1) > MOST_NAMES_REMEMBERED) {
        layouts.clear();
        namesRemembered.set(layout.opened.size() + 1);
      }
      layouts.put(members, layout);
    }
    last = layout;
    return layout;
  }

  /** What follows from the names of a row and of the object in it. */
  private final class Layout {
    final Members members;
    final Shape opened;
    final PerShape<Result> results = new PerShape<>(this::result);

    Layout(Members members) {
      this.members = members;
      Set<String> taken = new HashSet<>(members.row.names());
      List<String> columns =
          members.names.stream()
              .map(
                  name ->
                      prefix
                          + (taken.contains(prefix + name) || name.startsWith(HIDDEN) ? HIDDEN : "")
                          + name)
              .toList();
      opened = members.row.opening(holder.name(), columns);
    }

    private Result result(Shape left) {
      Closing closing =
          new Closing(
              members.row,
              left,
              holder.name(),
              name -> name.regionMatches(true, 0, prefix, 0, prefix.length()));
      List<String> names =
          IntStream.of(closing.inside())
              .mapToObj(position -> left.name(position).substring(prefix.length()))
              .map(name -> name.startsWith(HIDDEN) ? name.substring(HIDDEN.length()) : name)
              .toList();
      ObjectValue before = ObjectValue.of(members.names, new Object[members.names.size()]);
      return new Result(
          closing,
          names,
          names.stream().mapToInt(before::position).toArray(),
          names.equals(members.names));
    }
  }
}
