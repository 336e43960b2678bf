package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Assignments;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The verbs that make, pick, name and move columns. */
final class ColumnVerbs {
  private ColumnVerbs() {}

  static List<Verb> all() {
    return List.of(
        new Verb(
            "select(...)",
            "Keeps these columns, in this order.",
            "select(${columns})",
            ColumnVerbs::select),
        new Verb(
            "rename(...)",
            "Gives columns new names.",
            "rename(${new} = ${old})",
            ColumnVerbs::rename),
        new Verb(
            "rename_with(.fn, .cols = everything(), ...)",
            "Renames columns with a function of their names.",
            "rename_with(${tolower})",
            call -> renameWith(call, call.get(".cols"), call.get(".fn"), false)),
        new Verb(
            "relocate(..., .before = NULL, .after = NULL)",
            "Moves columns, by default to the front.",
            "relocate(${columns}, .after = ${column})",
            call -> {
              call.table().scope().mark(Footprint.Trait.ARRANGES);
              Selection selection = new Selection(call.translator(), List.of());
              relocate(call, selection.names(call.namedRest()), selection::newName);
            }),
        new Verb(
            "mutate(..., .before = NULL, .after = NULL)",
            "Makes or changes columns, one after the other.",
            "mutate(${name} = ${value})",
            ColumnVerbs::mutate),
        new Verb(
            "transmute(...)",
            "Makes columns, and keeps only those.",
            "transmute(${name} = ${value})",
            call ->
                keepWithGroups(
                    call, assign(call.table(), call.namedRest()), UnaryOperator.identity())));
  }

  /** Writes each argument's column, and gives their names. */
  static List<String> assign(Table table, List<Argument> arguments) {
    Set<String> names = new LinkedHashSet<>();
    for (Argument argument : arguments) {
      Place place = argument.place();
      if (argument.value().form() == Form.NULL && argument.name() != null) {
        names.remove(argument.name());
        drop(table, argument.name(), place);
        continue;
      }
      Translator translator = new Translator(table);
      Map<String, Term> terms = new LinkedHashMap<>();
      for (Argument each : Across.expand(argument, translator)) {
        String name = each.label();
        if (each.value().form() == Form.NAME && each.value().name().equals(name)) {
          names.add(table.column(name, place).name());
        } else if (terms.put(name, translator.term(each.value())) == null) {
          names.add(name);
        } else {
          throw place.refusal(
              "two columns would be called \"" + name + "\"", "put {.col} and {.fn} in .names");
        }
      }
      translator.spread(place);
      write(table, terms, place);
    }
    return List.copyOf(names);
  }

  /** Every term sees the row as it was before any is written. */
  static void write(Table table, Map<String, Term> terms, Place place) {
    if (terms.isEmpty()) {
      return;
    }
    long added =
        terms.keySet().stream().filter(name -> table.rowSchema().find(name) == null).count();
    if (table.rowSchema().columns().size() + added > Limits.COLUMNS) {
      throw place.refusal("a row has at most " + Limits.COLUMNS + " columns", null);
    }
    Span span = place.span();
    for (String name : terms.keySet()) {
      Column taken = table.rowSchema().find(name);
      if (name.isEmpty()) {
        throw place.refusal("a column needs a name", null);
      } else if (taken != null && !taken.name().equals(name)) {
        throw clash(taken.name(), place);
      }
      table.wrote(name);
    }
    List<ColumnName> names =
        terms.keySet().stream().map(name -> new ColumnName(name, span)).toList();
    table.row(
        Assignments.of(
            table.scope(), names, name -> Objects.requireNonNull(terms.get(name.text()))));
  }

  /** Keeps these columns alone, after any grouping columns that are not among them. */
  static void keepWithGroups(Call call, List<String> columns, UnaryOperator<String> naming) {
    List<String> kept = new ArrayList<>(call.table().groups());
    kept.removeAll(columns);
    kept.addAll(columns);
    keep(call, kept, naming);
  }

  static void keep(Call call, List<String> columns, UnaryOperator<String> naming) {
    Table table = call.table();
    List<Column> kept = columns.stream().map(name -> table.column(name, call.place())).toList();
    List<Column> named =
        kept.stream().map(column -> column.withName(naming.apply(column.name()))).toList();
    requireDistinct(columns, naming, call.place());
    RowSchema.Extent extent =
        table.rowSchema().isClosed() ? table.rowSchema().extent() : RowSchema.Extent.COMPLETE;
    table
        .scope()
        .produce(
            new RowSchema(named, extent), "left it out or renamed it, in " + call.name() + "()");
    table.group(table.groups().stream().map(naming).toList());
    table.row(
        RowAction.reshaping(
            shape -> {
              int[] present =
                  IntStream.range(0, kept.size())
                      .filter(i -> shape.find(kept.get(i).name()) != Shape.ABSENT)
                      .toArray();
              return shape
                  .pick(IntStream.of(present).map(i -> shape.find(kept.get(i).name())).toArray())
                  .named(IntStream.of(present).mapToObj(i -> named.get(i).name()).toList());
            }));
  }

