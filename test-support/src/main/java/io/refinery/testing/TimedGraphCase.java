package io.refinery.testing;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A random flow whose branches meet in joins and windows, and its input. Every row has an id, a key
 * {@code k}, a number {@code n} and a time {@code at}; a target's rows also say which target it is.
 * The result does not depend on the order of the records, so it holds for files and for topics.
 */
public final class TimedGraphCase {
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final List<String> JOINS = List.of("inner", "left", "full", "semi", "anti");
  private static final List<String> WINDOWS =
      List.of("size: 20s", "size: 20s, every: 10s", "gap: 9s");
  private static final String COLUMNS = "op: select, columns: [id, k, n, at]";

  private final Random random;
  private final List<List<String>> inputs = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();
  private final List<String> ends = new ArrayList<>();
  private final List<String> outputs = new ArrayList<>();
  private final Set<String> unread = new LinkedHashSet<>();

  /** A case with this many records in each source. */
  public TimedGraphCase(long seed, int records) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    for (int source = 1 + random.nextInt(2); source >= 0; source--) {
      addSource(records);
    }
    addJoin();
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      addStep();
    }
    while (!unread.isEmpty()) {
      ends.add(step(merged(), "op: formula, column: target, expression: '" + ends.size() + "'"));
    }
  }

  public int sources() {
    return inputs.size();
  }

  public int targets() {
    return ends.size();
  }

  /** A source's records as JSON, out of order by less than the steps' grace. */
  public List<String> input(int source) {
    return inputs.get(source);
  }

  /** The flow. Each function gives the keys that place a source or target, such as "topic: t". */
  public String flow(String name, IntFunction<String> source, IntFunction<String> target) {
    StringBuilder text = new StringBuilder("name: " + name + "\nsources:\n");
    for (int place = 0; place < sources(); place++) {
      text.append("  %s: {%s}\n".formatted(GraphCase.sourceName(place), source.apply(place)));
    }
    text.append("steps:\n");
    steps.forEach(step -> text.append("  - ").append(step).append('\n'));
    text.append("targets:\n");
    for (int place = 0; place < targets(); place++) {
      text.append("  - {%s, input: %s}\n".formatted(target.apply(place), ends.get(place)));
    }
    return text.toString();
  }

  private void addSource(int records) {
    String name = GraphCase.sourceName(inputs.size());
    inputs.add(
        IntStream.range(0, records)
            .mapToObj(
                row ->
                    "{\"id\":\"%s-%d\",\"k\":%d,\"n\":%d,\"at\":\"%s\"}"
                        .formatted(
                            name,
                            row,
                            random.nextInt(5),
                            random.nextInt(30),
                            START.plusSeconds(2L * row + (row % 3 == 0 ? 5 : 0))))
            .toList());
    offer(name);
  }

  private void addStep() {
    switch (random.nextInt(7)) {
      case 0 -> {
        String route = step(merged(), "op: route, routes: {even: n % 2 == 0, odd: 'true'}");
        offer(route + ".even");
        offer(route + ".odd");
      }
      case 1 -> offer(step(merged(), "op: deduplicate, within: 1d"));
      case 2 -> addJoin();
      case 3 -> addLookup();
      default -> addWindow();
    }
  }

  private void addJoin() {
    String own = merged();
    String type = pick(JOINS);
    String join =
        "op: join, type: %s, time: {at: other_at}, before: %ds, after: %ds"
            .formatted(type, random.nextInt(6), random.nextInt(8));
    joined(own, merged(), join, type.equals("semi") || type.equals("anti"));
  }

  /** Only a source is sure to have one row for each time. */
  private void addLookup() {
    String table = GraphCase.sourceName(random.nextInt(sources()));
    unread.remove(table);
    joined(merged(), table, "op: join, time: {at: other_at}, latest: true", false);
  }

  private void joined(String own, String other, String join, boolean onlyFilters) {
    String renamed = step(other, "op: rename, names: {id: other_id, n: other_n, at: other_at}");
    String last = step(own, join + ", keys: {k: k}, with: " + renamed);
    if (!onlyFilters) {
      last = formula(last, "id", "concat(coalesce(id, '-'), '+', coalesce(other_id, '-'))");
      last = formula(last, "n", "coalesce(n, 0) + coalesce(other_n, 0)");
      last = step(formula(last, "at", "coalesce(at, other_at)"), COLUMNS);
    }
    offer(last);
  }

  private void addWindow() {
    String last =
        step(
            merged(),
            "op: aggregate, by: k, window: {%s, time: at}, values: {n: sum(n)}"
                .formatted(pick(WINDOWS)));
    if (random.nextBoolean()) {
      last = step(last, "op: top, by: window_start, order: [-n, k], count: 3");
    }
    offer(step(formula(formula(last, "id", "'w'"), "at", "window_end"), COLUMNS));
  }

  private String formula(String input, String column, String expression) {
    return step(input, "op: formula, column: %s, expression: \"%s\"".formatted(column, expression));
  }

  private String step(String input, String keys) {
    String id = "s" + (steps.size() + 1);
    steps.add("{id: %s, input: %s, %s}".formatted(id, input, keys));
    return id;
  }

  /** Mostly what nothing reads yet, so that the graph is deep as well as wide. */
  private String merged() {
    Set<String> chosen = new LinkedHashSet<>();
    for (int count = 1 + random.nextInt(4) / 3; count > 0; count--) {
      chosen.add(pick(unread.isEmpty() || random.nextInt(4) == 0 ? outputs : List.copyOf(unread)));
      unread.removeAll(chosen);
    }
    return chosen.toString();
  }

  private String pick(List<String> among) {
    return among.get(random.nextInt(among.size()));
  }

  private void offer(String name) {
    outputs.add(name);
    unread.add(name);
  }
}
