package io.refinery.engine.step;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.RowSchema.Extent;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does to the known columns what {@link PathActions} does to rows: while a step is compiled, the
 * fields and items on its paths are columns under their paths, and then they go back inside.
 */
final class OpenedSchema {
  /** What a name turned out to be. */
  enum Found {
    COLUMN,
    PATH,
    /** A path into a column of which nobody knows yet whether it holds objects. */
    LIKELY_PATH
  }

  /** One holder. The item is null for an object. */
  private record Opening(
      Column holder, @Nullable String item, List<Column> inside, Set<String> outside) {}

  private final ColumnTracker columns;
  private final List<Opening> openings = new ArrayList<>();

  OpenedSchema(ColumnTracker columns) {
    this.columns = columns;
  }

  /**
   * Opens the holders on a path.
   *
   * @param mustExist whether to refuse a path that is known to lead nowhere
   */
  Found open(ColumnPath path, ColumnName name, boolean mustExist) {
    Column holder = null;
    int reached = -1;
    boolean isLikely = false;
    for (int depth = 0; depth < path.parts().size() && find(name.text()) == null; depth++) {
      Column next = find(path.holder(depth));
      if (next != null && holds(next, path.parts().get(depth))) {
        isLikely |= holder == null && next.type() == Type.ANY && next.contents() == null;
        holder = next;
        reached = depth;
        open(next, path.parts().get(depth));
      } else if (next != null && (holder != null || (mustExist && isOnlyWay(path, depth)))) {
        throw noWayInto(next, path, depth, name);
      }
    }
    if (holder == null) {
      return isInside(name.text()) ? Found.PATH : Found.COLUMN;
    } else if (find(name.text()) == null) {
      if (mustExist) {
        requireUnseen(holder, path, reached, name);
      }
      for (int depth = reached + 1; depth < path.parts().size(); depth++) {
        boolean isObject = !mustExist && path.parts().get(depth) instanceof ColumnPath.Member;
        Column unseen = new Column(path.holder(depth), isObject ? Type.OBJECT : Type.ANY);
        columns.replace(columns.rowSchema().with(unseen));
        open(unseen, path.parts().get(depth));
      }
    }
    return isLikely ? Found.LIKELY_PATH : Found.PATH;
  }

  /**
   * Puts what the step has left of the fields and items back inside.
   *
   * @param mayHaveAdded whether the step makes columns whose names only the data knows
   */
  void close(PathUse use, boolean mayHaveAdded, Span step) {
    for (int i = openings.size() - 1; i >= 0; i--) {
      close(openings.get(i), use, mayHaveAdded, step);
    }
    openings.clear();
  }

  /** Whether a name is that of a field or an item of something that has been opened. */
  boolean isInside(String name) {
    return openings.stream()
        .anyMatch(
            each -> ColumnPath.leadsInto(name, each.holder.name()) && !each.outside.contains(name));
  }

  boolean isOpen() {
    return !openings.isEmpty();
  }

  /** What a column's name starts with because it is a field of an object, such as {@code user.}. */
  String prefixOf(String column) {
    String prefix = "";
    for (Opening opening : openings) {
      String own = opening.holder.name() + ".";
      if (opening.item == null
          && !opening.outside.contains(column)
          && column.regionMatches(true, 0, own, 0, own.length())
          && own.length() > prefix.length()) {
        prefix = column.substring(0, own.length());
      }
    }
    return prefix;
  }

  private void close(Opening opening, PathUse use, boolean mayHaveAdded, Span step) {
    String name = opening.holder.name();
    List<Column> outside = new ArrayList<>();
    List<Column> inside = new ArrayList<>();
    int place = -1;
    for (Column column : columns.rowSchema().columns()) {
      boolean isInside =
          opening.item == null
              ? column.name().regionMatches(true, 0, name + ".", 0, name.length() + 1)
              : column.name().equalsIgnoreCase(opening.item);
      place = isInside && place < 0 ? outside.size() : place;
      (isInside && !opening.outside.contains(column.name()) ? inside : outside).add(column);
    }
    int kept = outside.stream().map(Column::name).toList().indexOf(name);
    boolean changed = !inside.equals(opening.inside) || mayHaveAdded;
    if (use.takesWhole(name, kept < 0)) {
      if (changed && opening.holder.type() != Type.ANY) {
        throw new Refusal(step, Holder.clash(name), "use a step for each");
      }
    } else if (kept >= 0 && changed) {
      outside.set(
          kept, closed(outside.get(kept), opening, inside, mayHaveAdded ? Extent.OPEN : null));
    } else if (kept < 0 && !inside.isEmpty()) {
      outside.add(place, closed(opening.holder, opening, inside, Extent.COMPLETE));
    }
    columns.replace(new RowSchema(outside, columns.rowSchema().extent()));
  }

