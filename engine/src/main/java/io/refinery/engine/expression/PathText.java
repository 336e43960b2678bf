package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes a column or a path as an expression has it. */
public final class PathText {
  private PathText() {}

  /** The schema tells a path from a column, and a field with dots in its name from several. */
  public static String of(String name, RowSchema rowSchema) {
    String path = rowSchema.find(name) == null ? within(rowSchema.columns(), "", name) : null;
    return path == null ? Completions.written(name) : path;
  }

  /** A condition on a column. If that is every item of a list, it holds where one item meets it. */
  public static String condition(
      String name, RowSchema rowSchema, UnaryOperator<String> condition) {
    String subject = of(name, rowSchema);
    return subject.startsWith("`" + name) || !subject.contains(Contents.ITEM)
        ? condition.apply(subject)
        : "any(" + subject + ", item -> " + condition.apply("item") + ")";
  }

  /**
   * The least schema that has a column under this name, which is taken for a path if it has [*].
   */
  public static RowSchema schemaOf(Column column) {
    ColumnPath path = ColumnPath.parse(column.name());
    Column outer = column;
    for (int depth = path == null || !path.branches() ? -1 : path.parts().size() - 1;
        path != null && depth >= 0;
        depth--) {
      outer =
          path.parts().get(depth) instanceof ColumnPath.Member member
              ? new Column(path.column(), Type.OBJECT)
                  .holding(
                      Contents.ofFields(
                          List.of(outer.withName(member.name())), RowSchema.Extent.NAMED))
              : new Column(path.column(), Type.LIST).holding(Contents.ofItems(outer));
    }
    return new RowSchema(List.of(outer), RowSchema.Extent.NAMED);
  }

  private static @Nullable String within(List<Column> fields, String dot, String rest) {
    for (Column field : fields) {
      String start = dot + field.name();
      boolean fits = rest.equalsIgnoreCase(start) || ColumnPath.leadsInto(rest, start);
      String after = fits ? after(field, rest.substring(start.length())) : null;
      if (after != null) {
        return dot + Completions.written(field.name()) + after;
      }
    }
    return null;
  }

  private static @Nullable String after(Column holder, String rest) {
    Contents contents = holder.contentsOrUnknown();
    int end = rest.indexOf(']') + 1;
    if (!rest.startsWith("[") || end == 0) {
      return rest.isEmpty() ? "" : within(contents.fields(), ".", rest);
    }
    String after = after(contents.itemOrAny(), rest.substring(end));
    return after == null ? null : rest.substring(0, end) + after;
  }
}
