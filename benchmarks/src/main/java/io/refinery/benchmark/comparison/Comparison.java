package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.Entry.Part;
import io.refinery.service.process.Folders;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "benchmarks/run",
    description =
        "Times Refinery beside its peers, checks every output, and prints the medians and targets. With --no-build as the first option, it takes the compiled benchmarks as they are.",
    showDefaultValues = true,
    sortOptions = false)
public final class Comparison implements Callable<Integer> {
  private static final int FEWEST_ORDERS = 20_000;
  private static final List<Part> ON_TOPICS =
      List.of(Part.STREAM, Part.SHAPES, Part.SCALE, Part.CORES, Part.CLIENTS);

  @Option(names = "--parts", split = ",", paramLabel = "PART", description = "The parts to run.")
  private List<Part> parts = List.of(Part.values());

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Only these contenders: refinery, profiled, pass-through, jackson, flink; avro, protobuf, wide, windowed; base, records, reference; one-partition, four-partitions; plain, consumer, input-batches, producer-thread, output-batches; duckdb, miller.")
  private List<String> only = List.of();

  @Option(
      names = "--orders",
      description = "The orders of a round. Some parts take a share of them.")
  private long orders = 2_000_000;

  @Option(
      names = "--rounds",
      description =
          "The rounds that count. All go on until the last so many of each agree within a tenth.")
  private int rounds = 3;

  @Option(
      names = "--extra-rounds",
      description = "The most rounds that are added for them to agree.")
  private int extraRounds = 4;

  @Mixin private NexmarkOptions nexmark = new NexmarkOptions();

  @Option(
      names = "--jfr",
      paramLabel = "FILE",
      description = "Records the service with Flight Recorder, from its first timed round.")
  private @Nullable Path recording;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Where the tables are also written.")
  private Path markdown = Path.of("benchmarks/target/results.md");