  private static Column closed(
      Column holder, Opening opening, List<Column> inside, @Nullable Extent extent) {
    Contents contents = holder.contentsOrUnknown();
    if (opening.item == null) {
      int prefix = holder.name().length() + 1;
      return holder.revised(
          contents.withFields(
              inside.stream().map(field -> field.withName(field.name().substring(prefix))).toList(),
              extent == null ? contents.extent() : extent));
    } else if (inside.isEmpty()) {
      return holder;
    }
    Column item = inside.get(0);
    return holder.revised(
        contents.withItem(
            opening.item.endsWith(Contents.ITEM) ? item : item.or(contents.itemOrAny())));
  }

  private void open(Column holder, ColumnPath.Part part) {
    String item = part instanceof ColumnPath.Member ? null : holder.name() + part;
    if (openings.stream()
        .anyMatch(
            each -> each.holder.name().equals(holder.name()) && Objects.equals(each.item, item))) {
      return;
    }
    RowSchema before = columns.rowSchema();
    Contents contents = holder.contentsOrUnknown();
    Stream<Column> all =
        item == null
            ? contents.fields().stream()
                .map(field -> field.withName(holder.name() + "." + field.name()))
            : Stream.of(contents.itemOrAny().withName(item));
    Set<String> outside = Set.copyOf(before.names());
    List<Column> inside = all.filter(column -> !outside.contains(column.name())).toList();
    openings.add(new Opening(holder, item, inside, outside));
    columns.replace(
        new RowSchema(
            Stream.concat(before.columns().stream(), inside.stream()).toList(), before.extent()));
  }

  private static boolean holds(Column holder, ColumnPath.Part part) {
    return holder.type() == Type.ANY
        || holder.type() == (part instanceof ColumnPath.Member ? Type.OBJECT : Type.LIST);
  }

  /** Rows that may have other columns may have one whose name only looks like a path. */
  private boolean isOnlyWay(ColumnPath path, int depth) {
    return columns.rowSchema().isClosed()
        && IntStream.range(depth + 1, path.parts().size())
            .allMatch(later -> find(path.holder(later)) == null);
  }

  private static Refusal noWayInto(Column holder, ColumnPath path, int depth, ColumnName name) {
    String rest = name.text().substring(path.holder(depth).length());
    String fix =
        switch (holder.type()) {
          case STRING -> "if it holds JSON, put parse_json above this step";
          case LIST ->
              "write \"%s[*]%s\" for every item, or [0] for the first"
                  .formatted(holder.name(), rest);
          case OBJECT -> "name one of its fields after a dot";
          default -> null;
        };
    return new Refusal(
        name.span(),
        "%s is %s, so %s leads nowhere"
            .formatted(
                Values.quote(holder.name()),
                Values.describe(holder.type()),
                Values.quote(name.text())),
        fix);
  }

  /** Refuses a field that the holder is known to lack, or that is close to one that it has. */
  private void requireUnseen(Column holder, ColumnPath path, int depth, ColumnName name) {
    Contents contents = holder.contentsOrUnknown();
    if (!(path.parts().get(depth) instanceof ColumnPath.Member member)
        || contents.extent() == Extent.OPEN) {
      return;
    }
    RowSchema fields = contents.asRows();
    String rest = name.text().substring(path.holder(depth + 1).length());
    String nearest = Spelling.nearest(member.name(), fields.names());
    String meant = nearest == null ? null : holder.name() + "." + nearest + rest;
    if (fields.columns().isEmpty() && contents.item() != null) {
      meant = holder.name() + Contents.ITEM + member + rest;
    }
    String gone = columns.fixForGone(path.holder(depth + 1));
    String guess = "did you mean \"" + meant + "\"?";
    if (gone != null || fields.isClosed()) {
      throw new Refusal(
          name.span(),
          "%s has no field %s here"
              .formatted(Values.quote(holder.name()), Values.quote(member.name())),
          gone != null
              ? gone
              : meant != null ? guess : Spelling.suggest(member.name(), fields.names()));
    } else if (meant != null) {
      throw new Refusal(
          name.span(),
          "no recent record has a field " + Values.quote(name.text()),
          guess + " If not, declare it under the source's columns");
    }
  }

  private @Nullable Column find(String name) {
    return columns.rowSchema().find(name);
  }
}
