package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.HeldBacklog.Encoded;
import io.refinery.benchmark.comparison.NexmarkTable.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times Nexmark's queries on Flink and on Refinery, and requires the same rows of both. */
final class NexmarkPart implements AutoCloseable {
  /** Between them they have formulas, a join, windows, a top and a running value. */
  private static final Set<String> WARM_UP = Set.of("q5", "q9", "q14", "q18");

  private static final int LABELS = 10_000;
  private static final Duration SETTLING = Duration.ofSeconds(8);
  private static final Duration SILENCE = Duration.ofSeconds(2);
  private static final Duration OVERDUE = Duration.ofSeconds(30);

  private final NexmarkOptions options;
  private final Broker broker;
  private final @Nullable Peer peer;
  private final NexmarkEngine refinery;
  private final List<NexmarkEngine.Flink> flinks;
  private final AuctionEvents generator = new AuctionEvents(1);
  private final List<Encoded> events = new ArrayList<>();
  private int runs;

  /** The first result of the query at hand, which is Flink's. All others must equal it. */
  private @Nullable QueryResult expected;

  private record Outcome(Sample sample, long written) {}

  /** Without Flink, the flows are timed and their results are not checked. */
  NexmarkPart(
      NexmarkOptions options, boolean withFlink, Service service, Broker broker, Path folder)
      throws IOException {
    this.options = options;
    this.broker = broker;
    Path labels =
        Files.writeString(
            folder.resolve("labels.csv"),
            IntStream.range(0, LABELS)
                .mapToObj(slot -> slot + ",label " + slot + "\n")
                .collect(Collectors.joining("", "slot,label\n", "")));
    service.load("labels", labels);
    Peer flink = withFlink ? Peer.forNexmark(broker, folder) : null;
    peer = flink;
    refinery = new NexmarkEngine.Refinery(service, options.profiled);
    flinks =
        flink == null
            ? List.of()
            : options.parallelisms.stream()
                .map(tasks -> new NexmarkEngine.Flink(flink, tasks, labels))
                .toList();
  }

  void warmUp() throws Exception {
    List<NexmarkQuery> chosen = options.warmUpEvents == 0 ? List.of() : options.queries();
    for (NexmarkQuery query : chosen) {
      if (chosen.size() <= WARM_UP.size() || WARM_UP.contains(query.name())) {
        expected = null;
        if (peer != null) {
          run("warm-up", flinks.get(0), query, options.warmUpEvents);
        }
        run("warm-up", refinery, query, options.warmUpEvents);
      }
    }
  }

  /** Prints each query's line as it has it. A query that fails does not stop the others. */
  void time(Results results, int extraRounds) throws Exception {
    List<String> failed = new ArrayList<>();
    System.out.print(peer == null ? "" : NexmarkTable.HEAD);
    for (NexmarkQuery query : options.queries()) {
      try {
        if (peer == null) {
          results.note(timeAlone(query, options.rounds + extraRounds));
        } else {
          NexmarkTable.Line line = time(query, results, options.rounds + extraRounds);
          results.nexmark().add(line);
          System.out.print(line.markdown());
        }
      } catch (RuntimeException e) {
        System.err.println(query.name() + " failed: " + e);
        failed.add(query.name());
      }
    }
    System.out.println();
    results.note(
        "Nexmark: rounds that count, %d; partitions, %d; %s profiling."
            .formatted(options.rounds, options.partitions, options.profiled ? "with" : "without"));
    if (!failed.isEmpty()) {
      results.note(
          "These queries failed, and are in no figure: " + String.join(", ", failed) + ".");
      throw new IllegalStateException(failed + " failed");
    }
  }

  @Override
  public void close() {
    if (peer != null) {
      peer.close();
    }
  }

  private String timeAlone(NexmarkQuery query, int mostRounds) throws Exception {
    expected = null;
    Side ours = rounds(refinery, options.partitions, query, mostRounds);
    return String.format(
        Locale.ROOT,
        "`%s`: %,.0f events a second, %.1f µs of CPU each, %,d records that were not checked.",
        query.name(),
        ours.rounds().median(Sample::rate),
        ours.rounds().median(Sample::cpuMicros),
        ours.written());
  }

  private NexmarkTable.Line time(NexmarkQuery query, Results results, int mostRounds)
      throws Exception {
    expected = null;
    List<Side> theirs = new ArrayList<>();
    for (NexmarkEngine.Flink flink : flinks) {
      theirs.add(rounds(flink, flink.parallelism(), query, mostRounds));
    }
    Side best =
        theirs.stream()
            .max(Comparator.comparingDouble(side -> side.rounds().median(Sample::rate)))
            .orElseThrow();
    Side ours = rounds(refinery, options.partitions, query, mostRounds);
    if (!ours.rounds().agrees() || !best.rounds().agrees()) {
      results.note(Series.capReached("`" + query.name() + "`", mostRounds));
    }
    return new NexmarkTable.Line(query.name(), ours, best);
  }

