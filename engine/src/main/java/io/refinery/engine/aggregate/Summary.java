package io.refinery.engine.aggregate;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.expression.Vocabulary;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A step's named expressions over aggregate functions, checked. Threads may share it. */
public final class Summary {
  private final List<Feed> feeds = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final boolean recovers;

  // These two are sorted by meaning, so that stored accumulators outlast a new order of the values.
  private final List<Feed> sorted;
  private final List<Measure> measures;

  /** Where each of the feeds stands among the sorted ones. */
  private final int[] positions;

  private final long[] labels;

  /** For each value, the measures that it is made of. */
  private final int[][] parts;

  /** What a step allows in its expressions. Each method throws a refusal for what it does not. */
  public interface Rules {
    /** A column that is read outside any aggregate function. Null gives the row's own. */
    @Nullable Term column(String name, Place place);

    /** A function that needs every value of its group. */
    default void keeps(Call call) {}

    /** Any aggregate function. */
    default void calls(Call call) {}
  }

  /** The slot holds the measure's result while the expressions are worked out. */
  private record Feed(String meaning, Measure measure, Slot slot, String blamed) {}

  private record Value(Column column, Term term, @Nullable Object fallback, Set<Feed> feeds) {}

  public Summary(Scope scope, Map<String, Expression> expressions, Rules rules) {
    recovers = scope.recovers();
    Set<String> names = new HashSet<>();
    expressions.forEach(
        (name, expression) -> {
          if (name.isEmpty() || !names.add(Text.fold(name))) {
            throw new Refusal(
                expression.span(),
                "each value needs a name of its own, whatever the case",
                "rename \"" + name + "\"");
          }
          OverGroup calls = new OverGroup(name, rules, scope.rowSchema());
          Term term = expression.compile(scope, calls);
          values.add(
              new Value(
                  new Column(name, term.type()), term, scope.fallback(term.type()), calls.used));
        });
    sorted = feeds.stream().sorted(Comparator.comparing(Feed::meaning)).toList();
    measures = sorted.stream().map(Feed::measure).toList();
    positions = feeds.stream().mapToInt(sorted::indexOf).toArray();
    labels = figures().stream().mapToLong(FigureLabels::of).toArray();
    parts =
        values.stream()
            .map(value -> value.feeds.stream().mapToInt(sorted::indexOf).toArray())
            .toArray(int[][]::new);
  }

  public List<Column> columns() {
    return values.stream().map(Value::column).toList();
  }

  /** What the accumulators mean: the calls of aggregate functions, not what is made of them. */
  public List<String> figures() {
    return sorted.stream().map(Feed::meaning).toList();
  }

  /** What stored state knows a measure by. */
  long label(int measure) {
    return labels[measure];
  }

  /** The measure with this label, which is looked for from a likely one on. Negative for none. */
  int measureOf(long label, int likely) {
    for (int i = 0; i < labels.length; i++) {
      int measure = (likely + i) % labels.length;
      if (labels[measure] == label) {
        return measure;
      }
    }
    return -1;
  }

  /** The measures that a value is made of. */
  int[] partsOf(int value) {
    return parts[value];
  }

  int size() {
    return values.size();
  }

  /** A group's row on a topic. It lacks the column of a value that makes it a reject. */
  MadeRow rowOf(
      Grouping grouping,
      RowSchema rowSchema,
      byte[] label,
      IntFunction<@Nullable List<@Nullable Object>> results,
      long time,
      MadeRow.@Nullable Revision revision) {
    Row group = grouping.row(label, 1);
    List<@Nullable Object> cells = new ArrayList<>(group.toObject().values());
    Outcome outcome = evaluate(group, results, cells);
    Shape shape = rowSchema.shape();
    if (outcome instanceof Outcome.Rejected rejected) {
      List<String> names = new ArrayList<>(rowSchema.names());
      int failed = names.indexOf(rejected.column());
      names.remove(failed);
      cells.remove(failed);
      shape = Shape.of(names);
    }
    return new MadeRow(
        grouping.named(Row.of(shape, cells, group.origin())),
        outcome,
        time,
        grouping.name(group),
        revision);
  }

