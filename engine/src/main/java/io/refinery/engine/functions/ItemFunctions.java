package io.refinery.engine.functions;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Lambda;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Contents;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ValueSize;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that work out an expression for each item of a list. */
@Functions(Functions.Kind.LISTS)
final class ItemFunctions {
  private ItemFunctions() {}

  @Does(
      help =
          "The list of what an expression gives for each item. The name before the arrow stands for the item.",
      gives = Type.LIST,
      examples = {
        "map([1, 2], n -> n * 10) → [10,20]",
        "map([{a: 1}], i -> {b: i.a}) → [{\"b\":1}]"
      })
  static Term map(Term list, Lambda value) {
    return value
        .over(list, Type.LIST, () -> new Collecting(false))
        .holding(Contents.ofItems(value.body().as(Contents.ITEM)));
  }

  @Does(
      help = "The items for which a condition is true.",
      gives = Type.LIST,
      examples = "filter([3, null, 8], n -> n > 5) → [8]")
  static Term filter(Term list, Lambda condition) {
    return condition
        .asCondition()
        .over(list, Type.LIST, () -> new Collecting(true))
        .holding(list.contents());
  }

  @Does(
      help = "Whether a condition is true for some item. An empty list gives false.",
      gives = Type.BOOLEAN,
      examples = {"any([3, 8], n -> n > 5) → true", "any([null], n -> n > 5) → false"})
  static Term any(Term list, Lambda condition) {
    return condition.asCondition().over(list, Type.BOOLEAN, () -> new Seeking(true));
  }

  @Does(
      help = "Whether a condition is true for every item. An empty list gives true.",
      gives = Type.BOOLEAN,
      examples = {"all([3, 8], n -> n > 5) → false", "all([], n -> n > 5) → true"})
  static Term all(Term list, Lambda condition) {
    return condition.asCondition().over(list, Type.BOOLEAN, () -> new Seeking(false));
  }

  private static boolean isTrue(@Nullable Object truth) {
    return truth instanceof Boolean met && met;
  }

  /** Gathers what each item gives, or else the items that give true. */
  private static final class Collecting implements Lambda.Fold {
    private final boolean filters;
    private final List<@Nullable Object> cells = new ArrayList<>();
    private long characters;

    Collecting(boolean filters) {
      this.filters = filters;
    }

    @Override
    public boolean add(@Nullable Object cell, @Nullable Object value) {
      if (!filters || isTrue(value)) {
        cells.add(filters ? cell : value);
      }
      characters += value instanceof String text ? text.length() : 0;
      // Past this the result is too large for certain, and must not fill the heap first.
      return characters <= Limits.RECORD_BYTES;
    }

    @Override
    public Object result() {
      return filters ? ListValue.of(cells) : ValueSize.bounded(ListValue.of(cells));
    }
  }

  /** Looks for an item that gives true, or for one that does not. */
  private static final class Seeking implements Lambda.Fold {
    private final boolean sought;
    private boolean found;

    Seeking(boolean sought) {
      this.sought = sought;
    }

    @Override
    public boolean add(@Nullable Object cell, @Nullable Object value) {
      found = isTrue(value) == sought;
      return !found;
    }

    @Override
    public Object result() {
      return found == sought;
    }
  }
}