  /** Renames the selected columns with a function, and drops the others if it is told to. */
  static void renameWith(Call call, Syntax selection, Syntax function, boolean dropsOthers) {
    call.table().scope().mark(Footprint.Trait.ARRANGES);
    List<String> columns = new Selection(call.translator(), List.of()).names(selection);
    Map<String, String> names = new HashMap<>();
    columns.forEach(column -> names.put(column, renamed(call, function, column)));
    if (columns.isEmpty()) {
      renamed(call, function, "name");
    }
    UnaryOperator<String> naming = name -> names.getOrDefault(name, name);
    if (dropsOthers) {
      keepWithGroups(call, columns, naming);
    } else {
      keep(call, everything(call), naming);
    }
  }

  private static String renamed(Call call, Syntax function, String column) {
    Syntax applied = Across.apply(function, Syntax.literal(column, call.place()), call);
    if (call.translator().term(applied).constantValue() instanceof String name && !name.isEmpty()) {
      return name;
    }
    throw function.refusal(
        "this gives no name for \"" + column + "\"", "use a function of text, such as toupper");
  }

  private static void select(Call call) {
    call.table().scope().mark(Footprint.Trait.ARRANGES);
    Selection selection = new Selection(call.translator(), List.of());
    keepWithGroups(call, selection.names(call.namedRest()), selection::newName);
  }

  private static void rename(Call call) {
    for (Argument each : call.namedRest()) {
      if (each.name() == null) {
        throw each.place().refusal("the new name is missing", "write rename(new = old)");
      }
    }
    call.table().scope().mark(Footprint.Trait.ARRANGES);
    Selection selection = new Selection(call.translator(), List.of());
    selection.names(call.namedRest());
    keep(call, everything(call), selection::newName);
  }

  private static void mutate(Call call) {
    RowSchema before = call.table().rowSchema();
    List<String> written = assign(call.table(), call.namedRest());
    if (call.has(".before") || call.has(".after")) {
      relocate(
          call,
          written.stream().filter(name -> before.find(name) == null).toList(),
          UnaryOperator.identity());
    }
  }

  private static void relocate(Call call, List<String> moved, UnaryOperator<String> naming) {
    if (call.has(".before") && call.has(".after")) {
      throw call.refusal(".before does not go with .after", "remove one of them");
    }
    boolean after = call.has(".after");
    List<String> anchors =
        after || call.has(".before")
            ? new Selection(call.translator(), List.of())
                .names(call.get(after ? ".after" : ".before"))
            : List.of();
    List<String> all = everything(call);
    IntSummaryStatistics at = anchors.stream().mapToInt(all::indexOf).summaryStatistics();
    int cut = anchors.isEmpty() ? after ? all.size() : 0 : after ? at.getMax() + 1 : at.getMin();
    List<String> order = new ArrayList<>(all.subList(0, cut));
    order.removeAll(Set.copyOf(moved));
    keep(call, Stream.of(order, moved, all).flatMap(List::stream).distinct().toList(), naming);
  }

  private static void drop(Table table, String name, Place place) {
    if (table.groups().contains(name)) {
      throw place.refusal("\"" + name + "\" is a grouping column", "ungroup() first");
    }
    Column dropped = table.rowSchema().find(name);
    table
        .scope()
        .produce(table.rowSchema().without(column -> column.equals(dropped)), "set it to NULL");
    table.row(RowAction.reshaping(shape -> shape.keep(position -> position != shape.find(name))));
  }

  private static List<String> everything(Call call) {
    return call.table().listColumns(call.place()).stream().map(Column::name).toList();
  }

  /** A record's own names may differ in case alone; only new ones must not. */
  private static void requireDistinct(
      List<String> names, UnaryOperator<String> naming, Place place) {
    Set<String> taken = new HashSet<>();
    names.stream()
        .filter(name -> naming.apply(name).equals(name))
        .map(Text::fold)
        .forEach(taken::add);
    for (String name : names) {
      String renamed = naming.apply(name);
      if (!renamed.equals(name) && !taken.add(Text.fold(renamed))) {
        throw clash(renamed, place);
      }
    }
  }

  private static Refusal clash(String name, Place place) {
    return place.refusal(
        "there is already a column \"" + name + "\"", "names must differ in more than case");
  }
}
