package io.refinery.system;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Up;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flights from New York in January 2013 on topics, against figures that are known of them. */
@Tag("long")
class FlightsIT {
  private static final int FLIGHTS = 27_004;
  private static final Map<String, Long> UNKNOWN =
      Map.of("SJU", 486L, "BQN", 93L, "STT", 70L, "PSE", 31L);
  private static final String DEDUPLICATE = "{op: deduplicate, within: 1h}, ";

  @TempDir private static Path folder;
  private static List<String> flights;
  private static Installation refinery;
  private static Up up;

  @BeforeAll
  static void sendFlights() throws Exception {
    String csv = Built.data("nycflights13/flights-2013-01.csv").toString();
    refinery = Built.in(folder);
    Files.writeString(
        folder.resolve("json.yaml"), "{name: json, source: {file: unused.csv, nulls: [NA]}}");
    refinery.local("run", "json.yaml", "--input", csv, "--output", "flights.jsonl").result();
    flights = Files.readAllLines(folder.resolve("flights.jsonl"));
    up = new Up(refinery, "up");
    up.kafka().create("flights", 1, Map.of());
    up.kafka().send("flights", 1, flights.stream());
  }

  @AfterAll
  static void stop() {
    if (up != null) {
      up.close();
    }
  }

  @Test
  void unknownAirportsAreGroupedMendedAndReplayedOnce() throws IOException {
    refinery.ask("dataset", "load", "airports", Built.data("nycflights13/airports.csv").toString());
    String flow = write("valid", "{op: validate, column: dest, dataset: airports, key: faa}");
    refinery.ask("publish", flow);
    assertThat(up.awaitSettled("valid", FLIGHTS)).isEqualTo(Counts.settled(26_324, 0, 680));
    assertThat(json("rejects", "valid", "--group").path("groups"))
        .map(group -> group.path("value").asText() + " " + group.path("count"))
        .containsExactly("SJU 486", "BQN 93", "STT 70", "PSE 31");

    Files.writeString(folder.resolve("added.csv"), "faa\n" + String.join("\n", UNKNOWN.keySet()));
    refinery.ask("rejects", "valid", "--export", "export.jsonl");
    refinery
        .local(
            "run",
            flow,
            "--input=export.jsonl",
            "--dataset=airports=added.csv",
            "--output=local.jsonl")
        .result();
    Stream<String> local =
        Files.readAllLines(folder.resolve("local.jsonl")).stream()
            .map(line -> Http.json(line).path("dest").asText());
    assertThat(local.collect(groupingBy(identity(), counting()))).isEqualTo(UNKNOWN);

    refinery.ask("dataset", "add", "airports", "added.csv");
    assertThat(json("replay", "valid").path("out").asInt()).isEqualTo(680);
    assertThat(json("replay", "valid").path("records").asInt(-1)).isZero();
    assertEachFlightOnce("valid");
  }

  /** 680 rejects are settled in one transaction, so here all are rejected, after a keyed step. */
  @Test
  void aReplayAndAReprocessingOutlastAKillInTheirMiddle() throws IOException {
    up.ask("PUT", "datasets/origins?file=origins.csv", "faa\nXXX\n");
    String validate = "{op: validate, column: origin, dataset: origins, key: faa}";
    refinery.ask("publish", write("killed", DEDUPLICATE + validate));
    assertThat(up.awaitSettled("killed", FLIGHTS)).isEqualTo(Counts.settled(0, 0, FLIGHTS));
    refinery.ask("allow", "killed", "--all");

    Running replay = refinery.begin("replay", "killed");
    up.awaitStatus("killed", "to replay", status -> Counts.of(status).out() > 0);
    up.kill("service");
    replay.kill();
    up.awaitStatus("killed", "to run", status -> status.path("state").asText().equals("running"));
    assertThat(up.counts("killed").rejected())
        .as("the kill came midway")
        .isBetween(1L, FLIGHTS - 1L);
    List.of(refinery.begin("replay", "killed"), refinery.begin("replay", "killed"))
        .forEach(Running::result);
    up.awaitStatus("killed", "to replay all", status -> Counts.of(status).rejected() == 0);
    assertEachFlightOnce("killed");

    String edit =
        write(
            "killed",
            DEDUPLICATE
                + "{op: filter, drop: dest == 'SJU'}, {op: change_case, column: dest, to: lower}");
    int kept = FLIGHTS - 486;
    JsonNode diff = json("diff", edit, "--records=" + FLIGHTS);
    assertThat(
            List.of(
                "records", "same", "changed", "newly_rejected", "newly_accepted", "newly_filtered"))
        .map(name -> diff.path(name).asInt(-1))
        .containsExactly(FLIGHTS, 0, kept, 0, 0, 486);
    assertThat(diff.path("columns")).hasToString("{\"dest\":" + kept + "}");

    refinery.ask("publish", edit, "--reprocess-from", "earliest");
    up.awaitStatus("killed", "to reprocess", status -> Counts.of(status).in() > FLIGHTS);
    up.kill("service");
    assertThat(up.awaitSettled("killed", 2 * FLIGHTS))
        .isEqualTo(Counts.settled(FLIGHTS + kept, 486, 0));
    List<ObjectNode> again =
        flights.stream()
            .map(line -> (ObjectNode) Http.json(line))
            .map(row -> row.put("dest", row.path("dest").asText().toLowerCase(Locale.ROOT)))
            .filter(row -> !row.path("dest").asText().equals("sju"))
            .toList();
    assertThat(up.kafka().values("killed.out").stream().skip(FLIGHTS).map(Http::json).toList())
        .isEqualTo(again);
    assertThat(up.kafka().values("flights")).hasSize(FLIGHTS);
  }

