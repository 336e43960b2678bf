package io.refinery.engine.block;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Node;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.SortColumn;
import io.refinery.engine.step.StepSettings;
import io.refinery.engine.value.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a block of a flow's steps, in which the columns that they work on become inputs. */
public final class StepsBlock {
  private final Map<String, String> inputs = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();

  private StepsBlock() {}

  /**
   * The block's keys that follow from the steps. Each input's default is the column that it stands
   * for, so that the block does what the steps did until it is given others.
   *
   * @param columns those that reach the first step
   */
  public static Map<String, Object> of(List<Node.Mapping> steps, List<String> columns) {
    StepsBlock block = new StepsBlock();
    String all = Text.fold(steps.stream().map(Node::value).toList().toString());
    Set<String> taken = new HashSet<>(Set.of("col"));
    Parameter.allOf(StepSettings.class).forEach(key -> taken.add(key.name()));
    for (String column : columns) {
      if (all.contains(Text.fold(column))
          && steps.stream().noneMatch(step -> isBoundTo(step, column))) {
        String stem =
            Text.lower(column).replaceAll("[^a-z0-9]+", "_").replaceAll("^[^a-z]+|_$", "");
        String name = stem.isEmpty() ? "column" : stem;
        while (all.contains("$" + name) || all.contains("${" + name) || !taken.add(name)) {
          name = "in_" + name;
        }
        block.inputs.put(column, name);
      }
    }
    List<@Nullable Object> code = new ArrayList<>();
    for (Node.Mapping step : steps) {
      Catalogue.Entry entry = Catalogue.find(Catalogue.opOf(step).text());
      code.add(block.generalized(step, entry == null ? Node.class : entry.type()));
    }
    Map<String, Object> declared = new LinkedHashMap<>();
    block.inputs.forEach(
        (column, name) -> {
          if (block.used.contains(column)) {
            declared.put(name, withDefault(column));
          }
        });
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("technology", "steps");
    keys.put("inputs", declared);
    keys.put("code", code);
    return keys;
  }

  private static Map<String, String> withDefault(String column) {
    Map<String, String> input = new LinkedHashMap<>();
    input.put("type", "column");
    input.put("default", column);
    return input;
  }

  /** Code, a table of names and a dataset's columns name a column where no input could stand. */
  private static boolean isBoundTo(Node.Mapping step, String column) {
    boolean opaque =
        step.get("code") != null || step.get("dataset") != null || step.get("names") != null;
    return opaque && Text.fold(step.value().toString()).contains(Text.fold(column));
  }

  private @Nullable Object generalized(Node node, Type declared) {
    Type item =
        declared instanceof ParameterizedType list && list.getRawType() == List.class
            ? list.getActualTypeArguments()[0]
            : declared;
    if (node instanceof Node.Sequence list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.items().forEach(each -> items.add(generalized(each, item)));
      return items;
    } else if (node instanceof Node.Mapping mapping) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (Node.Mapping.Entry entry : mapping.entries()) {
        String key = entry.key().text();
        entries.put(key, generalized(entry.value(), Arguments.member(item, key)));
      }
      return entries;
    }
    String given = ((Node.Scalar) node).text();
    String text = given;
    for (Map.Entry<String, String> input : inputs.entrySet()) {
      String column = input.getKey();
      if (item == Expression.class) {
        // A name in backticks keeps the text an expression until the last column is done.
        String next = ExpressionEditor.replacing(text, column, "`\0" + input.getValue() + "\0`");
        if (!next.equals(text)) {
          used.add(column);
        }
        text = next;
      } else if ((item == ColumnName.class || item == SortColumn.class)
          && given.equalsIgnoreCase(column)) {
        used.add(column);
        return "$" + input.getValue();
      } else if (item == SortColumn.class && given.equalsIgnoreCase("-" + column)) {
        used.add(column);
        return "-${" + input.getValue() + "}";
      }
    }
    return text.equals(given) ? node.value() : text.replace("`\0", "$").replace("\0`", "");
  }
}
