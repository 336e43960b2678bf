package io.refinery.service.dataset;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Values whose type plain JSON would lose, with each single one as text such as {@code
 * date:2026-01-31}.
 */
final class TaggedValues {
  private TaggedValues() {}

  static @Nullable Object tag(@Nullable Object value) {
    return map(
        value,
        single ->
            Values.typeOf(single)
                + ":"
                + (single instanceof BigDecimal exact ? exact.toString() : Values.text(single)));
  }

  /** Throws an {@link IllegalArgumentException} for what {@link #tag} cannot have made. */
  static @Nullable Object untag(@Nullable Object tagged) {
    return map(tagged, TaggedValues::read);
  }

  private static Object read(Object tagged) {
    String[] sides = String.valueOf(tagged).split(":", 2);
    Type type = Type.valueOf(Text.upper(sides[0]));
    Object value = sides.length < 2 ? null : Conversion.to(type).apply(sides[1]);
    if (value == null || value instanceof Failure) {
      throw new IllegalArgumentException();
    }
    // A conversion keeps neither the sign of a zero nor a scale below none.
    return switch (type) {
      case DOUBLE -> Double.valueOf(sides[1]);
      case DECIMAL -> new BigDecimal(sides[1]);
      default -> value;
    };
  }

  private static @Nullable Object map(@Nullable Object value, UnaryOperator<Object> single) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.forEach(item -> items.add(map(item, single)));
      return items;
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      object.forEach((key, member) -> members.put(key, map(member, single)));
      return members;
    }
    return value == null ? null : single.apply(value);
  }
}
