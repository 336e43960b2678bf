package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.cluster.Spellings;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.dataset.RangeIndex;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When a row and a dataset's row match. */
record Condition(
    @Param(
            value = "The row's columns, each with the dataset's that it must equal.",
            otherwise = "{}")
        Map<String, ColumnName> keys,
    @Shown("Ignore case")
        @Param(value = "Whether case is ignored in keys. Accents still count.", otherwise = "false")
        boolean ignoreCase,
    @Shown("Ignore spaces")
        @Param(
            value = "Whether white space is ignored in keys, inside them too.",
            otherwise = "false")
        boolean ignoreSpaces,
    @Shown(
            value = "Letters that may differ",
            hint = "From 1 to 3. The nearest spelling matches.",
            use = Shown.Use.RARE)
        @Param(
            "Matches the one key by the nearest spelling, within this many edits: 1 to 3. A tie is an error.")
        @Nullable Integer nearest,
    @Shown(value = "A value between two of the dataset's", use = Shown.Use.RARE)
        @Param("A value that must also lie between two of the dataset's columns.")
        @Nullable Range range) {

  record Range(
      @Param("The row's column.") ColumnName column,
      @Param("The dataset's column with the least value, or null for none.") ColumnName from,
      @Param("The dataset's column with the greatest value, or null for none.") ColumnName to,
      @Param(value = "Whether a value equal to the greatest is in the range.", otherwise = "true")
          boolean includeTo) {}

  private static final int[] NONE = new int[0];

  /** Refuses a join in which every row would match every other. */
  void requireAny(Scope scope, boolean hasTime) {
    if (keys.isEmpty() && range == null && !hasTime) {
      throw scope.refusal(
          "keys", "nothing says which rows match", "add keys, as in keys: {product: name}");
    }
  }

  /** The row's own side of the keys. */
  JoinKey ownKey(Scope scope) {
    return keyOf(
        keys.entrySet().stream().map(key -> key.getValue().renamed(key.getKey())).toList(),
        scope::column);
  }

  JoinKey otherKey(Function<ColumnName, Column> columns) {
    return keyOf(List.copyOf(keys.values()), columns);
  }

  private JoinKey keyOf(List<ColumnName> names, Function<ColumnName, Column> columns) {
    names.forEach(name -> Findings.requireKey(columns.apply(name), name.span()));
    return new JoinKey(
        names.stream().map(name -> new Slot(columns.apply(name).name())).toList(),
        new KeyRule(ignoreCase, ignoreSpaces));
  }

  Matching compile(Scalar name, JoinTime time, Scope scope) {
    JoinKey ownKey = ownKey(scope);
    JoinKey otherKey = otherKey(column -> scope.datasetColumn(name, column));
    if (!time.time().isEmpty()) {
      return new Matching(
          time.search(name, ownKey, otherKey, scope),
          ownKey.slots(),
          otherKey.names(),
          scope.recovers(),
          !time.latest());
    }
    Dataset dataset = scope.dataset(name);
    List<Slot> own = ownKey.slots();
    List<String> theirs = otherKey.names();
    Matching.Search search = keys.isEmpty() ? null : byKeys(dataset, own, theirs, scope);
    if (range != null) {
      RangeIndex ranges =
          RangeIndex.of(
              dataset,
              scope.datasetColumn(name, range.from).name(),
              scope.datasetColumn(name, range.to).name());
      Column bounds = scope.datasetColumn(name, range.from).with(ranges.texts().finding());
      boolean runsOn = scope.environment().isPublished();
      TextOrder texts =
          runsOn && !(bounds.finding() instanceof Finding.Ordered)
              ? TextOrder.LETTERS
              : Findings.order(bounds, range.from.span());
      if (!runsOn && texts != TextOrder.LETTERS && ranges.texts().word() != null) {
        throw scope.refusal(
            "range",
            "the dataset has the bound "
                + Values.quote(ranges.texts().word())
                + ", which has no place among its others",
            "leave an open bound empty");
      }
      search = byRange(search, scope.read(range.column), ranges, texts, range.includeTo);
    }
    boolean mayRepeat =
        keys.isEmpty()
            || dataset.index(theirs, new KeyRule(ignoreCase, ignoreSpaces)).repeatsAKey();
    return new Matching(Objects.requireNonNull(search), own, theirs, scope.recovers(), mayRepeat);
  }

  private Matching.Search byKeys(
      Dataset dataset, List<Slot> own, List<String> theirs, Scope scope) {
    KeyRule rule = new KeyRule(ignoreCase, ignoreSpaces);
    KeyIndex index = dataset.index(theirs, rule);
    if (nearest == null) {
      return (row, most) -> {
        List<Cell> key = Cell.ofAll(row, own);
        return key == null ? NONE : index.rows(key, most);
      };
    } else if (own.size() != 1 || nearest < 1 || nearest > Limits.EDITS) {
      throw scope.refusal(
          "nearest", "nearest takes one key, and 1 to " + Limits.EDITS + " edits", null);
    }
    Spellings spellings = Spellings.of(dataset, theirs.get(0), rule);
    if (!spellings.isWhole()) {
      throw scope.refusal("nearest", Limits.TOO_MANY_SPELLINGS, null);
    }
    int edits = nearest;
    return (row, most) -> {
      String text = own.get(0).text(row);
      List<List<Cell>> near = text == null ? List.of() : spellings.nearest(text, edits);
      if (near.size() > 1) {
        String tie =
            "is as near to %s as to %s"
                .formatted(
                    Values.quote(near.get(0).get(0).value()),
                    Values.quote(near.get(1).get(0).value()));
        return new Outcome.Rejected(own.get(0).name(), Failure.of(text, tie).reason());
      }
      return near.isEmpty() ? NONE : index.rows(List.of(near.get(0).get(0)), most);
    };
  }

  private static Matching.Search byRange(
      Matching.@Nullable Search byKeys,
      Slot column,
      RangeIndex ranges,
      TextOrder texts,
      boolean withEnd) {
    Type bounds = ranges.type();
    String kind =
        bounds == Type.BYTES && texts != TextOrder.LETTERS
            ? "an IP address"
            : Values.describe(bounds);
    Conversion reading =
        Conversion.to(
            bounds.isNumber() ? Type.DECIMAL : bounds == Type.DATE ? Type.TIMESTAMP : bounds);
    return (row, most) -> {
      Object given = column.get(row);
      Object value =
          given instanceof String && texts == TextOrder.LETTERS
              ? reading.apply(given)
              : texts.read(given);
      if (value == null || bounds == Type.ANY) {
        return value == null
            ? NONE
            : byKeys == null ? ranges.rows(value, withEnd) : byKeys.rows(row, most);
      } else if (value instanceof Failure || !Order.alike(Values.typeOf(value), bounds)) {
        return new Outcome.Rejected(
            column.name(),
            Failure.of(given, "is not " + kind + ", as the ranges' bounds are").reason());
      } else if (byKeys == null) {
        return ranges.rows(value, withEnd);
      }
      Object keyed = byKeys.rows(row, Integer.MAX_VALUE);
      return keyed instanceof int[] rows
          ? IntStream.of(rows).filter(ranges.holding(value, withEnd)).toArray()
          : keyed;
    };
  }
}
