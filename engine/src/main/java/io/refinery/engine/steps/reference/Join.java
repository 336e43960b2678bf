package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "join",
    plain = "Adds columns from the matching rows of a dataset.",
    words = "vlookup, xlookup, lookup, look up, merge, match, enrich, combine tables",
    category = Category.REFERENCE,
    help =
        "Adds the columns of the rows that match in a dataset. Null keys match nothing, and n matches give n rows.",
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
          step = "{op: join, dataset: towns, keys: {town: name}, nearest: 1, columns: [name]}",
          dataset = {"{\"name\":\"Bern\"}", "{\"name\":\"Bonn\"}"},
          input = {"{\"town\":\"Berne\"}", "{\"town\":\"Born\"}"},
          output = "{\"town\":\"Berne\",\"name\":\"Bern\"}",
          rejects = "\"Born\" is as near to \"Bern\" as to \"Bonn\"")
    })
record Join(
    @Param("The dataset.") Scalar dataset,
    @Inline Condition condition,
    @Param(
            value =
                "Which rows remain. left keeps those without a match, right adds the dataset's rows without one, and full does both. semi and anti add no columns, and keep the rows with a match or without.",
            otherwise = "left")
        Kind type,
    @Param(
            value = "The dataset's columns to add. The default is all but the keys.",
            alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown("Start the added names with")
        @Param(value = "What the added columns' names start with.", otherwise = "''")
        String prefix)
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
    Dataset reference = scope.dataset(dataset);
    Matching matching = condition.compile(dataset, scope);
    if (type != Kind.LEFT && type != Kind.FULL) {
      scope.mark(Footprint.Trait.FILTERS);
    }
    if (type == Kind.SEMI || type == Kind.ANTI) {
      return filter(matching, scope);
    }
    if (matching.mayRepeat()) {
      scope.mark(Footprint.Trait.MAY_MULTIPLY);
    }
    JoinedColumns joined =
        new JoinedColumns(reference, added(reference.rowSchema(), matching, scope), prefix, scope);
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

  private RowAction filter(Matching matching, Scope scope) {
    if (columns != null || !prefix.isEmpty()) {
      throw scope.refusal(
          columns == null ? "prefix" : "columns",
          "this type of join adds no columns",
          "remove this key");
    }
    return row ->
        matching.then(row, 1, rows -> Outcome.keepIf((rows.length > 0) == (type == Kind.SEMI)));
  }

  private List<Column> added(RowSchema reference, Matching matching, Scope scope) {
    if (columns != null) {
      return columns.stream().map(name -> scope.datasetColumn(dataset, name)).toList();
    } else if (!reference.isClosed()) {
      scope.produceUnknown();
    }
    return scope.datasetColumns(dataset).stream()
        .filter(column -> !matching.datasetKeys().contains(column.name()))
        .toList();
  }
}
