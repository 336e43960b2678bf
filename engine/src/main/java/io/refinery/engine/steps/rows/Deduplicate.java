package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "deduplicate",
    plain = "Removes duplicate rows, keeping the first.",
    words =
        "remove duplicates, delete duplicates, drop duplicates, duplicates, dedupe, distinct, unique, repeated rows",
    category = Category.ROWS,
    help =
        "Keeps the first of rows that are alike. Null equals null, but a row whose named columns"
            + " are all null is kept.",
    examples = {
      @Example(
          step = "{op: deduplicate, columns: [id]}",
          input = {"{\"id\":1,\"n\":1}", "{\"id\":2,\"n\":2}", "{\"id\":1,\"n\":3}"},
          output = {"{\"id\":1,\"n\":1}", "{\"id\":2,\"n\":2}"}),
      @Example(
          step = "{op: deduplicate, column: id, within: 1m, time: at}",
          input = {
            "{\"id\":1,\"at\":\"2026-01-31T09:00:00Z\"}",
            "{\"id\":1,\"at\":\"2026-01-31T09:00:40Z\"}",
            "{\"id\":1,\"at\":\"2026-01-31T09:01:20Z\"}"
          },
          output = {
            "{\"id\":1,\"at\":\"2026-01-31T09:00:00Z\"}",
            "{\"id\":1,\"at\":\"2026-01-31T09:01:20Z\"}"
          })
    })
record Deduplicate(
    @Shown(
            value = "Columns",
            hint = "Rows are duplicates when these are equal. Leave it empty to compare all.")
        @Param(value = "The columns that make rows alike. The default is all.", alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown("Ignore case") @Param(value = "Whether case is ignored.", otherwise = "false")
        boolean ignoreCase,
    @Shown(
            value = "Only within",
            hint = "How long after a row its duplicates are removed.",
            use = Shown.Use.MOSTLY_TOPIC)
        @Param("How near in time to a kept row its duplicates are dropped. A topic needs it.")
        @Nullable Duration within,
    @Shown(value = "Going by the time in", use = Shown.Use.RARE)
        @Param("The column that within goes by. The default is the record's timestamp.")
        @Nullable ColumnName time,
    @Shown(value = "Remember a row for", use = Shown.Use.RARE_TOPIC)
        @Param("On a topic: how long a kept row is remembered, if that is longer than within.")
        @Nullable Duration retention)
    implements Operation {

  @Override
  public KeyedAction compile(Scope scope) {
    if (within == null && scope.isStream()) {
      throw scope.refusal(
          "op", "on a topic, rows cannot be remembered for ever", "say how long, as in within: 1h");
    } else if (within == null && time != null) {
      throw scope.refusal("time", "time has no use without within", "add one, as in within: 1h");
    } else if (retention != null && (within == null || retention.compareTo(within) < 0)) {
      throw scope.refusal("retention", "retention needs a within that is no longer", "remove it");
    } else if (within != null && within.isZero()) {
      throw scope.refusal("within", "no row is a duplicate within no time", null);
    } else if (within != null && time == null && !scope.isStream()) {
      scope.note(
          scope.spanOf("within"),
          "a file's rows have no timestamps, so all duplicates go; time names a column to go by");
    }
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    RowKey key =
        columns == null ? RowKey.ofAll(scope, ignoreCase) : RowKey.of(scope, columns, ignoreCase);
    return new FirstOfKey(
        key,
        within,
        retention == null ? within : retention,
        time == null ? null : scope.read(time));
  }
}
