package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Members;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions that add up, order and compare the items of one list. */
@Functions(Functions.Kind.LISTS)
final class ListSummaryFunctions {
  private record Placed(@Nullable Object cell, @Nullable Object place) {}

  private ListSummaryFunctions() {}

  @Does(
      help = "The sum of a list's numbers. Nulls are left out, and a list without numbers gives 0.",
      examples = {"list_sum([1.25, null, 2]) → 3.25", "list_sum([]) → 0"})
  static Term listSum(Term list) {
    Type type = numbers(list);
    Conversion widening = Conversion.to(type);
    return list.asList()
        .map(
            type,
            items -> {
              Object sum = sum((List<?>) items);
              return sum instanceof Long && type.isNumber() ? widening.apply(sum) : sum;
            });
  }

  @Does(
      help =
          "The mean of a list's numbers. Nulls are left out, and a list without numbers gives null.",
      examples = {"list_mean([1, 2, null]) → 1.5", "list_mean([]) → null"})
  static Term listMean(Term list) {
    return list.asList()
        .map(Arithmetic.DIVIDE.type(numbers(list), Type.INTEGER), items -> mean((List<?>) items));
  }

  @Does(
      help = "The item that list_sort would put first. Nulls are left out.",
      examples = {"list_min([10, null, 9.5]) → 9.5", "list_min([]) → null"})
  static Term listMin(Term list) {
    return extreme(list, true);
  }

  @Does(
      help = "The item that list_sort would put last. Nulls are left out.",
      examples = "list_max(['9', '10']) → \"10\"")
  static Term listMax(Term list) {
    return extreme(list, false);
  }

  @Does(
      help =
          "The items in rising order, with nulls last. Text that spells numbers, times or addresses goes by those, and items of unlike kinds are an error.",
      gives = Type.LIST,
      examples = "list_sort([3, null, 1.5]) → [1.5,3,null]")
  static Term listSort(Term list) {
    return sorted(list);
  }

  @Does(
      help = "The items less any repeats, in their order. Items match as keys do.",
      gives = Type.LIST,
      examples = "list_distinct([2, 'a', 2.0, null, null]) → [2,\"a\",null]")
  static Term listDistinct(Term list) {
    return list.asList()
        .map(Type.LIST, items -> distinct((List<?>) items))
        .holding(list.contents());
  }

  private static Type numbers(Term list) {
    Term item = Members.itemOf(list);
    if (item.type() != Type.ANY && !item.type().isNumber()) {
      throw list.place()
          .refusal(
              "each item of %s is %s, but numbers are needed"
                  .formatted(list.place().text(), Values.describe(item.type())),
              item.type() == Type.OBJECT
                  ? "name one of their fields, as in items[*].qty"
                  : "convert them first");
    }
    return item.type();
  }

  private static Object sum(List<?> items) {
    Object sum = 0L;
    for (Object item : items) {
      if (item != null && sum instanceof Number partial) {
        sum =
            item instanceof Number number
                ? Arithmetic.ADD.apply(partial, number)
                : Failure.of(item, "is not a number");
      }
    }
    return sum;
  }

  private static @Nullable Object mean(List<?> items) {
    long count = items.stream().filter(Objects::nonNull).count();
    Object sum = sum(items);
    return count == 0
        ? null
        : sum instanceof Number total ? Arithmetic.DIVIDE.apply(total, count) : sum;
  }

  private static Term extreme(Term list, boolean least) {
    return sorted(list)
        .map(
            Members.itemOf(list).type(),
            items -> {
              List<?> present = ((List<?>) items).stream().filter(Objects::nonNull).toList();
              return present.isEmpty() ? null : present.get(least ? 0 : present.size() - 1);
            });
  }

  private static Term sorted(Term list) {
    Type item = Members.itemOf(list).type();
    if (item == Type.OBJECT || item == Type.LIST) {
      throw list.place()
          .refusal(
              "each item of %s is %s, which has no order"
                  .formatted(list.place().text(), Values.describe(item)),
              "name one of their fields, as in items[*].qty");
    }
    return list.asList().map(Type.LIST, items -> sorted((List<?>) items)).holding(list.contents());
  }

  private static Object sorted(List<?> items) {
    List<Placed> all = new ArrayList<>();
    Object first = null;
    for (Object cell : ListValue.cellsOf(items)) {
      Object value = RawJson.valueOf(cell);
      Object place = TextOrder.EVIDENT.read(value);
      first = first == null ? value : first;
      if (place instanceof Failure) {
        return place;
      } else if (value instanceof Map || value instanceof List) {
        return Failure.of(value, "has no order");
      } else if (value != null && !Order.alike(Values.typeOf(value), Values.typeOf(first))) {
        return Failure.of(value, "cannot be compared with " + Values.quote(first));
      }
      all.add(new Placed(cell, place));
    }
    all.sort(
        (one, other) ->
            one.place == null || other.place == null
                ? Boolean.compare(one.place == null, other.place == null)
                : Order.compare(one.place, other.place));
    return ListValue.of(all.stream().map(Placed::cell).toList());
  }

  private static Object distinct(List<?> items) {
    Set<@Nullable String> seen = new HashSet<>();
    List<@Nullable Object> cells = new ArrayList<>();
    for (Object cell : ListValue.cellsOf(items)) {
      Object value = RawJson.valueOf(cell);
      if (seen.add(value == null ? null : Keys.canonical(Keys.composed(value)))) {
        cells.add(cell);
      }
    }
    return ListValue.of(cells);
  }
}
