import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.local.registry.LocalRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;

/**
 * All of a fault run that is never killed, in one process: Kafka's controller, the schema registry,
 * the feeder and the checker. It answers each line of its input with a line of JSON.
 */
final class Witness {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TARGET = "payments.clean";
  private static final String REJECTS = "refinery.rejects.";

  private final Path folder;
  private final String brokers;
  private final int registryPort;
  private final Admin admin;
  private final Feeder feeder;
  private final Audit topic = new Audit(Payment.Fate.OUT);
  private final Audit rejects = new Audit(Payment.Fate.REJECTED);
  private final List<Cut> cuts = new ArrayList<>();
  private final List<Cut.Gap> gaps = new ArrayList<>();
  private final List<Predicate<Payment>> inDeletedTargets = new ArrayList<>();
  private int[] fedBeforeSource = new int[Payment.MOST_PARTITIONS];
  private Uuid deletedTarget;
  private LocalRegistry registry;
  private Thread feeding;
  private Thread reading;
  private volatile boolean readingToEnd;

  private Witness(Path folder, String brokers, int registryPort, long seed) {
    this.folder = folder;
    this.brokers = brokers;
    this.registryPort = registryPort;
    admin = Admin.create(Map.of("bootstrap.servers", brokers, "request.timeout.ms", 5_000));
    feeder = new Feeder(brokers, seed);
  }

