package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.SortColumn;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.ObjectValue;
import java.lang.reflect.ParameterizedType;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every step's own examples, with their columns one level down. */
class NestedExamplesTest {
  /** Where the columns are: what their names start with, and the record around them. */
  private enum Level {
    OBJECT("in.", "{\"in\":%s}"),
    FIRST_ITEM("in[0].", "{\"in\":[%s]}"),
    EVERY_ITEM("in[*].", "{\"in\":[%s]}");

    final String prefix;
    final String record;

    Level(String prefix, String record) {
      this.prefix = prefix;
      this.record = record;
    }
  }

  /** The parameters whose keys, rather than their values, are the row's columns. */
  private static final Set<String> NAMED_BY_KEYS = Set.of("names", "keys", "time");

  @TestFactory
  Stream<DynamicTest> everyExampleHoldsInsideAnObjectAndInsideAList() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Catalogue.Entry entry : Catalogue.entries()) {
      for (Example example : entry.step().examples()) {
        for (Level level : Level.values()) {
          String step = movedDown(entry, example, level);
          if (step != null && (level != Level.EVERY_ITEM || worksOnItems(example))) {
            tests.add(DynamicTest.dynamicTest(step, () -> check(example, step, level)));
          }
        }
      }
    }
    assertThat(tests).hasSizeGreaterThan(300);
    return tests.stream();
  }

  @Test
  void onlyStepsThatNameNoColumnOfTheirOwnAreLeftOut() {
    assertThat(
            Catalogue.entries().stream()
                .filter(
                    entry ->
                        Stream.of(entry.step().examples())
                            .allMatch(example -> movedDown(entry, example, Level.OBJECT) == null))
                .map(entry -> entry.step().op()))
        .isSubsetOf("dplyr", "union");
  }

  private static void check(Example example, String step, Level level) {
    String[] input = Stream.of(example.input()).map(level.record::formatted).toArray(String[]::new);
    RowSchema declared =
        new RowSchema(
            List.of(new Column("in", level == Level.OBJECT ? Type.OBJECT : Type.LIST)),
            RowSchema.Extent.NAMED);
    for (RowSchema known : List.of(RowSchema.UNKNOWN, declared)) {
      Trial trial = run(example, step, known, input);

      assertThat(trial.reasons().stream().map(reason -> reason.replace(level.prefix, "")))
          .as(step)
          .containsExactly(example.rejects());
      assertThat(trial.output.stream().flatMap(row -> movedUp(row, level)).toList())
          .as(step + " gives " + trial.output)
          .containsExactlyElementsOf(
              Stream.of(example.output()).map(row -> new TreeMap<>(object(row))).toList());
    }
  }

  private static boolean worksOnItems(Example example) {
    if (example.step().matches("\\{op: (lag|lead|rank, .*into|fill_missing|merge_rare|scale).*")) {
      return true;
    }
    return run(example, example.step(), RowSchema.UNKNOWN).plan.stages().stream()
            .allMatch(stage -> stage.action() instanceof RowAction)
        // A condition has no column of its own, so that [*] in it is the list of all items.
        && !example.step().matches("\\{op: (filter|route|assert, that).*");
  }

  private static Trial run(Example example, String step, RowSchema known, String... input) {
    return Trial.runIn(
        new Environment(
            Environment.Mode.BOUNDED,
            name -> Trial.dataset(example.dataset()),
            Clock.systemUTC(),
            name -> example.secret()),
        Trial.flow("- " + step) + example.top(),
        known,
        input);
  }

  /** The step with a path wherever it has a column, or null if it has none. */
  private static @Nullable String movedDown(Catalogue.Entry entry, Example example, Level level) {
    if (!(Documents.parse(example.step()) instanceof Node.Mapping written)
        || (written.get("with") != null && entry.step().op().equals("join"))) {
      return null;
    }
    Map<String, Object> step = new LinkedHashMap<>(written.value());
    Set<String> columns = new LinkedHashSet<>();
    Stream.of(example.input()).forEach(row -> columns.addAll(object(row).keySet()));
    for (Parameter parameter : entry.parameters()) {
      String key = step.containsKey(parameter.name()) ? parameter.name() : parameter.alias();
      // A field's new name needs no path, and a dataset's columns are where they were.
      boolean staysPlain =
          (entry.step().op() + " " + parameter.name())
              .matches("rename to|join columns|validate key");
      if (key != null && step.get(key) != null && !staysPlain) {
        step.put(key, movedDown(parameter, step.get(key), columns, level));
      }
    }
    if (entry.step().op().equals("validate")) {
      step.putIfAbsent("key", written.value().get("column"));
    }
    return step.equals(written.value()) ? null : StepText.of(step);
  }

  private static Object movedDown(
      Parameter parameter, Object value, Set<String> columns, Level level) {
    java.lang.reflect.Type type = parameter.type();
    if (type instanceof ParameterizedType generic) {
      type = generic.getActualTypeArguments()[generic.getActualTypeArguments().length - 1];
    }
    UnaryOperator<String> path =
        name -> name.startsWith("-") ? "-" + level.prefix + name.substring(1) : level.prefix + name;
    if (value instanceof Map<?, ?> mapping && NAMED_BY_KEYS.contains(parameter.name())) {
      Map<String, Object> moved = new LinkedHashMap<>();
      mapping.forEach((name, other) -> moved.put(path.apply((String) name), other));
      return moved;
    } else if (value instanceof Map<?, ?> mapping && parameter.name().matches("window|range")) {
      Map<Object, Object> moved = new LinkedHashMap<>(mapping);
      moved.computeIfPresent(
          parameter.name().equals("window") ? "time" : "column",
          (key, name) -> path.apply((String) name));
      return moved;
    } else if (type == Expression.class) {
      return eachText(value, text -> withPaths(text, columns, level));
    }
    return type == ColumnName.class || type == SortColumn.class ? eachText(value, path) : value;
  }

  private static String withPaths(String expression, Set<String> columns, Level level) {
    String moved = expression;
    for (String column : columns) {
      moved =
          ExpressionEditor.replacing(
              moved, column, "`in`" + level.prefix.substring(2) + ExpressionEditor.written(column));
    }
    return moved;
  }

  private static Object eachText(Object value, UnaryOperator<String> change) {
    if (value instanceof Map<?, ?> mapping) {
      Map<Object, Object> changed = new LinkedHashMap<>();
      mapping.forEach((name, each) -> changed.put(name, eachText(each, change)));
      return changed;
    }
    return value instanceof List<?> list
        ? list.stream().map(each -> eachText(each, change)).toList()
        : change.apply(value.toString());
  }

  /** A row for the object or for each item, with whatever the step has put beside it. */
  private static Stream<Map<String, Object>> movedUp(String json, Level level) {
    Map<String, Object> outside = new TreeMap<>(object(json));
    Object inside = outside.remove("in");
    assertThat(outside.keySet()).as(json).noneMatch(name -> name.startsWith(level.prefix));
    List<?> items =
        inside instanceof List<?> list ? list : List.of(inside == null ? Map.of() : inside);
    return IntStream.range(0, items.size())
        .mapToObj(
            index -> {
              Map<String, Object> row = new TreeMap<>();
              outside.forEach(
                  (name, value) ->
                      row.put(
                          name,
                          level == Level.EVERY_ITEM && value instanceof List<?> gathered
                              ? gathered.get(index)
                              : value));
              ((Map<?, ?>) items.get(index))
                  .forEach((name, value) -> row.put((String) name, value));
              return row;
            });
  }

  private static Map<String, Object> object(String json) {
    return ObjectValue.of((Map<?, ?>) Json.parse(json));
  }
}
