package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.expression.Conditions;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.workspace.Sorter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The verbs that pick rows by their values, and put them in order. */
final class RowVerbs {
  private RowVerbs() {}

  static List<Verb> all() {
    return List.of(
        new Verb(
            "filter(...)",
            "Keeps the rows for which every condition is true.",
            "filter(${condition})",
            call -> filter(call, call.rest())),
        new Verb(
            "arrange(..., .by_group = FALSE)",
            "Sorts the rows. desc() reverses, and NA comes last.",
            "arrange(desc(${column}))",
            call -> arrange(call, call.rest(), call.flag(".by_group"))),
        new Verb(
            "distinct(..., .keep_all = FALSE)",
            "Keeps the first row of each combination of values.",
            "distinct(${columns}, .keep_all = TRUE)",
            call -> distinct(call, call.namedRest(), call.flag(".keep_all"))),
        new Verb(
            "top_n(n, wt = NULL)",
            "Keeps the rows with the n greatest values, and ties, in their order.",
            "top_n(${n}, ${column})",
            RowVerbs::top));
  }

  static void filter(Call call, List<Syntax> conditions) {
    Scope scope = call.table().scope();
    List<Term> terms = new ArrayList<>();
    for (Syntax condition : conditions) {
      Term term = call.translator().term(condition);
      if (term.type() != Type.BOOLEAN && term.type() != Type.ANY) {
        throw condition.refusal(
            term.describe() + ", but TRUE or FALSE is needed", "compare it with something");
      }
      terms.add(
          term.map(
              Type.BOOLEAN,
              value ->
                  value instanceof Boolean ? value : Failure.of(value, "is not TRUE or FALSE")));
    }
    call.translator().spread(call.place());
    scope.mark(Footprint.Trait.FILTERS);
    Term all = Conditions.until(false, terms);
    boolean recovers = scope.recovers();
    call.table()
        .row(
            row -> {
              Object truth = all.evaluate(row);
              return truth instanceof Failure failure && !recovers
                  ? new Outcome.Rejected(null, failure.reason())
                  : Outcome.keepIf(truth instanceof Boolean met && met);
            });
  }

  /** Summaries in its keys are of all rows, as arrange() pays no heed to groups. */
  static void arrange(Call call, List<Syntax> by, boolean byGroup) {
    Table table = call.table();
    table.requireEnd(call, "a topic keeps each key's records in order; to sort, run on a file");
    List<String> groups = table.groups();
    Ordering first = byGroup ? table.groupOrder(call.place()) : new Ordering(List.of());
    Translator translator = new Translator(table);
    List<Argument> keys =
        by.stream().flatMap(each -> Across.expand(Argument.of(each), translator).stream()).toList();
    table.group(List.of());
    Ordering order =
        first.then(
            keys.stream()
                .map(each -> Ordering.Key.of(each.value(), translator).sortable())
                .toList());
    translator.spread(call.place());
    table.group(groups);
    table.pass(
        sorting(order, table.scope().recovers()), call.place(), Footprint.Trait.COUNTS_NOTHING);
  }

  static void distinct(Call call, List<Argument> by, boolean keepsAll) {
    Table table = call.table();
    table.requireEnd(call, "on a topic, use the deduplicate step with within");
    RowKey key = RowKey.ofAll(table.scope(), false);
    if (!by.isEmpty()) {
      List<String> groups = table.groups();
      List<String> named = GroupVerbs.assignUngrouped(table, by);
      Set<String> columns = new HashSet<>(groups);
      columns.addAll(named);
      // The columns stay in the order that they had.
      List<String> kept = table.rowSchema().names().stream().filter(columns::contains).toList();
      Span span = call.place().span();
      key =
          RowKey.by(table.scope(), kept.stream().map(name -> new ColumnName(name, span)).toList());
      if (!keepsAll) {
        ColumnVerbs.keep(call, kept, UnaryOperator.identity());
      }
    }
    table.pass(new FirstRows(key, 1), call.place(), Footprint.Trait.COUNTS_NOTHING);
  }

  private static void top(Call call) {
    call.table().requireEnd(call, Slices.ON_TOPIC);
    Place place = call.place();
    long n = call.whole("n", -Integer.MAX_VALUE, Integer.MAX_VALUE);
    Syntax weight = call.get("wt");
    if (!call.has("wt")) {
      List<Column> columns = call.table().listColumns(place);
      weight =
          Syntax.name(columns.isEmpty() ? "wt" : columns.get(columns.size() - 1).name(), place);
    }
    Syntax rank =
        Syntax.call("min_rank", place, n > 0 ? Syntax.call("desc", place, weight) : weight);
    filter(call, List.of(Syntax.call("<=", place, rank, Syntax.literal(Math.abs(n), place))));
  }

  private static WholeAction sorting(Ordering order, boolean recovers) {
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final Sorter rows = workspace.sorter();

          @Override
          public void add(Row row) {
            ByteSink key = new ByteSink(32);
            Failure failure = order.write(row, key);
            if (failure == null || recovers) {
              rows.add(key.toArray(), workspace.park(row));
            } else {
              onward.pass(row, new Outcome.Rejected(null, failure.reason()));
            }
          }

          @Override
          public void finish() {
            Regrouping.passOn(rows, workspace, onward);
          }
        };
  }
}
