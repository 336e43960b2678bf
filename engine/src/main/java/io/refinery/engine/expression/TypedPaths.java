package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what half-typed text has reached at a dot, and the items of the lambdas around it. */
final class TypedPaths {
  private final List<Token> tokens;
  private final RowSchema rowSchema;
  private final @Nullable String currentColumn;

  /** The tokens are those before the cursor. */
  TypedPaths(List<Token> tokens, RowSchema rowSchema, @Nullable String currentColumn) {
    this.tokens = tokens;
    this.rowSchema = rowSchema;
    this.currentColumn = currentColumn;
  }

  /** The fields that can follow the dot that the tokens end with. */
  List<Column> fields() {
    Column holder = reachedBefore(tokens.size() - 1, 0);
    return holder == null ? List.of() : holder.contentsOrUnknown().fields();
  }

  /** The items of the lambdas that are still open, under their names, the innermost first. */
  List<Column> items() {
    List<Column> items = new ArrayList<>();
    for (int arrow : openArrows(tokens.size()).stream().limit(Limits.NESTING).toList()) {
      Column item = itemAt(arrow, 0);
      items.add(
          (item == null ? new Column("", Type.ANY) : item).withName(tokens.get(arrow - 1).text()));
    }
    return items;
  }

  /** What the path that ends before this token leads to. After [*] that is the item. */
  private @Nullable Column reachedBefore(int end, int depth) {
    if (end < 1 || depth > Limits.NESTING) {
      return null;
    }
    Token last = tokens.get(end - 1);
    if (last.is("]") && end > 3) {
      int open = tokens.get(end - 3).is("-") ? end - 4 : end - 3;
      Column list = tokens.get(open).is("[") ? reachedBefore(open, depth + 1) : null;
      return list == null ? null : list.contentsOrUnknown().item();
    } else if (last.is("$col")) {
      return currentColumn == null ? null : rowSchema.at(currentColumn);
    } else if (!last.isName()) {
      return null;
    } else if (end > 1 && tokens.get(end - 2).is(".")) {
      Column holder = reachedBefore(end - 2, depth + 1);
      return holder == null ? null : holder.contentsOrUnknown().asRows().find(last.text());
    }
    for (int arrow : openArrows(end)) {
      if (tokens.get(arrow - 1).text().equalsIgnoreCase(last.text())) {
        return itemAt(arrow, depth + 1);
      }
    }
    return rowSchema.find(last.text());
  }

  /** The item of the list that stands before {@code , name ->}. */
  private @Nullable Column itemAt(int arrow, int depth) {
    Column list = reachedBefore(arrow - 2, depth);
    boolean isEach = false;
    for (int at = arrow - 3; at > 0 && !tokens.get(at).is("("); at--) {
      isEach |= tokens.get(at).is("*");
    }
    return list == null || isEach ? list : list.contentsOrUnknown().item();
  }

  private List<Integer> openArrows(int end) {
    List<Integer> arrows = new ArrayList<>();
    int closed = 0;
    for (int at = end - 1; at > 2; at--) {
      Token token = tokens.get(at);
      closed = token.is(")") ? closed + 1 : token.is("(") ? Math.max(0, closed - 1) : closed;
      if (closed == 0 && token.is("->")) {
        arrows.add(at);
      }
    }
    return arrows;
  }
}