  @Option(names = "--prepare", description = "Only makes the inputs and builds the peers.")
  private boolean prepare;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  private final Path folder = Path.of("benchmarks/target/run").toAbsolutePath();
  private boolean isRecording;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Comparison())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<String> words = Stream.of(Entry.values()).map(entry -> entry.word).distinct().toList();
    if (rounds < 1 || extraRounds < 0 || orders < FEWEST_ORDERS || !words.containsAll(only)) {
      System.err.printf(
          "give at least one round and %d orders, and contenders from %s%n", FEWEST_ORDERS, words);
      return 2;
    } else if (!nexmark.fault().isEmpty()) {
      System.err.println(nexmark.fault());
      return 2;
    }
    Set<Entry> chosen =
        Stream.of(Entry.values())
            .filter(entry -> parts.contains(entry.part) && isChosen(entry.word))
            .collect(Collectors.toSet());
    Folders.delete(folder);
    FileParts files = new FileParts(Files.createDirectories(folder));
    Sizes sizes = new Sizes(orders);
    Results results = new Results(rounds);
    results.note(prepare(chosen, sizes, files));
    if (prepare) {
      return 0;
    }
    Rounds turns = new Rounds(rounds + extraRounds, chosen, results);
    try {
      if (measuresLatency()
          || runsNexmark()
          || ON_TOPICS.stream().anyMatch(part -> !turns.in(part).isEmpty())) {
        onServers(turns, sizes);
      }
      for (Part part : List.of(Part.CSV, Part.PROFILE)) {
        turns.warmUp(turns.in(part), entry -> files.time(entry, sizes.quarter()));
        turns.time(part, entry -> files.time(entry, sizes.full()));
      }
    } catch (Exception e) {
      results.note("The run failed before its end. Its logs are in `benchmarks/target/run`.");
      throw e;
    } finally {
      Files.writeString(markdown, results.markdown());
      System.out.write(Files.readAllBytes(markdown));
      System.out.flush();
    }
    Folders.delete(folder);
    return 0;
  }

  private boolean isChosen(String word) {
    return only.isEmpty() || only.contains(word);
  }

  private boolean measuresLatency() {
    return parts.contains(Part.LATENCY) && isChosen("refinery");
  }

  private boolean runsNexmark() {
    return parts.contains(Part.NEXMARK) && isChosen("refinery");
  }

  /** Does all that would disturb a round, finds a missing program early, and describes the run. */
  private String prepare(Set<Entry> chosen, Sizes sizes, FileParts files)
      throws IOException, InterruptedException {
    List<String> versions = new ArrayList<>(List.of("Java " + Runtime.version()));
    if (chosen.contains(Entry.CSV_MILLER)) {
      versions.add(files.version("mlr"));
    }
    if ((runsNexmark() && isChosen("flink"))
        || Stream.of(
                Entry.PASS_THROUGH, Entry.JACKSON, Entry.FLINK, Entry.CSV_DUCKDB, Entry.SUMMARIZE)
            .anyMatch(chosen::contains)) {
      Peer.build();
    }
    for (Entry entry : chosen) {
      for (Workload workload : List.of(sizes.quarter(), sizes.of(entry))) {
        if (entry.part == Part.CSV || entry.part == Part.PROFILE) {
          workload.csv();
        }
      }
    }
    return "On %d cores (%s); %s.%s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.arch"),
            String.join(", ", versions),
            chosen.isEmpty() ? "" : " Medians of the last " + rounds + " rounds.");
  }

  private void onServers(Rounds turns, Sizes sizes) throws Exception {
    Results results = turns.results();
    Installation refinery =
        Installation.onFreePorts(List.of(Path.of("refinery").toAbsolutePath().toString()), folder);
    boolean profiles =
        turns.chosen().contains(Entry.PROFILED)
            || (runsNexmark() && nexmark.profiled)
            || (measuresLatency() && isChosen("profiled"));
    Service service = new Service(refinery);
    System.err.println("Starting Refinery…");
    try (Running up = profiles ? refinery.upWithProfiles() : refinery.up();
        Broker broker = new Broker(refinery.bootstrap());
        StreamParts streams = new StreamParts(service, broker, folder)) {
      for (Part part : ON_TOPICS) {
        streams.warmUp(part, turns, sizes);
        turns.time(
            part,
            entry -> {
              record(service);
              return streams.time(entry, sizes.of(entry));
            });
        streams.endPeers();
      }
      if (turns.chosen().containsAll(List.of(Entry.NO_TRICKS, Entry.CONSUMER))) {
        results.note(new IdleCost(service, broker, folder).measure(sizes.quarter()));
      }
      if (measuresLatency()) {
        measureLatency(service, broker, streams, sizes, profiles, results);
      }
      if (runsNexmark()) {
        try (NexmarkPart queries =
            new NexmarkPart(nexmark, isChosen("flink"), service, broker, folder)) {
          queries.warmUp();
          record(service);
          queries.time(results, extraRounds);
        }
      }
      if (isRecording && recording != null) {
        System.err.print(
            service
                .process("service")
                .command("JFR.dump name=benchmark filename=\"" + recording.toAbsolutePath() + '"'));
      }
    }
  }

  private void measureLatency(
      Service service,
      Broker broker,
      StreamParts streams,
      Sizes sizes,
      boolean profiles,
      Results results)
      throws Exception {
    double full = results.median(Entry.STREAM, Sample::rate);
    if (Double.isNaN(full)) {
      streams.time(Entry.STREAM, sizes.quarter());
      full = streams.time(Entry.STREAM, sizes.full()).rate();
    }
    record(service);
    Latency latency = new Latency(service, broker);
    results.note(latency.underLoad(sizes.quarter(), full / 2, rounds));
    if (profiles) {
      results.note(latency.ofProfile());
    }
  }

  private void record(Service service) {
    if (recording != null && !isRecording) {
      System.err.print(
          service.process("service").command("JFR.start name=benchmark settings=profile"));
      isRecording = true;
    }
  }
}
