package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnTracker;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns where several inputs meet. They match by name, and one that an input lacks is null in
 * its rows. Numbers widen, and on input that has an end a plain value beside text becomes text.
 */
final class Merge {
  private static final Set<Type> NO_TEXT = Set.of(Type.LIST, Type.OBJECT, Type.BYTES);

  /** One of the inputs, with its columns as they stand at its end. */
  record Input(FlowEdge edge, ColumnTracker columns) {
    RowSchema rowSchema() {
      return columns.rowSchema();
    }
  }

  private final List<Input> inputs;
  private final boolean isStream;

  /** For each merged column, in order, what the inputs that have it know of it. */
  private final Map<String, Map<Input, Column>> matched = new LinkedHashMap<>();

  private final RowSchema rowSchema;

  /** Throws a {@link Refusal} if no type holds the values of both sides of a column. */
  Merge(List<Input> inputs, boolean isStream) {
    this.inputs = inputs;
    this.isStream = isStream;
    inputs.forEach(this::match);
    if (matched.size() > Limits.COLUMNS) {
      throw new Refusal(
          inputs.get(inputs.size() - 1).edge.span(),
          "together these inputs have more than " + Limits.COLUMNS + " columns",
          "select the columns that you need before they merge");
    }
    rowSchema =
        new RowSchema(
            matched.keySet().stream().map(this::merged).toList(),
            inputs.stream()
                .map(input -> input.rowSchema().extent())
                .max(Comparator.naturalOrder())
                .orElseThrow());
  }

  /**
   * The columns after a step that only some rows go through. Such a column may hold either type.
   */
  static RowSchema ofEither(RowSchema skipped, RowSchema applied) {
    List<Column> columns = new ArrayList<>();
    for (Column column : applied.columns()) {
      Column before = skipped.find(column.name());
      columns.add(
          before == null
              ? inSomeRows(column)
              : before.equals(column)
                  ? column
                  : alike(column, before, column.type().or(before.type())));
    }
    for (int position = 0; position < skipped.columns().size(); position++) {
      Column column = skipped.columns().get(position);
      if (applied.find(column.name()) == null) {
        columns.add(Math.min(position, columns.size()), inSomeRows(column));
      }
    }
    // A selection says that the columns are all there are, and nothing of who named them.
    boolean named = skipped.extent() == RowSchema.Extent.NAMED && applied.isClosed();
    return new RowSchema(
        columns,
        named ? skipped.extent() : Collections.max(List.of(skipped.extent(), applied.extent())));
  }

  RowSchema rowSchema() {
    return rowSchema;
  }

  /** What gives the rows of one input the merged columns. */
  RowAction alignment(Input input) {
    Map<String, String> names = new HashMap<>();
    List<String> missing = new ArrayList<>();
    List<RowAction> actions = new ArrayList<>();
    for (Column column : rowSchema.columns()) {
      Map<Input, Column> sides = requireNonNull(matched.get(column.name()));
      Column own = sides.get(input);
      if (own == null
          && sides.entrySet().stream().anyMatch(side -> isSure(side.getKey(), side.getValue()))) {
        missing.add(column.name());
      } else if (own != null) {
        names.put(own.name(), column.name());
        if (column.type() == Type.STRING && own.type() != Type.STRING) {
          actions.add(asText(new Slot(column.name())));
        }
      }
    }
    actions.add(0, RowAction.reshaping(shape -> aligned(shape, names, missing)));
    return RowAction.all(actions);
  }

  private static RowAction asText(Slot slot) {
    return row -> {
      if (slot.get(row) != null) {
        slot.set(row, slot.text(row));
      }
      return Outcome.KEEP;
    };
  }

  private Shape aligned(Shape shape, Map<String, String> names, List<String> missing) {
    Shape named =
        shape.named(shape.names().stream().map(name -> names.getOrDefault(name, name)).toList());
    Set<String> present = new HashSet<>(named.names());
    Shape whole =
        named.with(
            missing.stream()
                .filter(
                    name ->
                        rowSchema.isClosed()
                            ? !present.contains(name)
                            : named.find(name) == Shape.ABSENT)
                .toList());
    Shape ordered =
        rowSchema.isClosed()
            ? whole.pick(
                IntStream.range(0, whole.size())
                    .boxed()
                    .sorted(
                        Comparator.comparing(
                            at -> rowSchema.shape().find(whole.name(at)), Integer::compareUnsigned))
                    .mapToInt(Integer::intValue)
                    .toArray())
            : whole;
    // Writers copy a record faster while it has the shape that it came with.
    return ordered.names().equals(shape.names()) ? shape : ordered;
  }

