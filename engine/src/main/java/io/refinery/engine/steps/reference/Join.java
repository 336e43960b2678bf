package io.refinery.engine.steps.reference;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.InputName;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.WaitSettings;
import io.refinery.engine.step.Waits;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "join",
    plain = "Adds columns from the matching rows of a dataset, or of another input.",
    words =
        "vlookup, xlookup, lookup, look up, merge, match, enrich, combine tables, as of, temporal, correlate",
    category = Category.REFERENCE,
    help =
        "Adds the columns of the rows that match in a dataset, or in another input. Null keys match nothing, and n matches give n rows.",
    examples = {
      @Example(
          step = "{op: join, dataset: airports, keys: {dest: faa}}",
          dataset = "{\"faa\":\"JFK\",\"city\":\"New York\"}",
          input = {"{\"dest\":\"JFK\"}", "{\"dest\":\"SJU\"}"},
          output = {
            "{\"dest\":\"JFK\",\"city\":\"New York\"}",
            "{\"dest\":\"SJU\",\"city\":null}"
          }),
      @Example(
          step =
              "{op: join, dataset: rates, type: inner, range: {column: kg, from: min, to: max}, columns: [fee]}",
          dataset = {"{\"min\":0,\"max\":2,\"fee\":4}", "{\"min\":2,\"max\":null,\"fee\":9}"},
          input = {"{\"kg\":1.5}", "{\"kg\":2.5}", "{\"kg\":-1}"},
          output = {"{\"kg\":1.5,\"fee\":4}", "{\"kg\":2.5,\"fee\":9}"}),
      @Example(
          step =
              "{op: join, dataset: prices, keys: {sku: sku}, time: {day: from}, latest: true, columns: [price]}",
          dataset = {
            "{\"sku\":\"a\",\"from\":\"2026-01-01\",\"price\":5}",
            "{\"sku\":\"a\",\"from\":\"2026-02-01\",\"price\":6}"
          },
          input = {
            "{\"sku\":\"a\",\"day\":\"2026-01-31\"}",
            "{\"sku\":\"a\",\"day\":\"2026-02-01\"}"
          },
          output = {
            "{\"sku\":\"a\",\"day\":\"2026-01-31\",\"price\":5}",
            "{\"sku\":\"a\",\"day\":\"2026-02-01\",\"price\":6}"
          }),
      @Example(
          step = "{op: join, dataset: towns, keys: {town: name}, nearest: 1, columns: [name]}",
          dataset = {"{\"name\":\"Bern\"}", "{\"name\":\"Bonn\"}"},
          input = {"{\"town\":\"Berne\"}", "{\"town\":\"Born\"}"},
          output = "{\"town\":\"Berne\",\"name\":\"Bern\"}",
          rejects = "\"Born\" is as near to \"Bern\" as to \"Bonn\"")
    })
