package io.refinery.connectors;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what stood in a value's place when its record came. An object that a step has changed no
 * longer knows what only its bytes said, such as its type in a union, but its former self does.
 */
public final class FormerValues {
  private FormerValues() {}

  public static @Nullable Object ofColumn(Row row, int position) {
    Fields fields = row.fields();
    int field = fields == null ? Shape.ABSENT : fields.shape().find(row.shape().name(position));
    return fields == null || field == Shape.ABSENT ? null : fields.value(field);
  }

  public static @Nullable Object ofMember(@Nullable Object former, Object name) {
    return former instanceof Map<?, ?> object ? object.get(name) : null;
  }

  /** The item at the same index, unless the list has another length or seems to be reordered. */
  public static @Nullable Object ofItem(@Nullable Object former, List<?> list, int index) {
    if (!(former instanceof List<?> before) || before.size() != list.size()) {
      return null;
    } else if (list.size() > 1
        && before.get(index) instanceof Map<?, ?> was
        && list.get(index) instanceof Map<?, ?> is) {
      boolean sharesAValue =
          was.size() == 1
              || was.entrySet().stream()
                  .anyMatch(
                      each ->
                          each.getValue() != null && each.getValue().equals(is.get(each.getKey())));
      return sharesAValue ? was : null;
    }
    return before.get(index);
  }
}
