package io.refinery.engine.steps.columns;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "rename",
    plain = "Gives columns other names.",
    words = "rename column, change name, header, title, snake case",
    category = Category.COLUMNS,
    help =
        "Gives columns other names: one by one, or by a style, a prefix and a suffix. They keep"
            + " their places, and may swap names. No two may end up differing only in case.",
    examples = {
      @Example(
          step = "{op: rename, column: amt, to: Total Cost}",
          input = "{\"amt\":12.50,\"id\":1}",
          output = "{\"Total Cost\":12.50,\"id\":1}"),
      @Example(
          step = "{op: rename, names: {lat: lon, lon: lat}}",
          input = "{\"lat\":10.75,\"lon\":59.91}",
          output = "{\"lon\":10.75,\"lat\":59.91}"),
      @Example(
          step = "{op: rename, style: snake_case}",
          input = {"{\"Order ID\":1,\"unitPrice (EUR)\":2}", "{\"userId\":1,\"user_id\":2}"},
          output = "{\"order_id\":1,\"unit_price_eur\":2}",
          rejects = "the record already has a field \"user_id\"")
    })
record Rename(
    @Shown("Columns")
        @Param(
            value = "The columns. For a style, prefix or suffix, the default is all.",
            alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown(value = "New names", way = "Type the names") @Param("Their new names, one for each.")
        @Nullable List<ColumnName> to,
    @Shown(value = "Old and new names", way = "List old and new names")
        @Param("Old names, each with its new one.")
        Node.@Nullable Mapping names,
    @Shown(
            value = "Spelling",
            hint = "Without columns, all are renamed.",
            way = "By a rule",
            choices = {
              "snake_case=like_this",
              "kebab_case=like-this",
              "camel_case=likeThis",
              "pascal_case=LikeThis",
              "title_case=Like This",
              "lower=lower case",
              "upper=UPPER CASE"
            })
        @Param("How the names are to be spelt.")
        @Nullable NameStyle style,
    @Shown(value = "Put before each name", way = "By a rule")
        @Param("Text to put before each name.")
        @Nullable String prefix,
    @Shown(value = "Put after each name", way = "By a rule") @Param("Text to put after each name.")
        @Nullable String suffix)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    scope.refuseBeside("names", "column", "columns", "to", "style", "prefix", "suffix");
    scope.refuseBeside("to", "style", "prefix", "suffix");
    Map<String, ColumnName> named = named(scope);
    RowSchema rowSchema = scope.rowSchema();
    List<String> newNames =
        newNames(
            rowSchema.shape(), named, position -> scope.prefixOf(rowSchema.shape().name(position)));
    int clash = clash(rowSchema.shape(), newNames);
    if (clash != Shape.ABSENT) {
      throw refusal(scope, named, newNames, clash);
    }
    int[] changed =
        IntStream.range(0, newNames.size())
            .filter(i -> !newNames.get(i).equals(rowSchema.shape().name(i)))
            .toArray();
    scope
        .uses()
        .rename(
            IntStream.of(changed).mapToObj(rowSchema.shape()::name).toList(),
            IntStream.of(changed).mapToObj(newNames::get).toList());
    if (named != null && scope.isBlind()) {
      noteAsColumns(scope, named);
    }
    List<Column> renamed =
        IntStream.range(0, newNames.size())
            .mapToObj(i -> rowSchema.columns().get(i).withName(newNames.get(i)))
            .toList();
    scope.produce(
        new RowSchema(renamed, rowSchema.extent()),
        named != null && changed.length == 1
            ? "renamed it to \"" + newNames.get(changed[0]) + "\""
            : "renamed it; use its new name");
    return RowAction.perShape(shape -> rename(shape, newNames(shape, named, shape::prefix)));
  }

  /** What the step gives for each column that it names, or null where the rule is for all. */
  private @Nullable Map<String, ColumnName> named(Scope scope) {
    List<ColumnName> from = columns;
    List<ColumnName> given = to;
    if (names != null) {
      from = names.entries().stream().map(entry -> ColumnName.read(entry.key())).toList();
      given = names.entries().stream().map(entry -> ColumnName.read(entry.value())).toList();
    } else if (to == null && style == null && prefix == null && suffix == null) {
      throw scope.refusal("to", "\"to\" is missing", "give to, names, style, prefix or suffix");
    } else if (to != null && (columns == null || columns.size() != to.size())) {
      throw scope.refusal(
          "to", "each new name needs one column", "write it like {column: old, to: new}");
    }
    if (from == null) {
      return null;
    }
    List<Column> old = scope.columns(from);
    Map<String, ColumnName> named = new LinkedHashMap<>();
    for (int i = 0; i < old.size(); i++) {
      String name = old.get(i).name();
      named.put(name, given == null ? from.get(i) : given.get(i));
      if (given != null && ColumnPath.parse(given.get(i).text()) != null) {
        scope.name(given.get(i), false);
      }
    }
    return named;
  }

  /** On unseen input a name with a dot may be a column's, and a privacy step must know its past. */
  private void noteAsColumns(Scope scope, Map<String, ColumnName> named) {
    List<String> dotted =
        named.keySet().stream().filter(name -> !scope.prefixOf(name).isEmpty()).toList();
    scope
        .uses()
        .rename(
            dotted,
            dotted.stream()
                .map(name -> newName(name, "", requireNonNull(named.get(name)).text()))
                .toList());
  }

  private String byRule(String name) {
    return Objects.toString(prefix, "")
        + (style == null ? name : style.apply(name))
        + Objects.toString(suffix, "");
  }

  /** A field stays in its object, unless its new name is a path. */
  private String newName(String old, String holder, String given) {
    if (to == null && names == null) {
      return holder + byRule(old.substring(holder.length()));
    }
    return ColumnPath.parse(given) == null ? holder + given : given;
  }

  private List<String> newNames(
      Shape shape, @Nullable Map<String, ColumnName> named, IntFunction<String> prefixes) {
    List<String> newNames = new ArrayList<>(shape.names());
    if (named == null) {
      newNames.replaceAll(this::byRule);
    } else {
      named.forEach(
          (old, name) -> {
            int position = shape.find(old);
            if (position != Shape.ABSENT) {
              newNames.set(position, newName(old, prefixes.apply(position), name.text()));
            }
          });
    }
    return newNames;
  }

  /** A column whose name changes to one that another has too. Twins of the input may stay. */
  private static int clash(Shape shape, List<String> newNames) {
    Map<String, Integer> uses = new HashMap<>();
    newNames.forEach(name -> uses.merge(Text.fold(name), 1, Integer::sum));
    return IntStream.range(0, shape.size())
        .filter(i -> !newNames.get(i).equals(shape.name(i)))
        .filter(i -> uses.getOrDefault(Text.fold(newNames.get(i)), 0) > 1)
        .findFirst()
        .orElse(Shape.ABSENT);
  }

  private static String explain(Shape shape, List<String> newNames, int clash, String taken) {
    String folded = Text.fold(newNames.get(clash));
    int other =
        IntStream.range(0, shape.size())
            .filter(i -> i != clash && Text.fold(newNames.get(i)).equals(folded))
            .findFirst()
            .orElseThrow();
    return newNames.get(other).equals(shape.name(other))
        ? taken + " " + Values.quote(shape.name(other))
        : "%s and %s would both be called %s"
            .formatted(
                Values.quote(shape.name(clash)),
                Values.quote(shape.name(other)),
                Values.quote(newNames.get(clash)));
  }

  private static Refusal refusal(
      Scope scope, @Nullable Map<String, ColumnName> named, List<String> newNames, int clash) {
    Shape shape = scope.rowSchema().shape();
    ColumnName name = named == null ? null : named.get(shape.name(clash));
    return new Refusal(
        name == null ? scope.spanOf("style") : name.span(),
        explain(shape, newNames, clash, "there is already a column"),
        "drop or rename that one or \"%s\" first; names must differ in more than case"
            .formatted(shape.name(clash)));
  }

  private static RowAction rename(Shape shape, List<String> newNames) {
    int clash = clash(shape, newNames);
    if (clash != Shape.ABSENT) {
      String reason = explain(shape, newNames, clash, "the record already has a field");
      Outcome rejected = new Outcome.Rejected(shape.name(clash), reason);
      return row -> rejected;
    }
    Shape renamed = shape.named(newNames);
    return RowAction.reshaping(same -> renamed);
  }
}