  /** Names match without regard to case, unless one input tells them apart by it. */
  private void match(Input input) {
    Set<String> own = new HashSet<>(input.rowSchema().names());
    Map<String, String> byFolded = new HashMap<>();
    matched.keySet().stream()
        .filter(name -> !own.contains(name))
        .forEach(name -> byFolded.putIfAbsent(Text.fold(name), name));
    for (Column column : input.rowSchema().columns()) {
      String other =
          matched.containsKey(column.name()) ? null : byFolded.remove(Text.fold(column.name()));
      matched
          .computeIfAbsent(other == null ? column.name() : other, name -> new LinkedHashMap<>())
          .put(input, column);
    }
  }

  private Column merged(String name) {
    Map<Input, Column> sides = requireNonNull(matched.get(name));
    Input first = sides.keySet().iterator().next();
    Column merged = requireNonNull(sides.get(first));
    for (Input input : inputs) {
      Column column = sides.get(input);
      if (column == null
          && input.rowSchema().extent() == RowSchema.Extent.OPEN
          && isFromSource(first, merged)) {
        // These rows may have it too, unseen and unconverted.
        merged = merged.withType(Type.ANY);
      } else if (column != null && !column.withName(merged.name()).equals(merged)) {
        merged = alike(merged, column, common(merged, first, column, input));
      }
    }
    return sides.size() < inputs.size() ? inSomeRows(merged) : merged;
  }

  private Type common(Column one, Input first, Column other, Input second) {
    Type both = one.type().or(other.type());
    if (both != Type.ANY
        || Stream.of(one, other)
            .anyMatch(each -> each.type() == Type.ANY || each.typedByRecord())) {
      return both;
    }
    boolean hasText = one.type() == Type.STRING || other.type() == Type.STRING;
    // A running flow does not know its topics' types, and so would not know what to convert.
    if (hasText && !isStream && !NO_TEXT.contains(one.type()) && !NO_TEXT.contains(other.type())) {
      return Type.STRING;
    }
    throw new Refusal(
        second.edge.span(),
        "%s is %s in \"%s\", but %s in \"%s\""
            .formatted(
                Values.quote(one.name()),
                Values.describe(one.type()),
                first.edge.fromName(),
                Values.describe(other.type()),
                second.edge.fromName()),
        "rename one, or convert it before they merge: {op: convert, input: %s, column: %s, to: %s}"
            .formatted(second.edge.fromName(), StepText.of(other.name()), one.type()));
  }

  /** A typed target must not give it the type of the source's field, which may allow no null. */
  private static Column inSomeRows(Column column) {
    return column.carries() == null ? column : alike(column, column, column.type());
  }

  /** One column for the values of both, with what is known of either. */
  private static Column alike(Column one, Column other, Type type) {
    Column fitting = other.type() == type && one.type() != type ? other : one;
    Column both =
        fitting
            .withName(one.name())
            .withType(type)
            .describedAs(other.meaning(), other.description())
            .describedAs(one.meaning(), one.description())
            .with(
                fitting.finding() == null && other.type() == type
                    ? other.finding()
                    : fitting.type() == type ? fitting.finding() : null);
    if (Finding.orderOfDates(one.finding()) != Finding.orderOfDates(other.finding())) {
      // How one input writes its dates says nothing of the other's.
      both = both.with(null);
    }
    both = both.holding(one.or(other).contents());
    return one.typedByRecord() || other.typedByRecord() ? both.asTypedByRecord() : both;
  }

  /** Whether the input's rows have the column, which is more than that a step has named it. */
  private static boolean isSure(Input input, Column column) {
    boolean mayBePath = input.columns.isBlind() && ColumnPath.parse(column.name()) != null;
    return !mayBePath && (input.rowSchema().isClosed() || !isFromSource(input, column));
  }

  private static boolean isFromSource(Input input, Column column) {
    return input.columns.footprints().inputs().contains(column.name());
  }
}
