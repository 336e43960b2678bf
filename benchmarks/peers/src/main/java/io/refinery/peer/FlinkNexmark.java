package io.refinery.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Runs Nexmark's queries in one JVM, each on a mini cluster. The arguments are those of {@link
 * Peer}. Each line of input is a {@link Job} in JSON, which it answers with {@code reading NAME},
 * and then {@code ended NAME}, or at any point with {@code failed NAME}.
 */
public final class FlinkNexmark {
  private static final Map<String, String> FIELDS =
      Map.of(
          "BIGINT", "sent id opening reserve expires seller category auction bidder price",
          "STRING", "name email card city state item description channel url extra");
  private static final Map<String, String> MINI_BATCH =
      Map.of(
          "table.exec.mini-batch.enabled", "true",
          "table.exec.mini-batch.allow-latency", "2s",
          "table.exec.mini-batch.size", "50000",
          "table.exec.deduplicate.mini-batch.compact-changes-enabled", "true",
          "table.exec.sink.upsert-materialize", "NONE");

  /**
   * One run of a query. Its name is also its target topic.
   *
   * @param key the columns by which its rows are updated, if they are
   * @param ends the offset at which each partition of the source ends
   * @param head how many records can be read before the rest is released
   */
  record Job(
      String name,
      String source,
      String sql,
      List<String> key,
      int parallelism,
      List<Long> ends,
      long head,
      String labelsFile) {}

  /** A map in memory is Flink's cheapest look-up. */
  public static final class LabelOf extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final Map<Long, String> labels = new HashMap<>();

    LabelOf(Path file) throws IOException {
      Files.readAllLines(file).stream()
          .skip(1)
          .map(line -> line.split(",", 2))
          .forEach(cells -> labels.put(Long.valueOf(cells[0]), cells[1]));
    }

