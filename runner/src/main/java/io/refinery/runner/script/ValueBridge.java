package io.refinery.runner.script;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.Callable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.NativeArray;
import org.mozilla.javascript.NativeObject;
import org.mozilla.javascript.ScriptRuntime;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;
import org.mozilla.javascript.Undefined;

/** Takes the values of one row into a script and back. What comes back as it went stays exact. */
final class ValueBridge {
  /** The integers up to this are all JavaScript numbers. */
  private static final long SAFE = (1L << 53) - 1;

  private static final int SAFE_DIGITS = 15;

  /** A result that no row can hold. */
  static final class Unfit extends RuntimeException {
    Unfit(String reason) {
      super(reason, null, false, false);
    }
  }

  private final Context context;
  private final Scriptable scope;

  /** Decimals with more digits than a number has, so that they are known wherever they are put. */
  private final Map<Double, Set<BigDecimal>> rounded = new HashMap<>();

  private long values;

  ValueBridge(Context context, Scriptable scope) {
    this.context = context;
    this.scope = scope;
  }

  @Nullable Object toScript(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Boolean
        || value instanceof Double) {
      return value;
    } else if (value instanceof Long whole) {
      return whole >= -SAFE && whole <= SAFE
          ? (Object) whole.doubleValue()
          : BigInteger.valueOf(whole);
    } else if (value instanceof BigDecimal exact) {
      if (exact.precision() > SAFE_DIGITS) {
        rounded.computeIfAbsent(exact.doubleValue(), number -> new HashSet<>()).add(exact);
      }
      return exact.doubleValue();
    } else if (value instanceof List<?> list) {
      return context.newArray(scope, list.stream().map(this::toScript).toArray());
    } else if (value instanceof Map<?, ?> members) {
      Scriptable object = context.newObject(scope);
      members.forEach((name, member) -> put(object, (String) name, toScript(member)));
      return object;
    }
    return Values.text(value);
  }

  /** The rows that a script returned, each as its differences from the row that it was given. */
  List<Reply.Edit> edits(@Nullable Object result, Map<String, @Nullable Object> row) {
    if (result == null) {
      return List.of();
    }
    if (!(result instanceof NativeArray rows)) {
      return List.of(edit(result, row));
    }
    if (rows.getLength() > Limits.ROWS_FROM_ONE
        || rows.getLength() * row.size() > Limits.CELLS_FROM_ONE) {
      throw new Unfit(
          "the script made " + rows.getLength() + " rows of one, which is past the limit");
    }
    List<Reply.Edit> edits = new ArrayList<>();
    for (int i = 0; i < rows.getLength(); i++) {
      Object item = rows.get(i, rows);
      if (item != null) {
        edits.add(edit(item, row));
      }
    }
    return edits;
  }

  private Reply.Edit edit(Object result, Map<String, @Nullable Object> row) {
    if (!(result instanceof NativeObject object) || !isPlain(object)) {
      throw new Unfit(
          "the script returned " + describe(result) + "; return a row, a list of rows or null");
    }
    Map<String, @Nullable Object> written = members(object, row, 0);
    List<Integer> dropped = new ArrayList<>();
    int position = 0;
    for (Map.Entry<String, @Nullable Object> column : row.entrySet()) {
      if (!written.containsKey(column.getKey())) {
        dropped.add(position);
      } else if (Objects.equals(written.get(column.getKey()), column.getValue())) {
        written.remove(column.getKey());
      }
      position++;
    }
    return new Reply.Edit(dropped, written);
  }

  /** Members keep the order that they had, which JavaScript does not do for names of digits. */
  private Map<String, @Nullable Object> members(Scriptable object, Map<?, ?> before, int depth) {
    Map<String, @Nullable Object> found = new LinkedHashMap<>();
    for (Object id : object.getIds()) {
      Object value =
          id instanceof Integer index
              ? object.get(index, object)
              : object.get(id.toString(), object);
      if (!isMissing(value)) {
        found.put(id.toString(), fromScript(value, before.get(id.toString()), depth + 1));
      }
    }
    Map<String, @Nullable Object> ordered = new LinkedHashMap<>();
    for (Object name : before.keySet()) {
      if (found.containsKey(name)) {
        ordered.put((String) name, null);
      }
    }
    ordered.putAll(found);
    return ordered;
  }

  private @Nullable Object fromScript(@Nullable Object value, @Nullable Object before, int depth) {
    if (depth > Limits.NESTING) {
      throw new Unfit(
          "the script's result holds itself, or is nested past the limit of " + Limits.NESTING);
    } else if (++values > Limits.CELLS_FROM_ONE) {
      throw new Unfit("the script's result has more values than the limit of 5,000,000");
    }
    if (value == null || isMissing(value)) {
      return null;
    } else if (value instanceof Boolean) {
      return value;
    } else if (value instanceof CharSequence text) {
      return text(text.toString(), before);
    } else if (value instanceof BigInteger whole) {
      return whole(whole);
    } else if (value instanceof Number number) {
      return number(number.doubleValue(), before);
    } else if (value instanceof NativeArray array) {
      List<?> earlier = before instanceof List<?> list ? list : List.of();
      List<@Nullable Object> items = new ArrayList<>();
      for (int i = 0; i < array.getLength(); i++) {
        items.add(
            fromScript(array.get(i, array), i < earlier.size() ? earlier.get(i) : null, depth + 1));
      }
      return items;
    } else if (value instanceof NativeObject object && isPlain(object)) {
      return members(object, before instanceof Map<?, ?> map ? map : Map.of(), depth);
    } else if (value instanceof Scriptable date && date.getClassName().equals("Date")) {
      double millis = Context.toNumber(date);
      if (Double.isNaN(millis)) {
        throw new Unfit("the script's result holds an invalid date");
      }
      return Instant.ofEpochMilli((long) millis);
    }
    throw new Unfit("the script's result holds " + describe(value) + ", which no column can");
  }

  /** Text in place of a date, a time or bytes is one of those again, if it can be. */
  private static Object text(String text, @Nullable Object before) {
    Type type = Values.typeOf(before);
    if (before == null || !(before instanceof Temporal || type == Type.BYTES)) {
      return text;
    } else if (Values.text(before).equals(text)) {
      return before;
    }
    Object typed = Conversion.to(type).apply(text);
    return typed != null && !(typed instanceof Failure) && Values.text(typed).equals(text)
        ? typed
        : text;
  }

  private static Object whole(BigInteger whole) {
    if (whole.bitLength() > Limits.NUMBER_LENGTH * 3) {
      throw new Unfit("the script's result holds a number with too many digits");
    }
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
  }

  private Object number(double number, @Nullable Object before) {
    if (before instanceof Number given && Double.compare(given.doubleValue(), number) == 0) {
      return given;
    } else if (before instanceof Double) {
      return number;
    }
    Set<BigDecimal> exact = rounded.getOrDefault(number, Set.of());
    if (exact.size() == 1) {
      return exact.iterator().next();
    } else if (!Double.isFinite(number)) {
      throw new Unfit("the script's result holds " + number + "; give a number or null");
    } else if (number == Math.rint(number) && Math.abs(number) <= SAFE) {
      return before instanceof BigDecimal
          ? BigDecimal.valueOf((long) number)
          : (Object) (long) number;
    }
    return new BigDecimal(ScriptRuntime.toString(number));
  }

  private static void put(Scriptable object, String name, @Nullable Object value) {
    long index = ScriptRuntime.indexFromString(name);
    if (index >= 0) {
      object.put((int) index, object, value);
    } else if (name.equals("__proto__")) {
      ((ScriptableObject) object).defineProperty(name, value, ScriptableObject.EMPTY);
    } else {
      object.put(name, object, value);
    }
  }

  private static boolean isPlain(NativeObject object) {
    return object.getClassName().equals("Object");
  }

  private static boolean isMissing(@Nullable Object value) {
    return Undefined.isUndefined(value) || Scriptable.NOT_FOUND.equals(value);
  }

  private static String describe(Object value) {
    if (isMissing(value)) {
      return "nothing";
    }
    return value instanceof Scriptable object && !(value instanceof Callable)
        ? "an object of the kind " + object.getClassName()
        : "a " + ScriptRuntime.typeof(value);
  }
}