  private Side rounds(NexmarkEngine engine, int tasks, NexmarkQuery query, int most)
      throws Exception {
    Series rounds = new Series(options.rounds);
    long written = 0;
    while (!rounds.agrees() && rounds.rounds() < most) {
      Outcome outcome =
          run("round " + (rounds.rounds() + 1), engine, query, options.eventsOf(query));
      rounds.add(outcome.sample());
      written = outcome.written();
    }
    return new Side(rounds, written, tasks);
  }

  private Outcome run(String round, NexmarkEngine engine, NexmarkQuery query, int count)
      throws Exception {
    while (events.size() < count) {
      events.add(Encoded.of(generator.next()));
    }
    String run = query.name() + "-" + ++runs;
    boolean closes = engine.needsClosing() && query.hasWindows();
    broker.create(run, Map.of("message.timestamp.type", "LogAppendTime"));
    Outcome outcome;
    try (HeldBacklog backlog =
            new HeldBacklog(
                broker, run + "-events", options.partitions, events.subList(0, count), closes);
        CpuLog cpu = new CpuLog(engine.processes())) {
      engine.start(run, query, backlog);
      try {
        outcome = measure(engine, query, run, backlog, cpu, count - HeldBacklog.HEAD);
      } finally {
        engine.stop(run);
      }
    }
    broker.delete(run, run + "-events");
    System.err.printf(
        Locale.ROOT,
        "%-4s %-8s %-9s %,10.0f a second %6.2f s %7.2f microseconds of CPU each%n",
        query.name(),
        round,
        engine instanceof NexmarkEngine.Flink flink ? "flink " + flink.parallelism() : "refinery",
        outcome.sample().rate(),
        outcome.sample().seconds(),
        outcome.sample().cpuMicros());
    return outcome;
  }

  private Outcome measure(
      NexmarkEngine engine,
      NexmarkQuery query,
      String run,
      HeldBacklog backlog,
      CpuLog cpu,
      int timed)
      throws Exception {
    // Either engine may still be clearing up after its last run.
    List<Jvm> theirs = peer == null ? List.of() : peer.processes();
    try (CpuLog both =
        new CpuLog(Stream.concat(refinery.processes().stream(), theirs.stream()).toList())) {
      awaitCalm(both, SETTLING);
    }
    long begun = System.currentTimeMillis();
    backlog.release();
    engine.awaitEnd(run, backlog);
    // Reading the result would take a core from an engine that is still writing it.
    awaitCalm(cpu, engine.needsClosing() ? OVERDUE : Duration.ZERO);
    long ended = System.currentTimeMillis();
    QueryResult result = peer == null ? settled(run, query) : checked(run, query);
    if (result.lastAppend() <= begun) {
      throw new IllegalStateException(run + " wrote nothing to time; give it more events");
    }
    boolean hasProfiler = engine.processes().size() > 1;
    return new Outcome(
        new Sample(
            timed,
            (result.lastAppend() - begun) / 1e3,
            cpu.between(
                begun, hasProfiler ? Math.max(ended, result.lastAppend()) : result.lastAppend()),
            Double.NaN,
            Double.NaN),
        result.records());
  }

  /** Reads the target until it has the expected rows, or has had nothing new for too long. */
  private QueryResult checked(String run, NexmarkQuery query) throws Exception {
    long since = System.currentTimeMillis();
    QueryResult result = new QueryResult(broker, run, query.key());
    QueryResult first = expected == null ? result : expected;
    expected = first;
    while (!result.isSameAs(first)) {
      if (System.currentTimeMillis() - Math.max(since, result.lastAppend()) > OVERDUE.toMillis()) {
        throw new IllegalStateException(
            "%s differs from Flink's result.%nIt lacks %s%nIt adds %s"
                .formatted(run, first.surplusOver(result), result.surplusOver(first)));
      }
      Thread.sleep(1_000);
      result = new QueryResult(broker, run, query.key());
    }
    return result;
  }

  /** Reads the target once it has had nothing new for a while, as its last windows may be slow. */
  private QueryResult settled(String run, NexmarkQuery query) throws Exception {
    long since = System.currentTimeMillis();
    QueryResult result = new QueryResult(broker, run, query.key());
    while (System.currentTimeMillis() - Math.max(since, result.lastAppend()) < SILENCE.toMillis()) {
      Thread.sleep(SILENCE.toMillis());
      result = new QueryResult(broker, run, query.key());
    }
    return result;
  }

  private static void awaitCalm(CpuLog cpu, Duration most) {
    long until = System.currentTimeMillis() + most.toMillis();
    Contender.patiently()
        .pollInterval(Duration.ofMillis(50))
        .until(() -> cpu.isCalm() || System.currentTimeMillis() >= until);
  }
}
