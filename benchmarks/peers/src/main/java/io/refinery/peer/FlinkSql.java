package io.refinery.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.functions.ScalarFunction;

/** Runs {@code flink.sql} on a mini cluster in this process. */
public final class FlinkSql {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "parallelism.default", "1",
          "pipeline.object-reuse", "true",
          "execution.checkpointing.mode", "EXACTLY_ONCE",
          "execution.checkpointing.interval", "1s",
          "restart-strategy.type", "none",
          "rest.address", "127.0.0.1",
          "rest.bind-address", "127.0.0.1",
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1");

  private FlinkSql() {}

  /** A set in memory is Flink's cheapest look-up: a join would keep the orders in its state. */
  public static final class IsKnown extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final Set<String> products;

    IsKnown(Set<String> products) {
      this.products = products;
    }

    public boolean eval(String product) {
      return product != null && products.contains(product.toLowerCase(Locale.ROOT));
    }
  }

  /** With settings over those that all jobs share. */
  static TableEnvironment environment(Map<String, String> own) {
    Configuration settings = Configuration.fromMap(SETTINGS);
    own.forEach(settings::setString);
    return TableEnvironment.create(
        EnvironmentSettings.newInstance().inStreamingMode().withConfiguration(settings).build());
  }

  /** Exactly once, with the producer of the other peers. */
  static Map<String, String> sinkOptions(Map<String, String> settings) {
    return Map.of(
        "sink.delivery-guarantee", "exactly-once",
        "sink.transaction-naming-strategy", "POOLING",
        "properties.transaction.timeout.ms", "600000",
        "properties.compression.type", "lz4",
        "properties.linger.ms", "100",
        "properties.batch.size", Objects.requireNonNull(settings.get("producer.batch.size")));
  }

  static AutoCloseable start(Round round) throws IOException {
    TableEnvironment flink = environment(Map.of());
    flink.createTemporarySystemFunction("is_known", new IsKnown(round.products()));
    TableResult last = null;
    for (String statement : script(round).split("\n\n", -1)) {
      last = flink.executeSql(statement);
    }
    JobClient job = Objects.requireNonNull(last).getJobClient().orElseThrow();
    return () -> job.cancel().get();
  }

  private static String script(Round round) throws IOException {
    String sink =
        sinkOptions(round.settings()).entrySet().stream()
            .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
            .collect(Collectors.joining(", "));
    String kafka =
        """
        'connector' = 'kafka',
        'properties.bootstrap.servers' = '%s',
        'key.format' = 'raw',
        'key.fields' = 'record_key',
        'value.format' = 'json',
        'value.fields-include' = 'EXCEPT_KEY'"""
            .formatted(round.settings().get("bootstrap.servers"));
    try (InputStream script = FlinkSql.class.getResourceAsStream("/flink.sql")) {
      return new String(script.readAllBytes(), UTF_8)
          .replace("$KAFKA", kafka)
          .replace("$SINK", sink)
          .replace("$SOURCE", round.source())
          .replace("$REJECTS", round.rejects())
          .replace("$ROUND", round.name());
    }
  }
}
