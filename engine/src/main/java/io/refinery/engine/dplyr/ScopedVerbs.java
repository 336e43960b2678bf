package io.refinery.engine.dplyr;

import io.refinery.engine.dplyr.Syntax.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The {@code _all}, {@code _at} and {@code _if} forms, which came before across(). */
final class ScopedVerbs {
  private ScopedVerbs() {}

  static List<Verb> all() {
    List<Verb> verbs = new ArrayList<>();
    add(
        verbs,
        "mutate",
        ".funs, ...",
        "${function}",
        (call, columns) -> ColumnVerbs.assign(call.table(), applied(call, columns)));
    add(
        verbs,
        "transmute",
        ".funs, ...",
        "${function}",
        (call, columns) ->
            ColumnVerbs.keepWithGroups(
                call,
                ColumnVerbs.assign(call.table(), applied(call, columns)),
                UnaryOperator.identity()));
    add(
        verbs,
        "summarise",
        ".funs, ...",
        "${mean}",
        (call, columns) -> GroupVerbs.summarise(call, applied(call, columns), "drop_last"));
    add(verbs, "filter", ".vars_predicate", "all_vars(${condition})", ScopedVerbs::filter);
    add(
        verbs,
        "select",
        ".funs = NULL, ...",
        "",
        (call, columns) -> ColumnVerbs.renameWith(call, columns, call.get(".funs"), true));
    add(
        verbs,
        "rename",
        ".funs, ...",
        "${toupper}",
        (call, columns) -> ColumnVerbs.renameWith(call, columns, call.get(".funs"), false));
    add(
        verbs,
        "arrange",
        ".funs = NULL, ...",
        "",
        (call, columns) ->
            RowVerbs.arrange(
                call, ungrouped(call, columns).stream().map(Argument::value).toList(), false));
    add(
        verbs,
        "group_by",
        ".funs = NULL, ..., .add = FALSE",
        "",
        (call, columns) ->
            GroupVerbs.groupBy(call.table(), ungrouped(call, columns), call.flag(".add")));
    add(
        verbs,
        "distinct",
        ".funs = NULL, ..., .keep_all = FALSE",
        "",
        (call, columns) ->
            RowVerbs.distinct(call, ungrouped(call, columns), call.flag(".keep_all")));
    return verbs;
  }

  private static void add(
      List<Verb> verbs,
      String verb,
      String parameters,
      String blank,
      BiConsumer<Call, Syntax> body) {
    String more = blank.isEmpty() ? ")" : ", " + blank + ")";
    verbs.add(
        new Verb(
            verb + "_all(" + parameters + ")",
            "As " + verb + ", on every column.",
            verb + "_all(" + blank + ")",
            call -> body.accept(call, Syntax.call("everything", call.place()))));
    verbs.add(
        new Verb(
            verb + "_at(.vars, " + parameters + ")",
            "As " + verb + ", on the selected columns.",
            verb + "_at(vars(${columns})" + more,
            call -> body.accept(call, call.get(".vars"))));
    verbs.add(
        new Verb(
            verb + "_if(.predicate, " + parameters + ")",
            "As " + verb + ", on the columns of a type.",
            verb + "_if(${is.numeric}" + more,
            call -> body.accept(call, Syntax.call("where", call.place(), call.get(".predicate")))));
  }

  private static List<Argument> applied(Call call, Syntax selection) {
    return applied(call, Across.columns(call, selection));
  }

  private static List<Argument> ungrouped(Call call, Syntax selection) {
    return applied(call, new Selection(call.translator(), List.of()).names(selection));
  }

  /** Unlike across(), these go function by function, and a name is no longer than it has to be. */
  private static List<Argument> applied(Call call, List<String> columns) {
    List<Argument> functions = Across.functions(call.get(".funs"));
    Across.check(call, columns, functions);
    List<Argument> arguments = new ArrayList<>();
    for (Argument function : functions) {
      String label = function.name();
      if (label == null && functions.size() > 1) {
        throw function
            .place()
            .refusal("several functions need names", "write list(low = min, high = max)");
      }
      for (String column : columns) {
        String name = label == null ? column : columns.size() == 1 ? label : column + "_" + label;
        arguments.add(
            Argument.named(
                name, Across.apply(function.value(), Syntax.name(column, call.place()), call)));
      }
    }
    if (columns.isEmpty()) {
      call.namedRest();
    }
    return arguments;
  }

  private static void filter(Call call, Syntax selection) {
    Syntax given = call.get(".vars_predicate");
    boolean any = given.calls("any_vars", 1);
    Syntax test =
        any || given.calls("all_vars", 1)
            ? Syntax.call("~", given.place(), given.operand(0))
            : given;
    List<Argument> columns =
        new Selection(call.translator(), List.of())
            .names(selection).stream()
                .map(name -> Argument.of(Syntax.name(name, call.place())))
                .toList();
    Syntax condition =
        Syntax.call(
            any ? "if_any" : "if_all", call.place(), Syntax.call("c", call.place(), columns), test);
    RowVerbs.filter(call, List.of(condition));
  }
}