    public String eval(Long slot) {
      return labels.getOrDefault(slot, "");
    }
  }

  /** How often a letter stands in a text. */
  public static final class Occurrences extends ScalarFunction {
    private static final long serialVersionUID = 1;

    public long eval(String text, String letter) {
      long found = 0;
      for (int at = text.indexOf(letter); at >= 0; at = text.indexOf(letter, at + 1)) {
        found++;
      }
      return found;
    }
  }

  private FlinkNexmark() {}

  @SuppressWarnings("CatchAndPrintStackTrace") // The benchmark keeps this process's log.
  public static void main(String[] arguments) throws Exception {
    Map<String, String> settings = Peer.settingsIn(arguments);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Job job = new ObjectMapper().readValue(line, Job.class);
      try {
        Future<?> end = start(job, settings);
        while (!end.isDone() && recordsRead() < job.head()) {
          Thread.sleep(50);
        }
        System.out.println("reading " + job.name());
        end.get();
        // Or the next job would pay for this one's state.
        System.gc();
        System.out.println("ended " + job.name());
      } catch (Exception e) {
        e.printStackTrace();
        System.out.println("failed " + job.name());
      }
    }
    System.exit(0);
  }

  private static Future<?> start(Job job, Map<String, String> settings) throws IOException {
    Map<String, String> tuning = new HashMap<>(job.key().isEmpty() ? Map.of() : MINI_BATCH);
    tuning.put("parallelism.default", String.valueOf(job.parallelism()));
    tuning.put("state.backend.type", "hashmap");
    tuning.put("execution.checkpointing.interval", "10s");
    tuning.put("execution.checkpointing.dir", Path.of("flink-checkpoints").toUri().toString());
    tuning.put("taskmanager.memory.managed.size", "1g");
    tuning.put("table.local-time-zone", "UTC");
    TableEnvironment flink = FlinkSql.environment(tuning);
    flink.createTemporarySystemFunction("label_of", new LabelOf(Path.of(job.labelsFile())));
    flink.createTemporarySystemFunction("occurrences", new Occurrences());
    flink.executeSql(source(job, settings));
    Map.of("people", "person", "auctions", "auction", "bids", "bid")
        .forEach(
            (view, kind) ->
                flink.executeSql(
                    "CREATE TEMPORARY VIEW %s AS SELECT * FROM events WHERE kind = '%s'"
                        .formatted(view, kind)));
    Table result = flink.sqlQuery(job.sql());
    return result
        .executeInsert(sink(job, result, settings))
        .getJobClient()
        .orElseThrow()
        .getJobExecutionResult();
  }

  /** It has only the fields that the query names, so that the others are skipped undecoded. */
  private static String source(Job job, Map<String, String> settings) {
    List<String> columns = new ArrayList<>(List.of("kind STRING"));
    boolean isTimed = names(job, "ts");
    FIELDS.forEach(
        (type, fields) ->
            Stream.of(fields.split(" "))
                .filter(field -> names(job, field) || (isTimed && field.equals("sent")))
                .forEach(field -> columns.add("`" + field + "` " + type)));
    if (isTimed) {
      columns.add("ts AS TO_TIMESTAMP_LTZ(sent, 3), WATERMARK FOR ts AS ts - INTERVAL '4' SECOND");
    }
    String ends =
        IntStream.range(0, job.ends().size())
            .mapToObj(n -> "partition:" + n + ",offset:" + job.ends().get(n))
            .collect(Collectors.joining(";"));
    return """
        CREATE TABLE events (%s) WITH (
          'connector' = 'kafka', 'format' = 'json', 'topic' = '%s',
          'scan.startup.mode' = 'earliest-offset',
          'scan.bounded.mode' = 'specific-offsets', 'scan.bounded.specific-offsets' = '%s',
          'scan.parallelism' = '%d',
          'properties.bootstrap.servers' = '%s',
          'properties.group.id' = '%s',
          'properties.isolation.level' = 'read_committed',
          'properties.max.poll.records' = '2000',
          'properties.receive.buffer.bytes' = '-1')"""
        .formatted(
            String.join(", ", columns),
            job.source(),
            ends,
            Math.min(job.parallelism(), job.ends().size()),
            settings.get("bootstrap.servers"),
            job.name());
  }

  private static boolean names(Job job, String field) {
    return Pattern.compile("\\b" + field + "\\b").matcher(job.sql()).find();
  }

  private static TableDescriptor sink(Job job, Table result, Map<String, String> settings) {
    Schema.Builder schema = Schema.newBuilder();
    for (Column column : result.getResolvedSchema().getColumns()) {
      boolean isKey = job.key().contains(column.getName());
      schema.column(
          column.getName(),
          isKey ? column.getDataType().notNull() : column.getDataType().nullable());
    }
    TableDescriptor.Builder sink =
        job.key().isEmpty()
            ? TableDescriptor.forConnector("kafka").schema(schema.build())
            : TableDescriptor.forConnector("upsert-kafka")
                .schema(schema.primaryKey(job.key()).build())
                .option("key.format", "json");
    FlinkSql.sinkOptions(settings).forEach(sink::option);
    return sink.option("topic", job.name())
        .option("properties.bootstrap.servers", settings.get("bootstrap.servers"))
        .option("sink.transactional-id-prefix", job.name())
        .option("value.format", "json")
        .option("value.json.timestamp-format.standard", "ISO-8601")
        .option("value.json.encode.decimal-as-plain-number", "true")
        .build();
  }

  /** By the metrics of the job's consumers, as its offsets are committed only at checkpoints. */
  private static double recordsRead() throws JMException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName consumers =
        new ObjectName("kafka.consumer:type=consumer-fetch-manager-metrics,client-id=*");
    double records = 0;
    for (ObjectName consumer : beans.queryNames(consumers, null)) {
      try {
        records += (Double) beans.getAttribute(consumer, "records-consumed-total");
      } catch (JMException e) {
        // Its metrics are still being registered.
        return 0;
      }
    }
    return records;
  }
}
