package io.refinery.engine.expression;

import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ListWork;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Paths into objects and lists. One that leads nowhere gives null. */
public final class Members {
  private Members() {}

  static Term of(Term holder, Term key) {
    return Term.combining(Type.ANY, holder, admitted(holder, key), Members::find)
        .describedBy(known(holder, key));
  }

  /** The items of a list, in each of which a path can go on. */
  static Term everyItem(Term list) {
    return Accepts.of(List.class)
        .admit(list)
        .map(Type.LIST, items -> items)
        .holding(list.contents());
  }

  /** The member of each item, or null where one has none. */
  static Term ofEach(Term list, Term key) {
    Term item = itemOf(list);
    return Term.combining(
            Type.LIST,
            list,
            admitted(item, key),
            (items, name) -> {
              List<@Nullable Object> cells = new ArrayList<>();
              for (Object each : (List<?>) items) {
                Object cell = each == null ? null : cell(each, name);
                if (cell instanceof Failure) {
                  return cell;
                }
                cells.add(cell);
              }
              return ListWork.current().allows(cells.size())
                  ? ListValue.of(cells)
                  : ListWork.TOO_MUCH;
            })
        .holding(Contents.ofItems(known(item, key)));
  }

  /** The items of each item, in one list. */
  static Term flattened(Term lists) {
    Term item = itemOf(lists);
    var unused = everyItem(item);
    return lists
        .map(
            Type.LIST,
            items -> {
              List<@Nullable Object> cells = new ArrayList<>();
              for (Object each : (List<?>) items) {
                if (each instanceof List<?> inner) {
                  cells.addAll(ListValue.cellsOf(inner));
                } else if (each != null) {
                  return Failure.of(each, "is not a list");
                }
              }
              return ListValue.of(cells);
            })
        .holding(item.contents());
  }

  /** A term that says what a list's items are, for checks alone. */
  public static Term itemOf(Term list) {
    return Term.of(Type.ANY, row -> null).describedBy(list.contents().itemOrAny()).at(list.place());
  }

  /** A field is found as a column is. An index counts from 0, or from the end if negative. */
  public static @Nullable Object find(Object holder, Object key) {
    return RawJson.valueOf(cell(holder, key));
  }

  private static @Nullable Object cell(Object holder, Object key) {
    if (holder instanceof ObjectValue object) {
      int position = object.find(Values.text(key));
      return position < 0 ? null : object.cell(position);
    } else if (holder instanceof Map<?, ?> object) {
      Object exact = object.get(Values.text(key));
      return exact == null ? cell(ObjectValue.of(object), key) : exact;
    } else if (holder instanceof List<?> list && key instanceof Number number) {
      Object whole = Accepts.INTEGER.reading().apply(number);
      if (!(whole instanceof Long index)) {
        return whole;
      }
      long position = index < 0 ? index + list.size() : index;
      return position >= 0 && position < list.size()
          ? ListValue.cellsOf(list).get((int) position)
          : null;
    }
    return null;
  }

  private static Term admitted(Term holder, Term key) {
    Type needed = key.type().isNumber() ? Type.LIST : Type.OBJECT;
    boolean open =
        holder.type() == Type.ANY || (key.type() == Type.ANY && holder.type() == Type.LIST);
    if (!open && holder.type() == Type.LIST && key.constantValue() instanceof String name) {
      throw holder
          .place()
          .refusal(
              holder.describe() + ", but an object is needed",
              "write %s[*].%s for that of every item, or [0] for the first"
                  .formatted(holder.place().text(), Completions.written(name)));
    } else if (!open && holder.type() != needed) {
      throw Mismatch.refusal(holder, Values.describe(needed), needed);
    }
    return needed == Type.LIST ? Accepts.INTEGER.admit(key) : key;
  }

  /** Records may lack a field, so only a name that is a slip away from another is refused. */
  private static Column known(Term holder, Term key) {
    Contents contents = holder.contents();
    if (!(key.constantValue() instanceof String name)) {
      return key.type().isNumber() ? contents.itemOrAny() : new Column(Contents.ITEM, Type.ANY);
    }
    RowSchema fields = contents.asRows();
    Column field = fields.find(name);
    String nearest =
        field != null || fields.extent() == RowSchema.Extent.OPEN
            ? null
            : Spelling.nearest(name, fields.names());
    if (nearest != null) {
      throw key.place()
          .refusal(
              "there is no field %s in %s".formatted(Values.quote(name), holder.place().text()),
              "did you mean \"" + nearest + "\"? If not, declare it under the source's columns");
    }
    return field == null ? new Column(name, Type.ANY) : field;
  }
}