  @Test
  void liveProfilesGiveTheKnownFiguresThroughKillsAndLostState() throws Exception {
    up.kafka().create("spread", 4, Map.of());
    up.kafka().send("spread", 4, flights.stream());
    up.ask("PUT", "topics/spread/profile", "");
    assertFigures("spread", "--topic=spread");

    up.kafka().create("crashed", 4, Map.of());
    up.publish(
        "crashed", "{name: crashed, source: {topic: crashed}, targets: [{topic: crashed.out}]}");
    for (int third = 0; third < 3; third++) {
      int start = 9_002 * third;
      up.kafka().send("crashed", 4, flights.stream().skip(start).limit(4_000));
      up.await("some rows in the profile", () -> up.profiledRows("crashed") > start);
      up.kafka().send("crashed", 4, flights.stream().skip(start + 4_000).limit(5_002));
      killProfiles(/* withState= */ third == 1);
    }
    assertFigures("crashed", "--flow=crashed", "--side=input");
    assertFigures("crashed.out", "--flow=crashed");

    killProfiles(/* withState= */ true);
    assertFigures("spread", "--topic=spread");
  }

  /** It is held still meanwhile, as {@code up} starts another the moment that it ends. */
  private static void killProfiles(boolean withState) throws IOException {
    Running.signal(up.child("profiler").pid(), "STOP");
    if (withState) {
      Utils.delete(folder.resolve(".refinery/profiles").toFile());
    }
    up.kill("profiler");
  }

  private static void assertFigures(String topic, String... subject) {
    up.await("the profile of " + topic, () -> up.profiledRows(topic), rows -> rows >= FLIGHTS);
    JsonNode report =
        json(Stream.concat(Stream.of("profile"), Stream.of(subject)).toArray(String[]::new));
    Map<String, JsonNode> columns = new HashMap<>();
    report.path("columns").forEach(column -> columns.put(column.path("name").asText(), column));
    assertThat(report.path("rows").asInt()).isEqualTo(FLIGHTS);
    assertThat(columns.values())
        .hasSize(16)
        .filteredOn(column -> column.path("nulls").asInt() > 0)
        .map(column -> column.path("name").asText() + " " + column.path("nulls"))
        .containsExactlyInAnyOrder(
            "dep_time 521",
            "dep_delay 521",
            "hour 521",
            "minute 521",
            "arr_time 536",
            "arr_delay 606",
            "air_time 606",
            "tailnum 155");
    JsonNode delay = columns.get("dep_delay");
    assertThat(List.of("values", "distinct", "unique", "min", "max", "q1", "median", "q3"))
        .map(figure -> delay.path(figure).asDouble())
        .containsExactly(26_483.0, 317.0, 69.0, -30.0, 1_301.0, -5.0, -2.0, 8.0);
    assertThat(delay.path("mean").asDouble()).isCloseTo(10.036665030, within(1e-9));
    assertThat(delay.path("stddev").asDouble()).isCloseTo(36.390312823, within(1e-9));
  }

  private static void assertEachFlightOnce(String flow) {
    assertThat(up.awaitSettled(flow, FLIGHTS)).isEqualTo(Counts.settled(FLIGHTS, 0, 0));
    assertThat(up.kafka().values(flow + ".out").stream().sorted().toList())
        .isEqualTo(flights.stream().sorted().toList());
    assertThat(refinery.ask("rejects", flow, "--json")).isEmpty();
  }

  private static JsonNode json(String... arguments) {
    return Http.json(
        refinery.ask(
            Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)));
  }

  /** Gives the name of the flow's file. */
  private static String write(String name, String steps) throws IOException {
    String flow =
        "{name: %1$s, profile: false, source: {topic: flights}, steps: [%2$s], targets: [{topic: %1$s.out}]}";
    return Files.writeString(folder.resolve(name + ".yaml"), flow.formatted(name, steps))
        .toString();
  }
}
