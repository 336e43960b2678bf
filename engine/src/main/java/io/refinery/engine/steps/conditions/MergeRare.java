package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "merge_rare",
    plain = "Puts rare values together as “Other”.",
    words = "other, long tail, infrequent, lump",
    category = Category.CONDITIONS,
    help =
        "Replaces the values that few rows have with one value. Nulls stay. Of values that are"
            + " equally frequent, keep prefers the one that appears first.",
    examples = {
      @Example(
          step = "{op: merge_rare, column: browser, fewer_than: 2}",
          input = {
            "{\"browser\":\"Firefox\"}",
            "{\"browser\":\"Lynx\"}",
            "{\"browser\":\"Firefox\"}"
          },
          output = {
            "{\"browser\":\"Firefox\"}",
            "{\"browser\":\"Other\"}",
            "{\"browser\":\"Firefox\"}"
          }),
      @Example(
          step = "{op: merge_rare, column: size, keep: 1, with: rest}",
          input = {"{\"size\":\"S\"}", "{\"size\":\"M\"}", "{\"size\":null}", "{\"size\":\"M\"}"},
          output = {
            "{\"size\":\"rest\"}",
            "{\"size\":\"M\"}",
            "{\"size\":null}",
            "{\"size\":\"M\"}"
          })
    })
record MergeRare(
    @Shown("Column") @Param("The column.") ColumnName column,
    @Shown(value = "Rare is in fewer rows than", way = "By a least count")
        @Param("A value is rare if fewer rows than this have it.")
        @Nullable Long fewerThan,
    @Shown(value = "Values to keep", way = "Keep the commonest")
        @Param("How many of the most frequent values stay.")
        @Nullable Long keep,
    @Shown("The others become") @Param(value = "What rare values become.", otherwise = "Other")
        Literal with)
    implements Operation {

  @Override
  public WholeAction compile(Scope scope) {
    scope.requireEnd(
        "merge_rare", "keep the usual values in a dataset, and use validate with invalid: flag");
    if (fewerThan == null && keep == null) {
      throw scope.refusal(
          "op", "nothing says which values are rare", "add fewer_than: 10 or keep: 5");
    } else if ((fewerThan != null && fewerThan < 1) || (keep != null && keep < 1)) {
      throw scope.refusal(
          keep != null && keep < 1 ? "keep" : "fewer_than", "this must be at least 1", null);
    }
    Column known = scope.column(column);
    Findings.requireKey(known, column.span());
    Object typed = with.as(known.type());
    boolean fits = !(typed instanceof Failure);
    Object merged = fits ? typed : with.value();
    Slot input = new Slot(known.name());
    Output output =
        scope.write(known.name(), fits ? known.type() : known.type().or(Values.typeOf(merged)));
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final Regrouping rows = new Regrouping(workspace);
          private long count;

          @Override
          public void add(Row row) {
            Object value = input.get(row);
            if (value == null) {
              rows.addUnchanged(row);
            } else {
              rows.add(
                  Keys.of(List.of(Keys.composed(value)), false),
                  Regrouping.NOTHING,
                  OrderKey.of(count++),
                  row);
            }
          }

          @Override
          public void finish() {
            Standing firstRare = keep == null ? null : standingAt(keep, rows, workspace);
            rows.finish(
                group -> {
                  boolean rare = isRare(Standing.of(group), firstRare);
                  return (row, order) -> rare ? output.set(row, merged) : Outcome.KEEP;
                },
                Regrouping.Leaving.AS_THEY_CAME,
                onward);
          }
        };
  }

  private boolean isRare(Standing standing, @Nullable Standing firstRare) {
    return (fewerThan != null && standing.rows < fewerThan)
        || (firstRare != null && standing.order.compareTo(firstRare.order) >= 0);
  }

  /** The standing that has this many before it. There may be too many values to rank in memory. */
  private static @Nullable Standing standingAt(long place, Regrouping rows, Workspace workspace) {
    try (Sorter ranking = workspace.sorter()) {
      rows.preview(
          group -> {
            Standing standing = Standing.of(group);
            ranking.add(standing.order.array(), new ByteSink(8).putNumber(standing.rows).toArray());
          });
      Cursor cursor = ranking.read();
      for (long passed = 0; passed < place && cursor.hasEntry(); passed++) {
        cursor.advance();
      }
      return cursor.hasEntry()
          ? new Standing(new ByteSource(cursor.value()).number(), new Bytes(cursor.key()))
          : null;
    }
  }

  /** A value's number of rows, and bytes that sort frequent values first, then early ones. */
  private record Standing(long rows, Bytes order) {
    static Standing of(Regrouping.Group group) {
      ByteSink first = new ByteSink(Long.BYTES);
      long rows =
          group.survey(
              place -> {
                if (first.size() == 0) {
                  first.put(place);
                }
              });
      return new Standing(
          rows, new Bytes(new ByteSink(16).put(OrderKey.of(-rows)).put(first.toArray()).toArray()));
    }
  }
}
