package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.value.Json;
import io.refinery.testing.GraphCase;
import io.refinery.testing.TimedGraphCase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random graphs on topics of uneven sizes, read at uneven paces, through restarts and edits. */
class RandomGraphsTest {

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 50));
  }

  /** The model's rows are those that a file gives, as RandomGraphsOnFilesTest shows. */
  @ParameterizedTest
  @MethodSource("seeds")
  void branchesAndMergesGiveTheRowsAndCountsOfAFile(long seed) {
    GraphCase graph = new GraphCase(seed, 40);
    String flow = graph.flow("flow", RandomGraphsTest::source, RandomGraphsTest::target);

    Tasks tasks = run(flow, graph.sources(), graph::input, seed);

    for (int target = 0; target < graph.targets(); target++) {
      assertThat(tasks.valuesOf("out" + target))
          .map(RandomGraphsTest::described)
          .as("target %d of%n%s", target, flow)
          .containsExactlyInAnyOrderElementsOf(graph.rows(target));
    }
    for (int source = 0; source < graph.sources(); source++) {
      GraphCase.Counts counts = graph.counts(source);
      assertThat(tasks.positions().countsBySource().get(GraphCase.sourceName(source)))
          .as(flow)
          .isEqualTo(
              new Counts(counts.in(), counts.out(), counts.filtered(), counts.rejected(), 0));
    }
    Map<String, Long> crossed = tasks.positions().edges();
    FlowGraph edges = tasks.newest().plan().graph();
    for (FlowNode target :
        edges.isLine() ? List.<FlowNode>of() : edges.nodes(FlowNode.Kind.TARGET)) {
      assertThat(edges.inputsOf(target).stream().mapToLong(edge -> crossed.get(edge.id())).sum())
          .as(flow)
          .isEqualTo(graph.rows(target.place()).size());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void replaysAfterEachFixAddJustTheRowsThatWereMissing(long seed) {
    GraphCase graph = new GraphCase(seed, 40);
    String flow =
        graph
            .flow("flow", RandomGraphsTest::source, RandomGraphsTest::target)
            .replaceAll("n != (\\d+)", "n % 3 != $1 % 3");
    Tasks tasks = run(flow, graph.sources(), graph::input, seed);

    while (flow.contains("!=")) {
      flow =
          flow.replaceFirst(
              seed % 2 == 0 ? "(?s)^(.*?)n % 3 != " : "(?s)^(.*)n % 3 != ", "$1-1 < ");
      tasks.publishFlow(flow);
      tasks.restartProcess();
      tasks.replayAll();
    }

    Tasks neverBroken = run(flow, graph.sources(), graph::input, seed);
    for (int target = 0; target < graph.targets(); target++) {
      assertThat(tasks.valuesOf("out" + target))
          .as("target %d of%n%s", target, flow)
          .containsExactlyInAnyOrderElementsOf(neverBroken.valuesOf("out" + target));
    }
    assertThat(tasks.positions().countsBySource())
        .as(flow)
        .isEqualTo(neverBroken.positions().countsBySource());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void joinsAndWindowsGiveTheRowsOfAFile(long seed) {
    TimedGraphCase graph = new TimedGraphCase(seed, 60);
    String flow = graph.flow("flow", RandomGraphsTest::source, RandomGraphsTest::target);

    Tasks tasks = run(flow, graph.sources(), graph::input, seed);
    for (int minute = 0; minute < 60 && tasks.isTicking(); minute++) {
      tasks.pass(Duration.ofMinutes(1));
    }

    assertRowsOfAFile(tasks, graph, flow);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFlowThatIsDeletedWritesWhatItHoldsAndComesToRest(long seed) {
    TimedGraphCase graph = new TimedGraphCase(seed, 20);
    String flow = graph.flow("flow", RandomGraphsTest::source, RandomGraphsTest::target);
    Tasks tasks = run(flow, graph.sources(), graph::input, seed);
    tasks.pass(Duration.ofSeconds(seed % 15));

    tasks.drained = true;
    tasks.pass(Duration.ofSeconds(20));
    // An operator promises again when its task has made more rows, or has been started again.
    tasks.restartProcess();
    tasks.repeatMarks(new Random(seed));
    tasks.pass(Duration.ofSeconds(20));

    assertThat(tasks.isTicking()).as(flow).isFalse();
    assertRowsOfAFile(tasks, graph, flow);
  }

  private static void assertRowsOfAFile(Tasks tasks, TimedGraphCase graph, String flow) {
    assertThat(tasks.rejected).as(flow).isEmpty();
    Map<String, Integer> surplus = new TreeMap<>();
    IntStream.range(0, graph.targets())
        .forEach(
            target ->
                tasks.valuesOf("out" + target).forEach(row -> surplus.merge(row, 1, Integer::sum)));
    OnAFile.runFlow(flow, IntStream.range(0, graph.sources()).mapToObj(graph::input).toList())
        .forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(times -> times == 0);
    assertThat(surplus).as("rows on topics less those of files, in%n%s", flow).isEmpty();
    assertThat(tasks.counts().pending()).isZero();
  }

  private static Tasks run(String flow, int sources, IntFunction<List<String>> input, long seed) {
    Random random = new Random(seed);
    Map<String, Integer> topics = new TreeMap<>();
    for (int source = 0; source < sources; source++) {
      topics.put("in" + source + ".a", 1 + random.nextInt(3));
      topics.put("in" + source + ".b", 1);
    }
    Tasks tasks = new Tasks(topics);
    tasks.publishFlow(flow);
    Backlog backlog = new Backlog(tasks, random);
    for (int source = 0; source < sources; source++) {
      for (String row : input.apply(source)) {
        String topic = "in" + source + (random.nextInt(3) == 0 ? ".b" : ".a");
        backlog.add(topic, random.nextInt(topics.get(topic)), null, row);
      }
    }
    backlog.deliver(() -> tasks.publishFlow(flow));
    return tasks;
  }

  private static String described(String row) {
    return GraphCase.describe(((Map<?, ?>) Json.parse(row.replace('\'', '"')))::get);
  }

  private static String source(int place) {
    return "topics: [in" + place + ".a, in" + place + ".b]";
  }

  private static String target(int place) {
    return "topic: out" + place;
  }
}
