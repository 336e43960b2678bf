package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a plan's output looks like, judged from a sample, so that a typed target can get its schema.
 * It needs no state and no rows of datasets: a step that lets no row through is passed over.
 */
public final class OutputSampler {
  private static final int MOST_ROWS = 10_000;
  private static final KeyState FORGETFUL =
      new KeyState() {
        @Override
        public byte @Nullable [] get() {
          return null;
        }

        @Override
        public void put(byte[] state) {}

        @Override
        public KeyState page(long number) {
          return this;
        }
      };

  private record Routed(Row row, List<Delivery> deliveries) {}

  private final List<Routed> output = new ArrayList<>();

  private final class Collector implements RowListener {
    @Override
    public void refined(Row row, List<Delivery> deliveries) {
      output.add(new Routed(row, deliveries));
    }

    @Override
    public void filtered(Row row) {
      refined(row, List.of());
    }

    @Override
    public void rejected(Row row, Reject reject) {
      filtered(row);
    }

    @Override
    public void failed(Row row, Reject reject) {
      filtered(row);
    }
  }

  /** Changes the sample's rows. */
  public OutputSampler(Plan plan, List<Row> sample) {
    sample.forEach(plan.router().deletes()::observe);
    List<Row> rows = sample;
    for (Stage stage : plan.stages()) {
      rows = through(stage.action(), rows);
    }
    RowListener collector = new Collector();
    rows.forEach(row -> plan.router().route(row, collector));
  }

  /** The rows that go to this target, or all of them if none in the sample does. */
  public List<Row> rows(int target) {
    List<Row> own =
        output.stream()
            .filter(each -> each.deliveries.stream().anyMatch(to -> to.target() == target))
            .map(Routed::row)
            .toList();
    return own.isEmpty() ? output.stream().map(Routed::row).toList() : own;
  }

  /** The target's new keys, other than null. */
  public List<Object> keys(int target) {
    return output.stream()
        .flatMap(each -> each.deliveries.stream())
        .filter(to -> to.target() == target)
        .flatMap(to -> Stream.ofNullable(to.key()))
        .toList();
  }

  private static List<Row> through(Action action, List<Row> rows) {
    List<Row> passed = new ArrayList<>();
    for (Row row : rows) {
      Outcome outcome = apply(action, row);
      if (outcome == Outcome.KEEP) {
        passed.add(row);
      } else if (outcome instanceof Outcome.Rows many) {
        many.rows().stream().limit(Math.max(0, MOST_ROWS - passed.size())).forEach(passed::add);
      }
    }
    return passed.isEmpty() && action instanceof RowAction ? rows : passed;
  }

  private static Outcome apply(Action action, Row row) {
    try {
      if (action instanceof KeyedAction keyed) {
        return keyed.key(row) == null ? Outcome.KEEP : keyed.apply(row, FORGETFUL);
      }
      return action instanceof RowAction each ? each.apply(row) : Outcome.DROP;
    } catch (RuntimeException defect) {
      // A real run rejects such a row, and says why.
      return Outcome.DROP;
    }
  }
}
