package io.refinery.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Steps tried on a few rows of JSON, in memory. */
public final class Trial implements BoundedRun.Listener {
  public final List<String> output = new ArrayList<>();
  public final List<List<Delivery>> deliveries = new ArrayList<>();
  public final List<Reject> rejects = new ArrayList<>();
  public final List<Reject> failures = new ArrayList<>();
  public int filtered;
  public int aggregated;
  public final Plan plan;

  private Trial(Plan plan) {
    this.plan = plan;
  }

  /** A flow with these steps, given as the items of a YAML list. */
  public static String flow(String steps) {
    return "name: trial\nsource: {file: in.jsonl}\nsteps:\n" + steps + "\n";
  }

  public static Trial run(String steps, String... input) {
    return run(flow(steps), RowSchema.UNKNOWN, Datasets.of(Map.of()), input);
  }

  public static Trial run(String flow, RowSchema rowSchema, Datasets datasets, String... input) {
    return runIn(Environment.bounded(datasets), flow, rowSchema, input);
  }

  public static Trial runIn(
      Environment environment, String flow, RowSchema rowSchema, String... input) {
    Trial trial = new Trial(Plan.compile(Flow.parse(flow), rowSchema, environment));
    BoundedRun run = new BoundedRun(trial.plan, new HeapWorkspace(), trial);
    rows(input).forEach(run::add);
    run.finish();
    return trial;
  }

  /** The message with which steps are refused, for input with these columns. */
  public static String refusal(String steps, Column... columns) {
    RowSchema rowSchema = new RowSchema(List.of(columns), RowSchema.Extent.NAMED);
    Refusal refusal =
        catchThrowableOfType(
            Refusal.class, () -> run(flow(steps), rowSchema, Datasets.of(Map.of())));
    assertThat(refusal).as("the refusal of %s", steps).isNotNull();
    return refusal.render("flow.yaml", flow(steps));
  }

  /** The columns that leave these steps, for input with these. */
  public static RowSchema rowSchema(String steps, Column... columns) {
    RowSchema rowSchema = new RowSchema(List.of(columns), RowSchema.Extent.NAMED);
    return run(flow(steps), rowSchema, Datasets.of(Map.of())).plan.rowSchema();
  }

  public static Dataset dataset(String... json) {
    return new Dataset(
        new RowSchema(List.of(), RowSchema.Extent.COMPLETE).including(rows(json)),
        action -> rows(json).forEach(action));
  }

  public static List<Row> rows(String... json) {
    JsonRowReader reader = new JsonRowReader();
    List<Row> rows = new ArrayList<>();
    for (String record : json) {
      Reading reading = reader.read(record.getBytes(UTF_8));
      assertThat(reading).isInstanceOf(Fields.class);
      rows.add(new Row((Fields) reading, new Origin.Numbered(rows.size() + 1L)));
    }
    return rows;
  }

  public static String json(Row row) {
    ByteSink out = new ByteSink(64);
    new JsonRowWriter().write(row, out);
    return new String(out.toArray(), UTF_8);
  }

  public List<String> reasons() {
    return rejects.stream().map(Reject::reason).toList();
  }

  @Override
  public void refined(Row row, List<Delivery> to) {
    output.add(json(row));
    deliveries.add(to);
  }

  @Override
  public void filtered(Row row) {
    filtered++;
  }

  @Override
  public void rejected(Row row, Reject reject) {
    rejects.add(reject);
  }

  @Override
  public void failed(Row row, Reject reject) {
    failures.add(reject);
  }

  @Override
  public void aggregated(Row row) {
    aggregated++;
  }
}
