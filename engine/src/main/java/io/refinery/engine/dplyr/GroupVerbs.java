package io.refinery.engine.dplyr;

import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Footprint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The verbs that make groups and sum them up. */
final class GroupVerbs {
  private static final String COUNTING = "wt = NULL, sort = FALSE, name = NULL)";
  private static final String ON_TOPIC = "on a topic, use the aggregate step with a window";

  private GroupVerbs() {}

  static List<Verb> all() {
    return List.of(
        new Verb(
            "group_by(..., .add = FALSE)",
            "Makes the verbs that follow work group by group.",
            "group_by(${columns})",
            call -> groupBy(call.table(), call.namedRest(), call.flag(".add"))),
        new Verb(
            "ungroup(...)",
            "Ends the grouping, or that by some columns.",
            "ungroup()",
            GroupVerbs::ungroup),
        new Verb(
            "summarise(..., .groups = \"drop_last\")",
            "Makes one row of each group, in the order of the groups.",
            "summarise(${name} = mean(${column}, na.rm = TRUE))",
            call ->
                summarise(
                    call, call.namedRest(), call.choice(".groups", "drop_last", "drop", "keep"))),
        new Verb(
            "count(..., " + COUNTING,
            "Counts the rows of each combination of values.",
            "count(${columns}, sort = TRUE)",
            call -> count(call, false)),
        new Verb(
            "tally(" + COUNTING,
            "Counts the rows of each group.",
            "tally()",
            call -> tally(call, false)),
        new Verb(
            "add_count(..., " + COUNTING,
            "Adds to each row the count of its combination of values.",
            "add_count(${columns})",
            call -> count(call, true)));
  }

  static void groupBy(Table table, List<Argument> by, boolean adds) {
    List<String> groups = new ArrayList<>(adds ? table.groups() : List.of());
    for (String name : assignUngrouped(table, by)) {
      Findings.requireKey(table.column(name, by.get(0).place()), by.get(0).place().span());
      groups.add(name);
    }
    table.group(groups);
  }

  static List<String> assignUngrouped(Table table, List<Argument> arguments) {
    List<String> groups = table.groups();
    table.group(List.of());
    for (Argument each : arguments) {
      if (each.name() == null && each.value().value() instanceof String name) {
        throw each.place()
            .refusal(
                "text in quotes is one value for all rows, not a column",
                "write " + Lexer.spell(name));
      } else if (each.value().form() == Syntax.Form.NULL) {
        throw each.place().refusal("NULL is not a value", null);
      }
    }
    List<String> names = ColumnVerbs.assign(table, arguments);
    table.group(groups);
    return names;
  }

  static void summarise(Call call, List<Argument> arguments, String remaining) {
    Table table = call.table();
    table.requireEnd(call, ON_TOPIC);
    Place place = call.place();
    List<String> groups = table.groups();
    Translator translator = new Translator(table);
    for (Argument argument : arguments) {
      Map<String, Term> terms = new LinkedHashMap<>();
      for (Argument each : Across.expand(argument, translator)) {
        Translator.Sized value = translator.sized(() -> translator.term(each.value()));
        if (value.perRow()) {
          throw each.value()
              .refusal(
                  "this has a value for each row, and summarise() needs one for the group",
                  "put it inside a summary such as sum(), max() or first()");
        } else if (groups.contains(each.label())) {
          throw each.place()
              .refusal("\"" + each.label() + "\" is a grouping column", "choose another name");
        }
        terms.put(each.label(), value.term());
      }
      terms.forEach(translator::define);
    }
    Ordering order = table.groupOrder(place);
    RowSchema keys =
        new RowSchema(
            groups.stream().map(name -> table.column(name, place)).toList(),
            RowSchema.Extent.NAMED);
    table.pass(
        GroupPasses.summarising(order, keys.shape(), translator.figures()),
        place,
        Footprint.Trait.SUMMARIZES);
    table.scope().produce(keys, "left it out, in " + call.name() + "()");
    ColumnVerbs.write(table, translator.summaries(), place);
    table.group(
        switch (remaining) {
          case "keep" -> groups;
          case "drop" -> List.of();
          default -> groups.subList(0, Math.max(0, groups.size() - 1));
        });
  }

  private static void ungroup(Call call) {
    List<String> groups = new ArrayList<>(call.table().groups());
    groups.removeAll(
        call.namedRest().isEmpty()
            ? call.table().groups()
            : new Selection(call.translator(), List.of()).names(call.namedRest()));
    call.table().group(groups);
  }

  private static void count(Call call, boolean keepsRows) {
    List<String> before = call.table().groups();
    groupBy(call.table(), call.namedRest(), true);
    tally(call, keepsRows);
    call.table().group(before);
  }

  private static void tally(Call call, boolean keepsRows) {
    Table table = call.table();
    table.requireEnd(call, ON_TOPIC);
    Place place = call.place();
    String name = "n";
    while (table.groups().stream().anyMatch(name::equalsIgnoreCase)) {
      name += "n";
    }
    name = call.has("name") ? call.word("name") : name;
    Syntax figure =
        call.has("wt")
            ? Syntax.call(
                "sum",
                place,
                List.of(
                    Argument.of(call.get("wt")),
                    Argument.named("na.rm", Syntax.literal(true, place))))
            : Syntax.call("n", place);
    if (keepsRows) {
      ColumnVerbs.assign(table, List.of(Argument.named(name, figure)));
    } else {
      summarise(call, List.of(Argument.named(name, figure)), "drop_last");
    }
    if (call.flag("sort")) {
      RowVerbs.arrange(call, List.of(Syntax.call("desc", place, Syntax.name(name, place))), false);
    }
  }
}
