package io.refinery.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.RowListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Changes three fields of a nested event of 2 KB, from bytes to bytes: by a flow, and by hand. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(value = 1, jvmArgs = "-XX:+UseParallelGC")
@State(Scope.Thread)
public class NestedEvents implements RowListener {
  private static final int EVENTS = 1 << 11;
  private static final int ITEMS = 8;
  private static final String FLOW =
      """
      name: nested
      source: {topic: in}
      steps:
        - {op: trim, column: user.name}
        - {op: change_case, column: user.address.country, to: upper}
        - {op: convert, column: payment.cents, to: integer}
      targets: [{topic: out}]
      """;
  private static final String EVENT =
      """
      {"id":"evt-%1$08d","type":"order.placed","at":"2026-03-14T09:%2$02d:00Z",\
      "user":{"id":%1$d,"name":"  Customer %3$d ","email":"customer%3$d@example.com","verified":true,\
      "address":{"street":"%2$d Harbour Road","city":"Trondheim","zip":"70%2$02d","country":"no",\
      "geo":{"lat":63.43%2$02d,"lon":10.39%2$02d}},"segments":["returning","newsletter"]},\
      "device":{"agent":"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",\
      "screen":{"width":1920,"height":1080},"language":"nb-NO","ip":"192.0.2.%2$d"},\
      "items":[%4$s],\
      "payment":{"method":"card","cents":"%3$d","currency":"NOK","card":{"brand":"visa","last":"4242"}},\
      "trace":{"id":"4bf92f3577b34da6a3ce929d%1$08x","sampled":false}}""";
  private static final String ITEM =
      """
      {"sku":"SKU-%1$06d","title":"Merino jumper, model %1$d","qty":%2$d,"price":%3$d.90,\
      "options":{"size":"M","colour":"charcoal"},"tags":["wool","winter"],"gift":false}""";

  private final byte[][] events = new byte[EVENTS][];
  private final JsonRowReader reader = new JsonRowReader();
  private final JsonRowWriter writer = new JsonRowWriter();
  private final ByteSink out = new ByteSink(4096);
  private final Plan plan =
      Plan.compile(Flow.parse(FLOW), RowSchema.UNKNOWN, Environment.stream(Datasets.UNSEEN));

  /** It keeps the digits of decimals, as the flow does. */
  private final ObjectMapper jackson =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  private int position;

  @Setup
  public void makeEventsAndCheckBothWays() throws IOException {
    Random random = new Random(1);
    Arrays.setAll(events, id -> event(id, random));
    for (byte[] event : events) {
      if (!Arrays.equals(byFlow(event), byHand(event))) {
        throw new IllegalStateException("the two ways differ on " + new String(event, UTF_8));
      }
    }
  }

  @Benchmark
  public byte[] refinery() {
    return byFlow(next());
  }

  @Benchmark
  public byte[] jackson() throws IOException {
    return byHand(next());
  }

  private byte[] byFlow(byte[] event) {
    out.clear();
    plan.runAlone(new Row((Fields) reader.read(event), new Origin.Numbered(1)), this);
    return out.toArray();
  }

  private byte[] byHand(byte[] event) throws IOException {
    ObjectNode whole = (ObjectNode) jackson.readTree(event);
    ObjectNode user = (ObjectNode) whole.get("user");
    ObjectNode address = (ObjectNode) user.get("address");
    ObjectNode payment = (ObjectNode) whole.get("payment");
    user.put("name", user.get("name").textValue().strip());
    address.put("country", address.get("country").textValue().toUpperCase(Locale.ROOT));
    payment.put("cents", Long.parseLong(payment.get("cents").textValue()));
    return jackson.writeValueAsBytes(whole);
  }

  private byte[] next() {
    position = (position + 1) % EVENTS;
    return events[position];
  }

  private static byte[] event(int id, Random random) {
    StringJoiner items = new StringJoiner(",");
    for (int i = 0; i < ITEMS; i++) {
      items.add(
          ITEM.formatted(random.nextInt(1_000_000), 1 + random.nextInt(5), random.nextInt(900)));
    }
    return EVENT.formatted(id, random.nextInt(60), random.nextInt(100_000), items).getBytes(UTF_8);
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    writer.write(row, out);
  }

  @Override
  public void filtered(Row row) {
    throw new IllegalStateException("an event was filtered");
  }

  @Override
  public void rejected(Row row, Reject reject) {
    throw new IllegalStateException(reject.reason());
  }

  @Override
  public void failed(Row row, Reject reject) {
    rejected(row, reject);
  }
}
