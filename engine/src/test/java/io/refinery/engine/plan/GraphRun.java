package io.refinery.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.HeapWorkspace;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A graph run on a few rows in memory. JSON is written with single quotes. */
final class GraphRun implements BoundedRun.Listener {
  static final Environment BOUNDED = environment(Environment.Mode.BOUNDED);
  static final Environment STREAM = environment(Environment.Mode.STREAM);

  final Plan plan;

  /** Such as {@code 0 {'a':1}}, {@code 1 delete k}, {@code filtered} or {@code reject step}. */
  final List<String> endings = new ArrayList<>();

  final List<Branch> rejectedIn = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();
  private final long[] counts;
  private @Nullable Repeat repeat;

  record Keyed(int source, long row, @Nullable Object key) implements Origin {}

  GraphRun(Plan plan) {
    this.plan = plan;
    counts = new long[plan.graph().edges().size()];
  }

  static GraphRun of(String flow, RowSchema... inputs) {
    return new GraphRun(compile(flow, BOUNDED, inputs));
  }

  static Plan compile(String flow, Environment environment, RowSchema... inputs) {
    Flow parsed = Flow.parse("name: t\n" + flow);
    return inputs.length == 0
        ? Plan.compile(parsed, RowSchema.UNKNOWN, environment)
        : Plan.compile(parsed, List.of(inputs), environment);
  }

  static String refusal(String flow, Environment environment, RowSchema... inputs) {
    Refusal refusal = catchThrowableOfType(Refusal.class, () -> compile(flow, environment, inputs));
    assertThat(refusal).as("the refusal of %s", flow).isNotNull();
    return refusal.render("flow.yaml", "name: t\n" + flow);
  }

  static Row row(int source, @Nullable Object key, String json) {
    return Trial.rows(json.replace('\'', '"')).get(0).copy(new Keyed(source, 1, key));
  }

  private static Environment environment(Environment.Mode mode) {
    return new Environment(
        mode,
        Datasets.of(Map.of()),
        Clock.systemUTC(),
        name -> "a secret that is long enough for this");
  }

  GraphRun repeating(List<Branch> branches) {
    repeat = plan.repeat(branches);
    return this;
  }

  GraphRun run(String... rows) {
    return run(Arrays.stream(rows).map(json -> row(0, null, json)).toArray(Row[]::new));
  }

  GraphRun run(Row... rows) {
    BoundedRun run = new BoundedRun(plan, new HeapWorkspace(), this);
    Arrays.stream(rows).forEach(run::add);
    run.finish();
    return this;
  }

  List<String> counts() {
    return plan.graph().edges().stream()
        .map(edge -> edge.fromName() + ">" + edge.to() + " " + counts[edge.index()])
        .toList();
  }

  @Override
  public long[] edgeCounts() {
    return counts;
  }

  @Override
  public @Nullable Repeat repeat() {
    return repeat;
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    for (Delivery to : deliveries) {
      Object key = to.key() == null ? row.origin().key() : to.key();
      endings.add(
          (to.topic() == null ? to.target() : to.topic())
              + (key == null ? " " : " " + show(key) + " ")
              + Trial.json(row).replace('"', '\''));
    }
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
    Object own = hidden.ofDelete(row.fields(), row.origin()).over(row.origin()).key();
    deletions.forEach(
        each ->
            endings.add(each.target() + " delete " + show(each.key() == null ? own : each.key())));
  }

  /** A mask puts a digest in place of a key, so that keys stay apart. */
  private static String show(@Nullable Object key) {
    return String.valueOf(key).replaceAll("[0-9a-f]{32}", "hidden");
  }

  @Override
  public void filtered(Row row) {
    endings.add("filtered");
  }

  @Override
  public void rejected(Row row, Reject reject) {
    endings.add("reject " + reject.step());
    reasons.add(reject.reason());
    rejectedIn.add(plan.branchOf(row));
  }

  @Override
  public void failed(Row row, Reject reject) {
    endings.add("failed " + reject.step());
  }

  @Override
  public void aggregated(Row row) {}
}
