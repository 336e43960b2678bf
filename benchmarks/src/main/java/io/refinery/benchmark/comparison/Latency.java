package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.Contender.Round;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;

/** How long a new record takes to reach a reader of committed records, and to reach a profile. */
record Latency(Service service, Broker broker) {
  private static final int PROBES = 20;

  /** The first orders wait for the flow to start, so they are not timed. */
  private static final int UNTIMED = 1_000;

  String underLoad(Workload workload, double rate, int rounds) throws Exception {
    List<Run> runs = new ArrayList<>();
    for (int round = 1; round <= rounds; round++) {
      runs.add(run(new Round("latency-" + round, "live-" + round, workload), rate));
    }
    return String.format(
        Locale.ROOT,
        "Latency at half load (%,.0f records a second asked, %,.0f sent): median %.0f ms, 99th percentile %.0f ms.",
        rate,
        Results.median(runs.stream().mapToDouble(Run::sent)),
        Results.median(runs.stream().mapToDouble(Run::median)),
        Results.median(runs.stream().mapToDouble(Run::p99)));
  }

  String ofProfile() throws Exception {
    broker.create("probes", Map.of());
    service.publish("probe", "source: {topic: probes}\ntargets: [{topic: probed}]");
    double[] delays = new double[PROBES + 1];
    try (KafkaProducer<String, String> producer = broker.producer()) {
      for (int probe = 0; probe <= PROBES; probe++) {
        long start = System.nanoTime();
        Broker.send(producer, "probes", probe, "{\"n\":" + probe + "}");
        service.awaitProfile("probe", "?side=output", probe + 1L, Duration.ofMillis(25));
        delays[probe] = (System.nanoTime() - start) / 1e6;
      }
    }
    service.delete("probe");
    // The first also waits for the flow to start.
    return String.format(
        Locale.ROOT,
        "A record through an idle flow shows in its output's profile after %.0f ms (median of %d).",
        Results.median(Arrays.stream(delays).skip(1)),
        PROBES);
  }

  private record Run(double sent, long median, long p99) {}

  private Run run(Round round, double rate) throws Exception {
    CleaningFlow flow = CleaningFlow.plain(service);
    broker.create(round.source(), Map.of());
    broker.create(round.name(), Map.of());
    flow.start(round);
    Output output = Output.json(round.workload());
    long[] delays = new long[Math.toIntExact(output.expected().orders())];
    FutureTask<Double> feed = new FutureTask<>(() -> feed(round, rate));
    Thread feeder = new Thread(feed);
    feeder.setDaemon(true);
    int received = 0;
    try (KafkaConsumer<byte[], byte[]> consumer = broker.consumer(round.name())) {
      feeder.start();
      while (received < delays.length) {
        var records = consumer.poll(Duration.ofMinutes(2));
        long now = System.currentTimeMillis();
        for (ConsumerRecord<byte[], byte[]> record : records) {
          // The flow keeps the timestamp that the producer gave.
          delays[received++] = now - record.timestamp();
        }
        if (records.isEmpty() && records.nextOffsets().isEmpty()) {
          throw new IllegalStateException(round.name() + " stopped after " + received + " records");
        }
      }
    }
    double sent = feed.get();
    flow.awaitEnd(round);
    Tally[] written = {Tally.NONE};
    broker.read(
        round.name(), record -> written[0] = written[0].plus(Output.inJson(record.value())));
    written[0].require(output.expected(), round.name());
    flow.stop(round);
    broker.delete(round.source(), round.name());
    long[] sorted = Arrays.stream(delays).skip(UNTIMED).sorted().toArray();
    return new Run(sent, sorted[sorted.length / 2], sorted[(int) (sorted.length * 0.99)]);
  }

  /** Sends the orders at a steady rate, and gives the rate that it reached. */
  private double feed(Round round, double rate) throws IOException {
    try (KafkaProducer<String, String> producer = broker.producer();
        Stream<String> lines = round.workload().lines()) {
      Iterator<String> orders = lines.iterator();
      for (int id = 1; id <= UNTIMED; id++) {
        Broker.send(producer, round.source(), id, orders.next());
      }
      service.awaitCounts(round.name(), UNTIMED);
      long start = System.nanoTime();
      long sent = 0;
      while (orders.hasNext()) {
        long early = start + (long) (sent * 1e9 / rate) - System.nanoTime();
        if (early > 1_000_000) {
          LockSupport.parkNanos(early);
        }
        Broker.send(producer, round.source(), UNTIMED + ++sent, orders.next());
      }
      return sent * 1e9 / (System.nanoTime() - start);
    }
  }
}
