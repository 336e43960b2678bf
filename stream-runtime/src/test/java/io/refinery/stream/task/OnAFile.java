package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.debezium.Debezium;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.util.ArrayList;
import java.util.List;

/** What steps make of rows as a file, for comparing with what they make of a topic. */
final class OnAFile implements BoundedRun.Listener {
  private final List<String> output = new ArrayList<>();

  private OnAFile() {}

  /** Single quotes stand for double ones, going in and coming out. */
  static List<String> run(String steps, List<String> rows) {
    return runFlow(
        "{name: flow, source: {file: in.jsonl}, steps: [%s]}".formatted(steps), List.of(rows));
  }

  /** The same for a whole flow, with the rows of each of its sources, as if they had an end. */
  static List<String> runFlow(String text, List<List<String>> sources) {
    Flow flow = Flow.parse(text);
    Plan plan = Plan.compile(flow, RowSchema.UNKNOWN, Environment.bounded(name -> null));
    List<FieldsReader> readers = flow.sources().values().stream().map(OnAFile::readerOf).toList();
    OnAFile listener = new OnAFile();
    try (SpillingWorkspace space = new SpillingWorkspace(SpillSpace.ofThisProcess(), readers)) {
      BoundedRun run = new BoundedRun(plan, space, listener);
      for (int source = 0; source < sources.size(); source++) {
        List<String> rows = sources.get(source);
        for (int n = 0; n < rows.size(); n++) {
          Reading fields = readers.get(source).read(rows.get(n).replace('\'', '"').getBytes(UTF_8));
          run.add(new Row((Fields) fields, new Origin.Numbered(source, n + 1)));
        }
      }
      run.finish();
    }
    return listener.output;
  }

  private static FieldsReader readerOf(Source source) {
    JsonRowReader json = new JsonRowReader();
    Debezium debezium = new Debezium();
    return source.envelope() == null ? json : bytes -> debezium.unwrap(json.read(bytes));
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    ByteSink json = new ByteSink(64);
    new JsonRowWriter().write(row, json);
    output.add(new String(json.toArray(), UTF_8).replace('"', '\''));
  }

  @Override
  public void filtered(Row row) {}

  @Override
  public void rejected(Row row, Reject reject) {}

  @Override
  public void failed(Row row, Reject reject) {
    throw new AssertionError(reject.toString());
  }

  @Override
  public void aggregated(Row row) {}
}
