package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.WholeAction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

@Step(
    op = "sample",
    plain = "Keeps some rows at random.",
    words = "random rows, subset",
    category = Category.ROWS,
    help =
        "Keeps rows at random, in their order. The same input, flow and seed give the same rows. A"
            + " share alone is each row's chance, and works on a topic too. With by, each group"
            + " gives exactly the count, or its share to the nearest row and at least one.",
    examples = {
      @Example(
          step = "{op: sample, count: 2, seed: 7}",
          input = {"{\"n\":1}", "{\"n\":2}", "{\"n\":3}", "{\"n\":4}"},
          output = {"{\"n\":1}", "{\"n\":4}"}),
      @Example(
          step = "{op: sample, share: 0.5, by: kind}",
          input = {"{\"kind\":\"rare\"}", "{\"kind\":\"usual\"}", "{\"kind\":\"usual\"}"},
          output = {"{\"kind\":\"rare\"}", "{\"kind\":\"usual\"}"})
    })
record Sample(
    @Shown(value = "Rows to keep", way = "A number of rows") @Param("How many rows to keep.")
        @Nullable Long count,
    @Shown(value = "Share to keep", hint = "From 0 to 1.", way = "A share of the rows")
        @Param("The part of the rows to keep, from 0 to 1.")
        @Nullable BigDecimal share,
    @Shown(value = "From each group of", use = Shown.Use.RARE)
        @Param("The columns that make the groups of a stratified sample.")
        @Nullable List<ColumnName> by,
    @Shown(value = "Seed", hint = "Another number gives other rows.", use = Shown.Use.RARE)
        @Param(value = "Another seed gives another sample.", otherwise = "1")
        long seed)
    implements Operation {

  @Override
  public Action compile(Scope scope) {
    scope.requireOneOf("count", "share");
    if (count != null && count < 0) {
      throw scope.refusal("count", "a count cannot be negative", null);
    } else if (share != null && (share.signum() <= 0 || share.compareTo(BigDecimal.ONE) > 0)) {
      throw scope.refusal("share", "a share is above 0 and at most 1", "write 10% as 0.1");
    } else if (share != null && by == null) {
      scope.mark(Footprint.Trait.FILTERS);
      double chance = share.doubleValue();
      return (RowAction) row -> Outcome.keepIf(lot(row) < chance);
    }
    scope.requireEnd(
        "a sample with count or by", "give only a share, as in {op: sample, share: 0.1}");
    RowKey key = RowKey.by(scope, by);
    return (WholeAction)
        (workspace, onward) ->
            new WholeAction.Gathering() {
              private final Regrouping rows = new Regrouping(workspace);

              @Override
              public void add(Row row) {
                rows.add(key.bytes(row), Regrouping.NOTHING, Regrouping.NOTHING, row);
              }

              @Override
              public void finish() {
                rows.finish(Sample.this::draw, Regrouping.Leaving.AS_THEY_CAME, onward);
              }
            };
  }

  /** Rows made of one record differ only in what steps wrote, and each needs a lot of its own. */
  private double lot(Row row) {
    long mixed = mix(mix(0, seed), row.origin().row());
    for (int position = 0; position < row.shape().size(); position++) {
      if (row.untouchedField(position) == Shape.ABSENT) {
        mixed = mix(mixed, Objects.hashCode(row.text(position)));
      }
    }
    return new SplittableRandom(mixed).nextDouble();
  }

  /** Takes each row with the chance that is left, which makes every selection equally likely. */
  private Regrouping.Visit draw(Regrouping.Group group) {
    long size = group.survey(note -> {});
    long mixed = mix(0, seed);
    for (byte each : group.key()) {
      mixed = mix(mixed, each);
    }
    SplittableRandom random = new SplittableRandom(mixed);
    return new Regrouping.Visit() {
      private long left = size;
      private long wanted = wantedOf(size);

      @Override
      public Outcome apply(Row row, byte[] order) {
        boolean taken = random.nextLong(left--) < wanted;
        wanted -= taken ? 1 : 0;
        return Outcome.keepIf(taken);
      }
    };
  }

  private long wantedOf(long size) {
    return share == null
        ? Objects.requireNonNull(count)
        : Math.max(
            1,
            share.multiply(BigDecimal.valueOf(size)).setScale(0, RoundingMode.HALF_UP).longValue());
  }

  private static long mix(long mixed, long more) {
    return new SplittableRandom(mixed ^ more).nextLong();
  }
}