  /** The row with these values as constants under this name. */
  Row inform(Row row, String name, List<@Nullable Object> results) {
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      named.put(values.get(i).column.name(), results.get(i));
    }
    return row.copy(row.origin().with(Map.of(name, named)));
  }

  List<Measure> measures() {
    return measures;
  }

  /** Adds what the row gives each measure to the list, unless the row has to be rejected. */
  Outcome read(Row row, List<@Nullable Object> arguments) {
    arguments.addAll(Collections.nCopies(feeds.size(), null));
    for (int i = 0; i < feeds.size(); i++) {
      Object value = feeds.get(i).measure.argument().evaluate(row);
      if (value instanceof Failure failure && !recovers) {
        return new Outcome.Rejected(feeds.get(i).blamed, failure.reason());
      }
      arguments.set(positions[i], value instanceof Failure ? null : value);
    }
    return Outcome.KEEP;
  }

  /**
   * Adds each expression's value to the list, with null for any that makes the outcome a reject.
   */
  Outcome evaluate(Row context, List<@Nullable Object> results, List<@Nullable Object> into) {
    return evaluate(context, value -> results, into);
  }

  /** The same, with results for each value. One for which there are none is null. */
  Outcome evaluate(
      Row context,
      IntFunction<@Nullable List<@Nullable Object>> resultsFor,
      List<@Nullable Object> into) {
    Row row = context.copy();
    Outcome outcome = Outcome.KEEP;
    for (int i = 0; i < values.size(); i++) {
      Value each = values.get(i);
      List<@Nullable Object> results = resultsFor.apply(i);
      if (results == null) {
        into.add(null);
        continue;
      }
      for (int measure : parts[i]) {
        sorted.get(measure).slot.set(row, results.get(measure));
      }
      Object value = each.term.evaluate(row);
      if (value instanceof Failure failure && !recovers && outcome == Outcome.KEEP) {
        outcome = new Outcome.Rejected(each.column.name(), failure.reason());
      }
      into.add(value instanceof Failure ? each.fallback : value);
    }
    return outcome;
  }

  private final class OverGroup implements Vocabulary {
    private final String valueName;
    private final Rules rules;
    private final RowSchema input;
    private final Set<Feed> used = new LinkedHashSet<>();

    OverGroup(String valueName, Rules rules, RowSchema input) {
      this.input = input;
      this.valueName = valueName;
      this.rules = rules;
    }

    @Override
    public @Nullable Term call(Call call) {
      AggregateFunction function = AggregateFunction.find(call.name());
      if (function == null) {
        refuseOtherName(call);
        return null;
      }
      rules.calls(call);
      OverRow ofRows = new OverRow(currentColumn());
      Measure measure = function.measure(call, ofRows);
      if (measure.keeping() != null) {
        rules.keeps(call);
      }
      String meaning = call.meaning();
      for (Feed earlier : feeds) {
        if (earlier.meaning.equals(meaning)) {
          used.add(earlier);
          return Term.of(measure.type(), earlier.slot::get);
        }
      }
      // No name in a flow or a header holds this character.
      Slot slot = new Slot("\0" + feeds.size());
      String blamed = ofRows.columns.size() == 1 ? ofRows.columns.iterator().next() : valueName;
      Feed feed = new Feed(meaning, measure, slot, blamed);
      feeds.add(feed);
      used.add(feed);
      return Term.of(measure.type(), slot::get);
    }

    /** A value that is written to every item is worked out of that item. */
    @Override
    public @Nullable String currentColumn() {
      return valueName.contains(Contents.ITEM) ? valueName : null;
    }

    @Override
    public Set<String> calls() {
      return AggregateFunction.ALL.stream()
          .map(AggregateFunction::name)
          .collect(Collectors.toSet());
    }

    @Override
    public @Nullable Term column(String name, Place place) {
      if (input.find(name) == null
          && values.stream().anyMatch(value -> value.column.name().equalsIgnoreCase(name))) {
        throw place.refusal(
            "the values of one step cannot read each other",
            "repeat its expression, or add a formula step after this one");
      }
      return rules.column(name, place);
    }
  }

  private static void refuseOtherName(Call call) {
    String ours =
        switch (call.name()) {
          case "average" -> "mean";
          case "std", "sd", "stdev", "stddev_samp" -> "stddev";
          case "var" -> "variance";
          case "distinct", "n_distinct", "distinct_count" -> "count_distinct";
          case "quantile" -> "percentile";
          case "arg_min", "argmin" -> "min_by";
          case "arg_max", "argmax" -> "max_by";
          default -> null;
        };
    if (ours != null) {
      throw call.place()
          .refusal("there is no function \"" + call.name() + "\" here", "write " + ours);
    }
  }

  /** The vocabulary inside an aggregate function, which notes the columns that it reads. */
  private static final class OverRow implements Vocabulary {
    private final Set<String> columns = new HashSet<>();
    private final @Nullable String currentColumn;

    OverRow(@Nullable String currentColumn) {
      this.currentColumn = currentColumn;
    }

    @Override
    public @Nullable String currentColumn() {
      return currentColumn;
    }

    @Override
    public @Nullable Term call(Call call) {
      if (AggregateFunction.find(call.name()) != null) {
        throw call.place()
            .refusal(
                "one aggregate function cannot stand inside another",
                "work the inner one out in a step before, with into");
      }
      return null;
    }

    @Override
    public @Nullable Term column(String name, Place place) {
      columns.add(name);
      return null;
    }
  }
}
