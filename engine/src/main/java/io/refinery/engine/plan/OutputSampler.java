package io.refinery.engine.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a plan's output looks like, judged from a sample, so that a typed target can get its schema.
 * It needs no state and no rows of datasets: a step that lets no row through is passed over.
 */
public final class OutputSampler {
  private static final int MOST_ROWS = 10_000;

  private record Routed(Row row, List<Delivery> deliveries) {}

  private final Plan plan;

  /** By target: the rows that came to its input. */
  private final Map<Integer, List<Routed>> output = new HashMap<>();

  /** By stage: the rows that have come to it. */
  private final Map<Integer, List<Row>> arrived = new HashMap<>();

  /** By stage: the rows that have come to its second input. */
  private final Map<Integer, List<Row>> others = new HashMap<>();

  private static final class Collector implements RowListener {
    private final List<Routed> routed = new ArrayList<>();

    @Override
    public void refined(Row row, List<Delivery> deliveries) {
      routed.add(new Routed(row, deliveries));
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

  /** Changes the sample's rows, each of which enters at the source that its origin names. */
  public OutputSampler(Plan plan, List<Row> sample) {
    this(plan, sample, row -> row.origin().source());
  }

  /** For an {@link Outline.Part}, where the function gives the place of each row's input. */
  public OutputSampler(Plan plan, List<Row> sample, Function<Row, Integer> entry) {
    this.plan = plan;
    sample.forEach(plan.deleteRouter()::observe);
    sample.stream()
        .collect(groupingBy(entry, TreeMap::new, toList()))
        .forEach((source, rows) -> send(rows, plan.wiring().entry(source)));
    for (Stage stage : plan.stages()) {
      through(stage, requireNonNullElse(arrived.remove(stage.index()), List.of()));
    }
  }

  /** The rows that go to this target, or all of them if none in the sample does. */
  public List<Row> rows(int target) {
    List<Row> own =
        output.getOrDefault(target, List.of()).stream()
            .filter(each -> each.deliveries.stream().anyMatch(to -> to.target() == target))
            .map(Routed::row)
            .toList();
    return own.isEmpty()
        ? output.getOrDefault(target, List.of()).stream().map(Routed::row).toList()
        : own;
  }

  /** The target's new keys, other than null. */
  public List<Object> keys(int target) {
    return output.getOrDefault(target, List.of()).stream()
        .flatMap(each -> each.deliveries.stream())
        .filter(to -> to.target() == target)
        .flatMap(to -> Stream.ofNullable(to.key()))
        .toList();
  }

  private void send(List<Row> rows, Hop hop) {
    if (hop instanceof Hop.Work work) {
      arrive(rows, work.stage());
    } else if (hop instanceof Hop.Choose choose) {
      arrive(rows, choose.stage());
    } else if (hop instanceof Hop.Wait wait && wait.input() == 0) {
      arrive(rows, wait.stage());
    } else if (hop instanceof Hop.Wait wait) {
      others.put(wait.stage().index(), rows);
    } else if (hop instanceof Hop.Cross cross) {
      send(rows, cross.next());
    } else if (hop instanceof Hop.Align align) {
      rows.forEach(align.alignment()::apply);
      send(rows, align.next());
    } else if (hop instanceof Hop.Fork fork) {
      fork.readers().forEach(reader -> send(rows.stream().map(Row::copy).toList(), reader.next()));
    } else if (hop instanceof Hop.Exit exit) {
      Collector collector = new Collector();
      rows.forEach(row -> exit.router().route(row, DeleteRouter.NONE, collector));
      for (int target : exit.router().targets()) {
        output.computeIfAbsent(target, first -> new ArrayList<>()).addAll(collector.routed);
      }
    }
  }

  private void arrive(List<Row> rows, Stage stage) {
    List<Row> all = arrived.computeIfAbsent(stage.index(), first -> new ArrayList<>());
    all.addAll(all.size() > MOST_ROWS ? List.of() : rows);
  }

  private void through(Stage stage, List<Row> rows) {
    if (stage.action() instanceof RouteAction action) {
      route(stage, action, rows);
      return;
    }
    List<Row> passed = new ArrayList<>();
    List<Row> dropped = new ArrayList<>();
    List<Row> second = others.getOrDefault(stage.index(), List.of());
    for (int n = 0; n < rows.size(); n++) {
      Row row = rows.get(n);
      Outcome outcome =
          apply(stage.action(), row, second.isEmpty() ? null : second.get(n % second.size()));
      if (outcome == Outcome.KEEP) {
        passed.add(row);
      } else if (outcome instanceof Outcome.Rows many) {
        many.rows().stream().limit(Math.max(0, MOST_ROWS - passed.size())).forEach(passed::add);
      } else {
        dropped.add(row);
      }
    }
    if (stage.action() instanceof ConditionStage) {
      send(dropped, plan.wiring().routed(stage).get(0));
    } else if (passed.isEmpty() && stage.action() instanceof RowAction) {
      passed = rows;
    }
    send(passed, plan.wiring().after(stage));
  }

  private void route(Stage stage, RouteAction action, List<Row> rows) {
    Map<Integer, List<Row>> routed =
        rows.stream().collect(groupingBy(row -> Traversal.choice(action, row).route()));
    List<Hop> routes = plan.wiring().routed(stage);
    for (int route = 0; route < routes.size(); route++) {
      send(routed.getOrDefault(route, rows).stream().map(Row::copy).toList(), routes.get(route));
    }
  }

  private static Outcome apply(Action action, Row row, @Nullable Row other) {
    try {
      if (action instanceof Operator operator) {
        return operator.key(row, 0) == null ? Outcome.KEEP : operator.tryAlone(row, other);
      }
      return action instanceof RowAction each ? each.apply(row) : Outcome.DROP;
    } catch (RuntimeException defect) {
      // A real run rejects such a row, and says why.
      return Outcome.DROP;
    }
  }
}
