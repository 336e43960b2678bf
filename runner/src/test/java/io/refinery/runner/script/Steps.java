package io.refinery.runner.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.List;

/** A flow of row steps, run on records of JSON. */
final class Steps implements StreamListener {
  final List<String> output = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();
  int filtered;

  static String flow(String steps) {
    return "name: trial\nsource: {topic: in}\nsteps:\n" + steps + "\n";
  }

  static Steps run(String steps, String... input) {
    return run(Environment.bounded(name -> null), steps, input);
  }

  static Steps onTopic(String steps, String... input) {
    return run(Environment.stream(name -> null), steps, input);
  }

  private static Steps run(Environment environment, String steps, String... input) {
    Plan plan = Plan.compile(Flow.parse(flow(steps)), RowSchema.UNKNOWN, environment);
    Steps result = new Steps();
    for (String record : input) {
      Fields fields = (Fields) new JsonRowReader().read(record.getBytes(UTF_8));
      plan.run(new Row(fields, new Origin.Numbered(1)), result);
    }
    return result;
  }

  @Override
  public void refined(Row row, List<Delivery> to) {
    ByteSink out = new ByteSink(64);
    new JsonRowWriter().write(row, out);
    output.add(new String(out.toArray(), UTF_8));
  }

  @Override
  public void filtered(Row row) {
    filtered++;
  }

  @Override
  public void rejected(Row row, Reject reject) {
    reasons.add(reject.reason());
  }

  @Override
  public void failed(Row row, Reject reject) {
    throw new AssertionError(reject);
  }

  @Override
  public void keyed(Row row, Stage stage, int input, byte[] key) {
    throw new AssertionError(stage);
  }
}
