package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Paths into objects and lists. One that leads nowhere gives null. */
public final class Members {
  private Members() {}

  static Term of(Term holder, Term key) {
    Type needed = key.type().isNumber() ? Type.LIST : Type.OBJECT;
    boolean open =
        holder.type() == Type.ANY || (key.type() == Type.ANY && holder.type() == Type.LIST);
    if (!open && holder.type() != needed) {
      throw Mismatch.refusal(holder, Values.describe(needed), needed);
    }
    Term step = needed == Type.LIST ? Accepts.INTEGER.admit(key) : key;
    return Term.combining(Type.ANY, holder, step, Members::find);
  }

  /** A field is found as a column is. An index counts from 0, or from the end if negative. */
  public static @Nullable Object find(Object holder, Object key) {
    if (holder instanceof Map<?, ?> object) {
      return field(object, Values.text(key));
    } else if (holder instanceof List<?> list && key instanceof Number number) {
      Object whole = Accepts.INTEGER.reading().apply(number);
      if (!(whole instanceof Long index)) {
        return whole;
      }
      long position = index < 0 ? index + list.size() : index;
      return position >= 0 && position < list.size() ? list.get((int) position) : null;
    }
    return null;
  }

  private static @Nullable Object field(Map<?, ?> object, String name) {
    Object exact = object.get(name);
    if (exact != null || object.containsKey(name)) {
      return exact;
    }
    String folded = Text.fold(name);
    for (Map.Entry<?, ?> member : object.entrySet()) {
      if (Text.fold(member.getKey().toString()).equals(folded)) {
        return member.getValue();
      }
    }
    return null;
  }
}
