import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.local.registry.LocalRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * All of a fault run that is never killed, in one process: Kafka's controller, the schema registry,
 * the feeder and the checker. It answers each line of its input with a line of JSON.
 */
final class Witness {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TARGET = "payments.clean";
  private static final String REJECTS = "refinery.rejects.payments";

  private final Path folder;
  private final String brokers;
  private final int registryPort;
  private final Admin admin;
  private final Feeder feeder;
  private final Audit topic = new Audit(Payment.Fate.OUT);
  private final Audit rejects = new Audit(Payment.Fate.REJECTED);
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
      case "read" -> reading = inBackground(this::read);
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
      case "expected" -> expected();
      case "check-topics" -> checkTopics();
      case "check-rows" -> checkRows(folder.resolve(words[1]));
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private void create(int partitions) throws Exception {
    NewTopic source =
        new NewTopic(Feeder.TOPIC, partitions, (short) 3)
            .configs(Map.of("min.insync.replicas", "2"));
    admin.createTopics(List.of(source)).all().get();
    feeder.partitions = partitions;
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

  private Void read() throws IOException {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            brokers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000,
            "fetch.min.bytes",
            64 << 10,
            "fetch.max.wait.ms",
            100);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      var partitions =
          Stream.of(TARGET, REJECTS)
              .flatMap(name -> consumer.partitionsFor(name).stream())
              .map(each -> new TopicPartition(each.topic(), each.partition()))
              .toList();
      consumer.assign(partitions);
      while (!readingToEnd
          || consumer.endOffsets(partitions).entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (var record : consumer.poll(Duration.ofMillis(200))) {
          see(record);
        }
      }
    }
    return null;
  }

  private void see(ConsumerRecord<byte[], byte[]> record) throws IOException {
    if (record.topic().equals(REJECTS)) {
      rejects.see(Payment.ofKey(new String(record.key(), UTF_8)));
      return;
    }
    long[] cells = new long[Audit.Row.COLUMNS];
    try (JsonParser json = JSON.createParser(record.value())) {
      for (int cell = 0; json.nextValue() != null; ) {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
          cells[cell++] = json.getLongValue();
        }
      }
    }
    Audit.Row row = Audit.Row.of(cells);
    topic.see(row);
    String version = new String(record.headers().lastHeader("refinery.version").value(), UTF_8);
    if (Long.parseLong(version) != row.rules()) {
      topic.note("with another version's header");
    }
  }

  private Object checkTopics() throws InterruptedException {
    readingToEnd = true;
    reading.join();
    return Map.of("target", topic.faults(feeder.fed()), "rejects", rejects.faults(feeder.fed()));
  }

  /** Takes a row's numbers from each line, with tabs between them. */
  private Object checkRows(Path file) throws IOException {
    Audit table = new Audit(Payment.Fate.OUT);
    try (Stream<String> lines = Files.lines(file)) {
      lines
          .map(line -> Stream.of(line.split("\t")).mapToLong(Long::parseLong).toArray())
          .forEach(cells -> table.see(Audit.Row.of(cells)));
    }
    return table.faults(feeder.fed());
  }

  private Map<String, Long> expected() {
    long[] fates = new long[Payment.Fate.values().length];
    long places = 0;
    long amounts = 0;
    int[] fed = feeder.fed();
    for (int part = 0; part < fed.length; part++) {
      for (int seq = 0; seq < fed[part]; seq++) {
        Payment payment = new Payment(part, seq);
        fates[payment.fate().ordinal()]++;
        places += seq;
        amounts += payment.fate() == Payment.Fate.OUT ? payment.amount() : 0;
      }
    }
    Map<String, Long> figures = new HashMap<>();
    for (Payment.Fate fate : Payment.Fate.values()) {
      figures.put(fate.name().toLowerCase(Locale.ROOT), fates[fate.ordinal()]);
    }
    figures.put("in", Arrays.stream(fates).sum());
    figures.put("sum_of_seq", places);
    figures.put("sum_of_amount", amounts);
    figures.put("aborted", feeder.aborted);
    return figures;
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
