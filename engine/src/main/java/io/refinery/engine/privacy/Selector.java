package io.refinery.engine.privacy;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds what a privacy step names: a column or a path, in every spelling and under any alias. */
final class Selector {
  /** What one row holds there. */
  static final class Found {
    final List<Object> values = new ArrayList<>(1);

    /** Whether the column or member is there, if only with null. */
    boolean present;

    /** Whether the row, or some object on the way, is without it. */
    boolean absent;

    /** Whether some way along the path ends at null. */
    boolean gap;
  }

  @FunctionalInterface
  interface Change {
    @Nullable Object of(Object value);
  }

  private final List<String> names;
  private final @Nullable ColumnPath path;
  private final Predicate<String> isAnotherColumn;
  private final PerShape<int[]> wholeColumns;
  private final PerShape<int[]> roots;

  /**
   * A text with a dot may be a column's name in one record and a path in the next, so both count.
   *
   * @param names the text that the step gives, then the column's former names
   * @param isAnotherColumn whether the flow treats this spelling as a column of its own
   */
  Selector(List<String> names, @Nullable ColumnPath path, Predicate<String> isAnotherColumn) {
    this.names = names;
    this.path = path;
    this.isAnotherColumn = isAnotherColumn;
    wholeColumns = new PerShape<>(shape -> columns(shape, HiddenColumnMatcher::areSpellings));
    roots = new PerShape<>(shape -> roots(shape, HiddenColumnMatcher::areSpellings));
  }

  /** Whether this is the whole column, in some spelling. */
  boolean isColumn(String column) {
    return !isListOfItems(column)
        && names.stream().anyMatch(name -> HiddenColumnMatcher.areSpellings(name, column));
  }

  /** Spellings leave punctuation out, but {@code tags} is not one of {@code tags[*]}. */
  private boolean isListOfItems(String column) {
    return path != null
        && !column.equalsIgnoreCase(names.get(0))
        && HiddenColumnMatcher.areSpellings(path.column(), column);
  }

  /** Whether the value at a path of {@link Leaves} lies within what is selected. */
  boolean covers(String leaf) {
    String[] members = leaf.split("\\.", -1);
    if (path == null || path.parts().stream().anyMatch(ColumnPath.Item.class::isInstance)) {
      return isColumn(members[0]);
    }
    List<String> wanted = path.names();
    return isColumn(members[0])
        || (members.length >= wanted.size()
            && IntStream.range(0, wanted.size())
                .allMatch(i -> HiddenColumnMatcher.areSpellings(wanted.get(i), members[i])));
  }

  /** A column that the path leads into, with text wherever this may find something. */
  Column asHidden(Column holder) {
    if (path == null) {
      return holder;
    }
    boolean isSome = path.parts().stream().anyMatch(ColumnPath.Item.class::isInstance);
    Column hidden = asHidden(holder, path.names(), 1);
    return isSome ? hidden.or(holder) : hidden;
  }

  private static Column asHidden(Column column, List<String> names, int depth) {
    Contents contents = column.contents();
    if (depth == names.size()) {
      // Of a list, the path may mean the whole or the items.
      return new Column(
              column.name(),
              column.type() == Type.LIST || column.type() == Type.ANY ? Type.ANY : Type.STRING)
          .describedAs(null, column.description());
    } else if (contents == null) {
      return column.withType(column.type());
    }
    List<Column> fields =
        contents.fields().stream()
            .map(
                field ->
                    field.name().contains(".")
                        ? field.withType(Type.ANY)
                        : HiddenColumnMatcher.areSpellings(names.get(depth), field.name())
                            ? asHidden(field, names, depth + 1)
                            : field)
            .toList();
    Contents hidden = contents.withFields(fields, contents.extent());
    return column.revised(
        contents.item() == null
            ? hidden
            : hidden.withItem(asHidden(contents.item(), names, depth)));
  }

  /** Changes each value that is not null. */
  Found apply(Row row, Change change) {
    Fields fields = row.fields();
    Map<String, List<String>> aliases = fields == null ? Map.of() : fields.aliases();
    Visit visit = new Visit(aliases, change);
    Shape shape = row.shape();
    for (int at : aliases.isEmpty() ? wholeColumns.of(shape) : columns(shape, visit::means)) {

      Object value = row.get(at);
      Object changed = visit.replace(value);
      // A null spelt N/A among numbers would read as text among text.
      if (value != null || row.spelling(at) != null) {
        row.set(at, changed);
      }
    }
    if (path != null) {
      int[] positions = aliases.isEmpty() ? roots.of(shape) : roots(shape, visit::means);
      visit.found.absent |= positions.length == 0 && !visit.found.present;
      for (int at : positions) {
        int before = visit.changes;
        Object changed = path.rewrite(row.get(at), visit);
        if (visit.changes > before) {
          row.set(at, changed);
        }
      }
    } else {
      visit.found.absent = !visit.found.present;
    }
    return visit.found;
  }

  private int[] columns(Shape shape, BiPredicate<String, String> means) {
    int named = shape.find(names.get(0));
    return IntStream.range(0, shape.size())
        .filter(
            at ->
                at == named
                    || (names.stream().anyMatch(name -> means.test(name, shape.name(at)))
                        && !isListOfItems(shape.name(at))
                        && !isAnotherColumn.test(shape.name(at))))
        .toArray();
  }

  private int[] roots(Shape shape, BiPredicate<String, String> means) {
    return IntStream.range(0, shape.size())
        .filter(at -> path != null && means.test(path.column(), shape.name(at)))
        .toArray();
  }

  private static final class Visit implements ColumnPath.Visitor {
    final Found found = new Found();
    private final Map<String, List<String>> aliases;
    private final Change change;
    int changes;

    Visit(Map<String, List<String>> aliases, Change change) {
      this.aliases = aliases;
      this.change = change;
    }

    @Override
    public boolean means(String name, String member) {
      return HiddenColumnMatcher.areSpellings(name, member)
          || aliases.getOrDefault(member, List.of()).stream()
              .anyMatch(alias -> HiddenColumnMatcher.areSpellings(name, alias));
    }

    @Override
    public @Nullable Object replace(@Nullable Object value) {
      found.present = true;
      found.gap |= value == null;
      if (value == null) {
        return null;
      }
      found.values.add(value);
      changes++;
      return change.of(value);
    }

    @Override
    public void endsEarly(@Nullable Object at) {
      found.gap = true;
      found.absent |= at != null;
    }
  }
}