  /** Takes the run's folder, the brokers, the registry's port and the seed. */
  public static void main(String[] arguments) throws Exception {
    try {
      Path folder = Path.of(arguments[0]);
      Node.start(folder.resolve("controller.properties"));
      Witness witness =
          new Witness(
              folder, arguments[1], Integer.parseInt(arguments[2]), Long.parseLong(arguments[3]));
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        System.out.println(JSON.writeValueAsString(witness.answer(line.split(" "))));
      }
    } catch (Exception e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private Object answer(String[] words) throws Exception {
    switch (words[0]) {
      case "registry-up" ->
          registry = LocalRegistry.start(folder.resolve("registry"), registryPort);
      case "registry-down" -> registry.close();
      case "use-schema" -> feeder.schemaId = Integer.parseInt(words[1]);
      case "create" -> create(Integer.parseInt(words[1]));
      case "grow" -> grow();
      case "read" -> read();
      case "hold" -> hold();
      case "release" -> feeder.turn.unlock();
      case "expire" -> expire();
      case "delete-source" -> deleteSource();
      case "delete-target" -> deleteTarget();
      case "promise" -> topic.promise(feeder.unsent(), Integer.parseInt(words[1]));
      case "feed" -> feed(Long.parseLong(words[1]), Integer.parseInt(words[2]));
      case "stop-feeding" -> {
        feeder.stopping = true;
        feeding.join();
      }
      default -> {
        return report(words);
      }
    }
    return true;
  }

  private Object report(String[] words) throws Exception {
    return switch (words[0]) {
      case "schema" -> Payment.schema(Integer.parseInt(words[1]));
      case "brokers" -> admin.describeCluster().nodes().get().size();
      case "in-sync" -> inSync();
      case "replication" -> replication();
      case "fed" -> Arrays.copyOf(feeder.fed(), feeder.partitions);
      case "reached" -> topic.reached();
      case "newest" -> topic.newest();
      case "in-source" -> inSource();
      case "in-deleted-sources" -> Arrays.stream(fedBeforeSource).sum();
      case "in-target" -> topic.held();
      case "target-is-back" -> targetIsBack();
      case "rules" -> topic.rulesOfVersions();
      case "check" -> check(folder.resolve(words[1]), Arrays.copyOfRange(words, 2, words.length));
      case "check-rows" -> rowsIn(folder.resolve(words[1])).faults(feeder.fed(), this::isInGap);
      case "expected" -> expected();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private void create(int partitions) throws Exception {
    NewTopic source =
        new NewTopic(Feeder.TOPIC, partitions, (short) 3)
            .configs(Map.of("min.insync.replicas", "2"));
    admin.createTopics(List.of(source)).all().get();
    feeder.partitions = partitions;
    feeder.connect();
  }

  /** Stops the feeder until it is released, and waits for its last transaction's markers. */
  private void hold() throws Exception {
    feeder.turn.lock();
    while (!Arrays.equals(
        ends(IsolationLevel.READ_COMMITTED), ends(IsolationLevel.READ_UNCOMMITTED))) {
      Thread.sleep(20);
    }
  }

  private long[] ends(IsolationLevel level) throws Exception {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (int part = 0; part < feeder.partitions; part++) {
      latest.put(new TopicPartition(Feeder.TOPIC, part), OffsetSpec.latest());
    }
    long[] ends = new long[Payment.MOST_PARTITIONS];
    admin
        .listOffsets(latest, new ListOffsetsOptions(level))
        .all()
        .get()
        .forEach((partition, end) -> ends[partition.partition()] = end.offset());
    return ends;
  }

  private void expire() throws Exception {
    long[] ends = ends(IsolationLevel.READ_COMMITTED);
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    for (int part = 0; part < feeder.partitions; part++) {
      all.put(new TopicPartition(Feeder.TOPIC, part), RecordsToDelete.beforeOffset(ends[part]));
    }
    admin.deleteRecords(all).all().get();
    cuts.add(new Cut(feeder.fed(), ends, false));
  }

  private void deleteSource() throws Exception {
    cuts.add(new Cut(feeder.fed(), ends(IsolationLevel.READ_COMMITTED), true));
    fedBeforeSource = feeder.fed();
    admin.deleteTopics(List.of(Feeder.TOPIC)).all().get();
  }

  private void deleteTarget() throws Exception {
    stopReading();
    deletedTarget = targetId();
    admin.deleteTopics(List.of(TARGET)).all().get();
  }

  /** What the flow wrote between the last look at the old topic and its end is gone with it. */
  private boolean targetIsBack() throws Exception {
    try {
      if (targetId().equals(deletedTarget)) {
        return false;
      }
    } catch (ExecutionException missing) {
      return false;
    }
    int[] from = topic.reached();
    int[] to = feeder.unsent();
    inDeletedTargets.add(each -> each.seq() >= from[each.part()] && each.seq() < to[each.part()]);
    topic.beginAgain();
    read();
    return true;
  }

  private Uuid targetId() throws Exception {
    return admin.describeTopics(List.of(TARGET)).allTopicNames().get().get(TARGET).topicId();
  }

  private void grow() throws Exception {
    int more = feeder.partitions + 1;
    admin.createPartitions(Map.of(Feeder.TOPIC, NewPartitions.increaseTo(more))).all().get();
    feeder.partitions = more;
  }

  private void feed(long quota, int rate) {
    feeder.quota = quota;
    feeder.rate = rate;
    if (feeding == null) {
      feeding =
          inBackground(
              () -> {
                feeder.run();
                return null;
              });
    }
  }

  private Collection<TopicDescription> topics() throws Exception {
    var listed = new ListTopicsOptions().listInternal(true);
    return admin
        .describeTopics(admin.listTopics(listed).names().get())
        .allTopicNames()
        .get()
        .values();
  }

  private boolean inSync() throws Exception {
    return topics().stream()
        .flatMap(each -> each.partitions().stream())
        .allMatch(partition -> partition.isr().size() == partition.replicas().size());
  }

  /** Each topic's replicas, and how many of them must have a record. */
  private Map<String, List<Integer>> replication() throws Exception {
    Map<String, List<Integer>> all = new TreeMap<>();
    for (TopicDescription each : topics()) {
      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, each.name());
      var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
      int least = Integer.parseInt(settings.get("min.insync.replicas").value());
      all.put(each.name(), List.of(each.partitions().get(0).replicas().size(), least));
    }
    return all;
  }

  private void read() {
    readingToEnd = false;
    reading =
        inBackground(
            () -> {
              new TargetReader(brokers, TARGET).readRows(topic, () -> readingToEnd);
              return null;
            });
  }

  private void stopReading() throws InterruptedException {
    readingToEnd = true;
    reading.join();
  }

  /** Takes the table's rows, and the names that the flow has had. */
  private Object check(Path rows, String[] names) throws Exception {
    stopReading();
    Stream.of(names)
        .forEach(name -> new TargetReader(brokers, REJECTS + name).readRejects(rejects));
    Audit table = rowsIn(rows);
    for (int n = 0; n < cuts.size(); n++) {
      for (int part = 0; part < Payment.MOST_PARTITIONS; part++) {
        Cut before = n == 0 ? null : cuts.get(n - 1);
        gaps.add(cuts.get(n).gap(part, before, feeder, List.of(table, topic, rejects)));
      }
    }
    Predicate<Payment> gone = inDeletedTargets.stream().reduce(this::isInGap, Predicate::or);
    return Map.of(
        "target topic", topic.faults(feeder.fed(), gone),
        "rejects topic", rejects.faults(feeder.fed(), this::isInGap),
        "table", table.faults(feeder.fed(), this::isInGap));
  }

  private boolean isInGap(Payment payment) {
    return gaps.stream().anyMatch(gap -> gap.holds(payment));
  }

  /** Takes a row's numbers from each line, with tabs between them. */
  private static Audit rowsIn(Path file) throws IOException {
    Audit table = new Audit(Payment.Fate.OUT);
    try (Stream<String> lines = Files.lines(file)) {
      lines
          .map(line -> Stream.of(line.split("\t")).mapToLong(Long::parseLong).toArray())
          .forEach(cells -> table.see(Audit.Row.of(cells)));
    }
    return table;
  }

  /** The number of the payments that the present source was fed, and the sum of their places. */
  private List<Long> inSource() {
    int[] fed = feeder.fed();
    long payments = 0;
    long places = 0;
    for (int part = 0; part < fed.length; part++) {
      long count = fed[part] - fedBeforeSource[part];
      payments += count;
      places += count * (fedBeforeSource[part] + fed[part] - 1) / 2;
    }
    return List.of(payments, places);
  }

  /** The counts that the flow should give, once the gaps are known. */
  private Map<String, Object> expected() {
    long[] fates = new long[Payment.Fate.values().length];
    int[] fed = feeder.fed();
    for (int part = 0; part < fed.length; part++) {
      for (int seq = 0; seq < fed[part]; seq++) {
        fates[new Payment(part, seq).fate().ordinal()]++;
      }
    }
    for (Cut.Gap gap : gaps) {
      for (int seq = gap.from(); seq < gap.to(); seq++) {
        fates[new Payment(gap.part(), seq).fate().ordinal()]--;
      }
    }
    long filtered = fates[Payment.Fate.FILTERED.ordinal()];
    long inDoubt = gaps.stream().filter(Cut.Gap::beginsInDoubt).count();
    return Map.of(
        "fed",
        Arrays.stream(fed).sum(),
        "aborted",
        feeder.aborted,
        "gone",
        gaps.stream().mapToLong(gap -> gap.to() - gap.from()).sum(),
        "out",
        fates[Payment.Fate.OUT.ordinal()],
        "rejected",
        fates[Payment.Fate.REJECTED.ordinal()],
        "filtered",
        new Cut.Range(filtered, filtered + inDoubt),
        "missed",
        gaps.stream().map(Cut.Gap::missed).reduce(Cut.Range.NONE, Cut.Range::plus));
  }

  /** A witness that has failed ends at once, so that its silence is not blamed on Refinery. */
  private static Thread inBackground(Callable<Void> work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.call();
              } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            });
    thread.start();
    return thread;
  }
}