record Join(
    @Param("The dataset.") @Nullable Scalar dataset,
    @Shown("Or another input")
        @Param("In place of dataset: the source, step or route whose rows are matched.")
        @Nullable InputName with,
    @Inline Condition condition,
    @Inline JoinTime time,
    @Param(
            value =
                "Which rows remain. left keeps those without a match, right adds the other side's rows without one, and full does both. semi and anti add no columns, and keep the rows with a match or without.",
            otherwise = "left")
        Kind type,
    @Param(
            value = "The other side's columns to add. The default is all but the keys.",
            alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown("Start the added names with")
        @Param(value = "What the added columns' names start with.", otherwise = "''")
        String prefix,
    @Inline Waits waits)
    implements Operation {

  enum Kind {
    LEFT,
    INNER,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  @Override
  public Action compile(Scope scope) {
    scope.requireOneOf("dataset", "with");
    boolean hasTime = time.check(scope);
    condition.requireAny(scope, hasTime);
    scope.refuseBeside("time", "nearest", "range");
    if ((type == Kind.SEMI || type == Kind.ANTI) && (columns != null || !prefix.isEmpty())) {
      throw scope.refusal(
          columns == null ? "prefix" : "columns",
          "this type of join adds no columns",
          "remove this key");
    } else if (time.latest() && (type == Kind.RIGHT || type == Kind.FULL)) {
      throw scope.refusal(
          "type",
          "with latest, the other side's rows are only looked up",
          "use left, inner, semi or anti");
    } else if (with == null || !hasTime) {
      waits.refuseWithout(scope, "with and time");
    }
    return with == null
        ? withDataset(requireNonNull(dataset), scope)
        : withInput(scope, scope.secondInput(with), hasTime);
  }

  private Operator withInput(Scope scope, Scope other, boolean hasTime) {
    scope.refuseBeside("with", "nearest", "range");
    if (!hasTime && scope.isStream()) {
      throw scope.refusal(
          "with",
          "a join of topics needs time, or each row would be held for ever",
          "add it, as in time: {placed: paid}, after: 1h; for the newest row of each key, add latest: true");
    } else if (scope.footprints().upstream().hasChanges()
        || (other.footprints().upstream().hasChanges() && !time.latest())) {
      throw scope.refusal(
          "with",
          "an update or a delete could not take back the rows that this join has made",
          "look the changing table up with latest: true, or through a dataset that follows its topic; to join the events themselves, remove the source's envelope");
    }
    InputColumns.Side ownSide = new InputColumns.Side(scope);
    InputColumns.Side otherSide = new InputColumns.Side(other);
    List<JoinKey> keys = List.of(condition.ownKey(scope), condition.otherKey(other::column));
    List<TimeColumn> times =
        hasTime
            ? List.of(TimeColumn.of(scope, time.own()), TimeColumn.of(other, time.other()))
            : List.of();
    boolean onlyFilters = type == Kind.SEMI || type == Kind.ANTI;
    if (!onlyFilters && !time.latest()) {
      scope.mark(Footprint.Trait.MAY_MULTIPLY);
    }
    InputColumns added =
        new InputColumns(ownSide, otherSide, type, keys, onlyFilters ? List.of() : columns, prefix);
    InputJoin.Sides sides =
        new InputJoin.Sides(type, keys, times, time, added, scope.recovers(), scope.rowSchema());
    if (time.latest()) {
      return new LatestJoin(sides, waits.ofJoin(scope, LatestJoin.QUIET));
    }
    Duration quiet = Collections.max(List.of(WaitSettings.DEFAULT.quiet(), time.length()));
    WaitSettings waitSettings = waits.ofJoin(scope, quiet);
    boolean needsMatch = type == Kind.INNER || type == Kind.SEMI;
    return new IntervalJoin(
        sides,
        needsMatch ? waitSettings.unhurried(Duration.ofDays(1)) : waitSettings,
        scope.isStream());
  }

  private Action withDataset(Scalar name, Scope scope) {
    Dataset reference = scope.dataset(name);
    Matching matching = condition.compile(name, time, scope);
    if (type != Kind.LEFT && type != Kind.FULL) {
      scope.mark(Footprint.Trait.FILTERS);
    }
    if (type == Kind.SEMI || type == Kind.ANTI) {
      return filter(matching);
    }
    if (matching.mayRepeat()) {
      scope.mark(Footprint.Trait.MAY_MULTIPLY);
    }
    JoinedColumns joined =
        new JoinedColumns(reference, added(name, matching, scope), prefix, scope);
    boolean keepsUnmatched = type == Kind.LEFT || type == Kind.FULL;
    if (type == Kind.LEFT || type == Kind.INNER) {
      RowAction join =
          row ->
              matching.then(
                  row, Limits.JOIN_MATCHES + 1, rows -> joined.add(row, rows, keepsUnmatched));
      return join;
    }
    scope.requireEnd("a " + Parameter.word(type) + " join", "a left or inner join runs on a topic");
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    return new OuterJoin(matching, joined, keepsUnmatched, scope.rowSchema().shape(), reference);
  }

  private RowAction filter(Matching matching) {
    return row ->
        matching.then(row, 1, rows -> Outcome.keepIf((rows.length > 0) == (type == Kind.SEMI)));
  }

  private List<Column> added(Scalar name, Matching matching, Scope scope) {
    if (columns != null) {
      return columns.stream().map(column -> scope.datasetColumn(name, column)).toList();
    } else if (!scope.dataset(name).rowSchema().isClosed()) {
      scope.produceUnknown();
    }
    return scope.datasetColumns(name).stream()
        .filter(column -> !matching.datasetKeys().contains(column.name()))
        .toList();
  }
}
