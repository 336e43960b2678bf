package io.refinery.stream.kafka.backfill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.runner.FileRun;
import io.refinery.runner.RunMeter;
import io.refinery.runner.TopicSinks;
import io.refinery.testing.Cluster;
import io.refinery.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackfillIT {
  private static final String ORDERS =
      "id,shop,price,day\n1,a,1.50,2020-01-31\n2,b,2.125,2020-02-01\n";
  private final Cluster cluster = new Cluster(SharedBroker.bootstrap());
  @TempDir Path folder;
  private String registry;

  private FileRun.Report run(String csv, String steps, String targets) throws IOException {
    Files.writeString(folder.resolve("in.csv"), csv);
    Flow flow =
        Flow.parse(
            "name: f\nsource: {file: in.csv}\nsteps: [%s]\ntargets: [%s]"
                .formatted(steps, targets));
    try (TopicSinks topics =
        ServiceLoader.load(TopicSinks.Provider.class)
            .findFirst()
            .orElseThrow()
            .connect(cluster.bootstrap(), registry)) {
      return new FileRun(
              flow,
              folder.resolve("f.yaml"),
              null,
              null,
              folder.resolve("rejects.jsonl"),
              Map.of(),
              Connections.in(Map.of()))
          .execute(note -> {}, note -> {}, new RunMeter(), null, topics);
    }
  }

  @Test
  void rowsBecomeRecordsWithTheirKeysHeadersAndTimes() throws IOException {
    run(
        ORDERS,
        "",
        """
        {topic: fill.all, key: id, headers: {shop: shop}, timestamp: day},
        {topics: [fill.a, fill.b], topic_from: "'fill.' + shop", format: csv}""");

    List<String> records = new ArrayList<>();
    cluster.readCommitted(
        "fill.all",
        record ->
            records.add(
                String.join(
                    " ",
                    record.key(),
                    new String(record.headers().lastHeader("shop").value(), UTF_8),
                    Instant.ofEpochMilli(record.timestamp()).toString(),
                    record.value().replace('"', '\''))));
    assertThat(records)
        .containsExactly(
            "1 a 2020-01-31T00:00:00Z {'id':1,'shop':'a','price':1.50,'day':'2020-01-31'}",
            "2 b 2020-02-01T00:00:00Z {'id':2,'shop':'b','price':2.125,'day':'2020-02-01'}");
    assertThat(cluster.values("fill.b")).containsExactly("2,b,2.125,2020-02-01");
  }

  @Test
  void aRunThatFailsWritesNothingSoThatTheNextDoublesNothing() throws Exception {
    cluster.create("fill.once", 3, Map.of());
    String csv =
        IntStream.range(0, 12_000)
            .mapToObj(id -> id + "\n")
            .collect(Collectors.joining("", "id\n", ""));
    String target = "{topic: fill.once, key: id}";

    assertThatThrownBy(() -> run(csv, "{op: assert, that: id < 11000, on_error: fail}", target))
        .isInstanceOf(DataFailure.class);
    run(csv, "", target);

    List<String> values = cluster.values("fill.once");
    assertThat(values).hasSize(12_000);
    assertThat(Set.copyOf(values)).hasSize(12_000);
  }

  @Test
  void whatATopicWouldRefuseOrDropIsARejectOrARefusal() throws Exception {
    cluster.create(
        "fill.small", 1, Map.of("max.message.bytes", "1000", "retention.ms", "86400000"));
    cluster.create("fill.compacted", 1, Map.of("cleanup.policy", "compact"));
    String now = Instant.now().toString();

    FileRun.Report report =
        run(
            "note,at\nok,%s\n%s,%s\nold,2020-01-01T00:00:00Z\n"
                .formatted(now, "x".repeat(1000), now),
            "",
            "{topic: fill.small, timestamp: at}");

    assertThat(report.counts()).isEqualTo(new Counts(3, 1, 0, 2, 0));
    assertThat(cluster.values("fill.small")).hasSize(1);
    assertThat(folder.resolve("rejects.jsonl"))
        .content()
        .contains("max.message.bytes", "retention.ms");
    assertThatThrownBy(() -> run(ORDERS, "", "{topic: fill.compacted}"))
        .hasMessageContaining("its records need keys");
  }

  @Test
  void aTopicWithSchemasKeepsItsFormat() throws Exception {
    assertThatThrownBy(() -> run(ORDERS, "", "{topic: fill.avro, format: avro}"))
        .hasMessageContaining("needs a schema registry");
    try (LocalRegistry local = LocalRegistry.start(folder.resolve("registry"), 0)) {
      registry = local.url();
      run(ORDERS, "", "{topic: fill.avro, format: avro}");
      run(ORDERS, "", "{topic: fill.avro}");

      assertThat(cluster.values("fill.avro")).hasSize(4).allMatch(value -> value.charAt(0) == 0);
      assertThatThrownBy(
              () -> run("id,shop,price,day\nx,a,1.5,2020-01-31\n", "", "{topic: fill.avro}"))
          .hasMessageContaining("incompatible");
    }
    registry = null;
    assertThatThrownBy(() -> run(ORDERS, "", "{topic: fill.avro}"))
        .hasMessageContaining("would add bare JSON");
  }
}
