package io.refinery.engine.step;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a step that knows only columns work on paths. It is put inside one action for each object or
 * list on the way, which opens that into columns and closes it afterwards. Which actions there are
 * follows from the step's text alone, and each row shows whether a name is a path or a column.
 */
final class PathActions {
  private final PathUse use;
  private final RowAction step;
  private final Scope scope;

  private PathActions(PathUse use, RowAction step, Scope scope) {
    this.use = use;
    this.step = step;
    this.scope = scope;
  }

  /** The step itself, if it names no path. */
  static RowAction around(RowAction step, PathUse use, Scope scope) {
    return new PathActions(use, step, scope).within(use.paths(), 0);
  }

  /** The names that get a list of values, as the step goes through items to make them. */
  static List<String> gathered(PathUse use) {
    boolean loops = !use.arranges && use.paths().stream().anyMatch(ColumnPath::branches);
    return loops
        ? use.writes.stream().filter(name -> loopsOf(name) < mostLoops(use)).toList()
        : List.of();
  }

  static int loopsOf(String name) {
    ColumnPath path = ColumnPath.parse(name);
    return path == null ? 0 : Collections.frequency(path.parts(), new ColumnPath.EveryItem());
  }

  private static int mostLoops(PathUse use) {
    return use.paths().stream().mapToInt(path -> loopsOf(path.toString())).max().orElse(0);
  }

  /** The action for these paths from this depth, which is 0 or follows a {@code [*]}. */
  private RowAction within(List<ColumnPath> paths, int from) {
    record Key(int depth, String name, Class<?> part) {}
    Map<Key, List<ColumnPath>> holders = new LinkedHashMap<>();
    for (ColumnPath path : paths) {
      for (int depth = from; depth < path.parts().size(); depth++) {
        ColumnPath.Part part = path.parts().get(depth);
        holders
            .computeIfAbsent(
                new Key(depth, Text.fold(path.holder(depth)), part.getClass()),
                key -> new ArrayList<>())
            .add(path);
        if (part instanceof ColumnPath.EveryItem) {
          break;
        }
      }
    }
    List<Holder> lists = new ArrayList<>();
    List<Holder> others = new ArrayList<>();
    holders.forEach(
        (key, through) ->
            (key.part == ColumnPath.EveryItem.class ? lists : others)
                .add(new Holder(through, key.depth, use)));
    RowAction action = use.arranges ? arranging(lists) : looping(lists);
    others.sort(Comparator.comparingInt(Holder::depth).reversed());
    for (Holder holder : others) {
      action =
          holder.parts().anyMatch(ColumnPath.Member.class::isInstance)
              ? new OpenObject(holder, action)
              : new OpenItems(holder, use, action);
    }
    return action;
  }

  private RowAction arranging(List<Holder> lists) {
    RowAction action = step;
    for (Holder list : lists) {
      RowAction rest = action;
      RowAction both =
          RowAction.all(List.of(eachItem(list, List.of()), new AroundItems(list, use, rest)));
      action = row -> (list.in(row).isNeeded() ? both : rest).apply(row);
    }
    return action;
  }

  private RowAction looping(List<Holder> lists) {
    if (lists.isEmpty()) {
      return step;
    }
    Holder list = lists.get(0);
    if (lists.size() > 1) {
      throw refusal(
          "this step cannot go through the items of both %s and %s",
          list.name(), lists.get(1).name(), "use a step for each list");
    }
    String item = list.name() + Contents.ITEM;
    List<String> outside =
        use.writes.stream()
            .filter(name -> !name.equalsIgnoreCase(item) && !ColumnPath.leadsInto(name, item))
            .toList();
    for (String name : outside) {
      if (outside.size() < use.writes.size() || use.reads.contains(name)) {
        throw refusal(
            "this step cannot change %s once for each item of %s",
            name, list.name(), "use a step of its own, or a formula with a list function");
      }
    }
    return eachItem(list, outside);
  }

  private RowAction eachItem(Holder list, List<String> gathered) {
    return new EachItem(
        list,
        new EachItem.Rules(use, gathered, scope.recovers()),
        within(list.paths(), list.depth() + 1));
  }

  private Refusal refusal(String message, String one, String other, String fix) {
    return scope.refusal("op", message.formatted(Values.quote(one), Values.quote(other)), fix);
  }
}
