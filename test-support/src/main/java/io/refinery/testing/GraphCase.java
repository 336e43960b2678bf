package io.refinery.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A random flow that branches and merges, its input, and what must come of it by a simple model
 * that shares no code with the engine. The result does not depend on the order of the records, so
 * it holds for files and for topics. Each step that changes a row adds its id to the row's path.
 */
public final class GraphCase {
  /** What became of one source's records. */
  public record Counts(long in, long out, long filtered, long rejected) {}

  private record Row(String id, long n, String path, boolean marked) {
    @Override
    public String toString() {
      return id + " " + n + " " + path + (marked ? " marked" : "");
    }
  }

  private record Condition(String text, Predicate<Row> test) {}

  private final Random random;
  private final List<List<String>> inputs = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();
  private final List<String> targetKeys = new ArrayList<>();
  private final List<List<Row>> targetRows = new ArrayList<>();
  private final List<String> rejects = new ArrayList<>();

  /** The rows of everything that an input can name. */
  private final Map<String, List<Row>> outputs = new LinkedHashMap<>();

  private final Set<String> unread = new LinkedHashSet<>();

  /** A case with this many records in each source. */
  public GraphCase(long seed, int records) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    for (int source = random.nextInt(3); source >= 0; source--) {
      addSource(sourceName(inputs.size()), records);
    }
    for (int count = 3 + random.nextInt(8); count > 0; count--) {
      addStep("s" + (steps.size() + 1));
    }
    for (int count = 1 + random.nextInt(2); count > 0 || !unread.isEmpty(); count--) {
      addTarget();
    }
  }

  public static String sourceName(int source) {
    return "in" + source;
  }

  public int sources() {
    return inputs.size();
  }

  public int targets() {
    return targetRows.size();
  }

  /** The flow. Each function gives the keys that place a source or target, such as "topic: t". */
  public String flow(String name, IntFunction<String> source, IntFunction<String> target) {
    return "name: "
        + name
        + "\nsources:\n"
        + lines(sources(), place -> sourceName(place) + ": {" + source.apply(place) + "}")
        + "steps:\n"
        + lines(steps.size(), place -> "- " + steps.get(place))
        + "targets:\n"
        + lines(
            targets(), place -> "- {" + target.apply(place) + ", " + targetKeys.get(place) + "}");
  }

  /** A source's records as JSON. The {@code id} of each is unique among all sources. */
  public List<String> input(int source) {
    return inputs.get(source);
  }

  /** The rows that a target must get, sorted, each as {@link #describe} gives it. */
  public List<String> rows(int target) {
    return targetRows.get(target).stream().map(Row::toString).sorted().toList();
  }

  /** A row that a target got, where the function gives a column's value or null. */
  public static String describe(Function<String, Object> row) {
    return new Row(
            String.valueOf(row.apply("id")),
            Long.parseLong(String.valueOf(row.apply("n"))),
            String.valueOf(row.apply("path")),
            "true".equals(String.valueOf(row.apply("marked"))))
        .toString();
  }

  /** For each copy of a record that is rejected, the record's id and the step's; sorted. */
  public List<String> rejects() {
    return rejects.stream().sorted().toList();
  }

  public Counts counts(int source) {
    String prefix = sourceName(source) + "-";
    Set<String> rejected = new TreeSet<>();
    rejects.stream()
        .filter(each -> each.startsWith(prefix))
        .forEach(each -> rejected.add(each.substring(0, each.indexOf(' '))));
    long out =
        targetRows.stream()
            .flatMap(List::stream)
            .map(Row::id)
            .filter(id -> id.startsWith(prefix) && !rejected.contains(id))
            .distinct()
            .count();
    long in = input(source).size();
    return new Counts(in, out, in - out - rejected.size(), rejected.size());
  }

  private void addSource(String name, int records) {
    List<Row> rows =
        IntStream.range(0, records)
            .mapToObj(i -> new Row(name + "-" + i, random.nextInt(30), "/", false))
            .toList();
    inputs.add(
        rows.stream()
            .map(row -> "{\"id\":\"%s\",\"n\":%d,\"path\":\"/\"}".formatted(row.id, row.n))
            .toList());
    offer(name, rows);
  }

  private void addStep(String id) {
    List<String> input = chooseInputs();
    List<Row> rows = rowsOf(input);
    String head = "{id: " + id + ", input: " + input + ", ";
    Condition condition = condition();
    switch (random.nextInt(7)) {
      case 0 -> {
        steps.add(head + "op: filter, drop: " + condition.text + "}");
        offer(id, rows.stream().filter(condition.test.negate()).toList());
      }
      case 1 -> {
        long unfit = random.nextInt(30);
        steps.add(head + "op: assert, expression: n != " + unfit + "}");
        rows.stream().filter(row -> row.n == unfit).forEach(row -> rejects.add(row.id + " " + id));
        offer(id, rows.stream().filter(row -> row.n != unfit).toList());
      }
      case 2 -> {
        steps.add(head + "op: deduplicate, columns: [id, path], within: 1d}");
        offer(id, rows.stream().distinct().toList());
      }
      case 3, 4 -> addRoute(id, head, rows, List.of(condition, condition(), condition()));
      default ->
          addChange(
              id, head, rows, random.nextBoolean() ? condition : new Condition("", row -> true));
    }
  }

  /** Two steps, of which the second reads the one above without naming it. */
  private void addChange(String id, String head, List<Row> rows, Condition only) {
    String guard = only.text.isEmpty() ? "" : ", if: " + only.text;
    steps.add(
        head
            + "op: formula, column: path, expression: \"concat(path, '"
            + id
            + "/')\""
            + guard
            + "}");
    int more = random.nextInt(4);
    String second = id + "b";
    steps.add(
        "{id: %s, op: formula, %s, if: \"path like '%%/%s/'\"}"
            .formatted(
                second,
                more == 0
                    ? "column: marked, expression: \"true\""
                    : "column: n, expression: n + " + more,
                id));
    UnaryOperator<Row> change =
        row -> new Row(row.id, row.n + more, row.path + id + "/", row.marked || more == 0);
    offer(second, rows.stream().map(row -> only.test.test(row) ? change.apply(row) : row).toList());
  }

  private void addRoute(String id, String head, List<Row> rows, List<Condition> routes) {
    steps.add(
        head
            + IntStream.range(0, routes.size())
                .mapToObj(route -> "r" + route + ": " + routes.get(route).text)
                .collect(joining(", ", "op: route, routes: {", "}}")));
    List<Row> left = new ArrayList<>(rows);
    for (int route = 0; route < routes.size(); route++) {
      offer(id + ".r" + route, left.stream().filter(routes.get(route).test).toList());
      left.removeIf(routes.get(route).test);
    }
    // A route may stay unread.
    unread.remove(id + ".r" + random.nextInt(routes.size() + 1));
  }

  private void addTarget() {
    List<String> input = chooseInputs();
    Condition when = random.nextInt(4) == 0 ? condition() : new Condition("", row -> true);
    targetKeys.add("input: " + input + (when.text.isEmpty() ? "" : ", when: " + when.text));
    targetRows.add(rowsOf(input).stream().filter(when.test).toList());
  }

  /** Mostly what nothing reads yet, so that the graph is deep as well as wide. */
  private List<String> chooseInputs() {
    Set<String> chosen = new LinkedHashSet<>();
    for (int count = 1 + random.nextInt(5) / 3; count > 0; count--) {
      List<String> names =
          List.copyOf(unread.isEmpty() || random.nextInt(3) == 0 ? outputs.keySet() : unread);
      chosen.add(names.get(random.nextInt(names.size())));
      unread.removeAll(chosen);
    }
    return List.copyOf(chosen);
  }

  private Condition condition() {
    int divisor = 2 + random.nextInt(3);
    int rest = random.nextInt(divisor);
    return new Condition("n % " + divisor + " == " + rest, row -> row.n % divisor == rest);
  }

  private List<Row> rowsOf(List<String> input) {
    return input.stream().flatMap(name -> outputs.getOrDefault(name, List.of()).stream()).toList();
  }

  private void offer(String name, List<Row> rows) {
    outputs.put(name, rows);
    unread.add(name);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count)
        .mapToObj(place -> "  " + line.apply(place) + "\n")
        .collect(joining());
  }
}
