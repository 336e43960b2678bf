package io.refinery.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.benchmark.comparison.Workload;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.RowListener;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import io.refinery.local.orders.Orders;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** What the engine does for each order, without Kafka or a disk. Every case starts from bytes. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgs = "-XX:+UseParallelGC")
@State(Scope.Thread)
public class HotPaths {
  private static final int ORDERS = 1 << 14;

  private final byte[][] records = new byte[ORDERS][];
  private final JsonRowReader reader = new JsonRowReader();
  private final JsonRowWriter writer = new JsonRowWriter();
  private final ByteSink out = new ByteSink(1024);
  private final Profile profile = new Profile(ProfileLevel.INTERMEDIATE);
  private int position;

  /** One kind of step from the benchmark's flow, or all of it. */
  @State(Scope.Thread)
  public static class Steps {
    @Param({"trim", "change_case", "convert", "filter", "validate", "all"})
    public String op = "all";

    @SuppressWarnings("NullAway.Init") // JMH calls compile first.
    private Plan plan;

    @Setup
    public void compile() throws IOException {
      JsonRowReader reader = new JsonRowReader();
      List<Row> rows =
          Workload.products(Workload.PRODUCTS).stream()
              .map(product -> row(reader, ("{\"product\":\"" + product + "\"}").getBytes(UTF_8)))
              .toList();
      Dataset products =
          new Dataset(
              new RowSchema(List.of(), RowSchema.Extent.COMPLETE).including(rows), rows::forEach);
      String steps =
          Files.readAllLines(Workload.FLOW).stream()
              .filter(line -> line.contains(op.equals("all") ? "op: " : "op: " + op))
              .collect(Collectors.joining("\n"));
      Flow flow =
          Flow.parse("name: hot\nsource: {topic: in}\ntargets: [{topic: out}]\nsteps:\n" + steps);
      plan =
          Plan.compile(
              flow,
              RowSchema.UNKNOWN,
              Environment.stream(Datasets.of(Map.of("products", products))));
    }
  }

  @Setup
  public void makeOrders() {
    Orders orders = new Orders(Workload.products(Workload.PRODUCTS), 1);
    Arrays.setAll(records, id -> orders.next(id, Instant.ofEpochSecond(id)).json().getBytes(UTF_8));
  }

  @Benchmark
  public Row scan() {
    return next();
  }

  @Benchmark
  public Object decodeEveryField() {
    return next().toObject();
  }

  @Benchmark
  public int copyUntouched() {
    return write(next());
  }

  @Benchmark
  public void refine(Steps steps, Blackhole used) {
    steps.plan.runAlone(
        next(),
        new RowListener() {
          @Override
          public void refined(Row row, List<Delivery> deliveries) {
            used.consume(write(row));
          }

          @Override
          public void filtered(Row row) {
            used.consume(row);
          }

          @Override
          public void rejected(Row row, Reject reject) {
            used.consume(reject);
          }

          @Override
          public void failed(Row row, Reject reject) {
            throw new IllegalStateException(reject.reason());
          }
        });
  }

  @Benchmark
  public void profile() {
    profile.add(next());
  }

  private Row next() {
    position = (position + 1) % ORDERS;
    return row(reader, records[position]);
  }

  private int write(Row row) {
    out.clear();
    writer.write(row, out);
    return out.size();
  }

  private static Row row(JsonRowReader reader, byte[] record) {
    return new Row((Fields) reader.read(record), new Origin.Numbered(1));
  }
}
