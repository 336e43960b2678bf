package io.refinery.engine.dplyr;

import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Conditions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Applies functions to many columns, by writing out the arguments that this stands for. */
final class Across {
  static final Signature SIGNATURE =
      Signature.of("across(.cols = everything(), .fns = NULL, ..., .names = NULL)");
  static final String HELP = "Applies functions to each of several columns.";

  private Across() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "if_any(.cols, .fns, ...)",
            "Whether a test holds for some of the columns.",
            call -> quantified(call, true)),
        new Builtin(
            "if_all(.cols, .fns, ...)",
            "Whether a test holds for all of the columns.",
            call -> quantified(call, false)));
  }

  /** The arguments that one stands for, which is itself unless it is a call of across(). */
  static List<Argument> expand(Argument argument, Translator translator) {
    if (argument.name() != null || !argument.value().calls("across")) {
      return List.of(argument);
    }
    Call call = new Call(argument.value(), SIGNATURE, translator);
    List<String> columns = columns(call, call.get(".cols"));
    Syntax given = call.get(".fns");
    List<Argument> functions = functions(given);
    check(call, columns, functions);
    String pattern =
        call.has(".names") ? call.word(".names") : given.calls("list") ? "{.col}_{.fn}" : "{.col}";
    if (pattern.replaceAll("\\{\\.?(col|fn)}", "").contains("{")) {
      throw call.get(".names").refusal("only {.col} and {.fn} are supported in names", null);
    }
    List<Argument> expanded = new ArrayList<>();
    for (String column : columns) {
      for (int i = 0; i < functions.size(); i++) {
        Argument function = functions.get(i);
        String label = Objects.requireNonNullElse(function.name(), String.valueOf(i + 1));
        String name = pattern.replace("{.", "{").replace("{fn}", label).replace("{col}", column);
        expanded.add(
            Argument.named(name, apply(function.value(), Syntax.name(column, call.place()), call)));
      }
    }
    return expanded;
  }

  static List<String> columns(Call call, Syntax selection) {
    return new Selection(call.translator(), call.table().groups()).names(selection);
  }

  static List<Argument> functions(Syntax given) {
    return given.calls("list") ? given.arguments() : List.of(Argument.of(given));
  }

  /** Records may yet bring columns that match, so a function is checked even where none does. */
  static void check(Call call, List<String> columns, List<Argument> functions) {
    Table table = call.table();
    if (columns.isEmpty() && !table.hasNoOtherColumns()) {
      Syntax anyColumn = Syntax.name("any column", call.place());
      for (Argument function : functions) {
        List<Action> actions = new ArrayList<>();
        Translator trial =
            new Translator(table.trial(table.rowSchema().opened(), table.groups(), actions, false));
        trial.term(apply(function.value(), anyColumn, call));
        trial.spread(call.place());
        actions.forEach(action -> table.pass(action, call.place()));
      }
    }
  }

  /** A function, given as a name, a formula or a lambda, applied to a value. */
  static Syntax apply(Syntax function, Syntax value, Call call) {
    call.table().spend(function.place());
    if (function.form() == Form.NULL) {
      return value;
    } else if (function.form() == Form.NAME) {
      List<Argument> arguments = new ArrayList<>(List.of(Argument.of(value)));
      arguments.addAll(call.namedRest());
      return Syntax.call(function.name(), function.place(), arguments);
    } else if (function.form() != Form.LAMBDA && !function.calls("~", 1)) {
      throw function.refusal(
          "a function is needed here", "write it like mean, ~ .x * 2 or function(x) x * 2");
    }
    call.finish();
    Set<String> parameter =
        function.form() == Form.LAMBDA ? Set.of(function.name()) : Set.of(".", ".x");
    return function.operand(0).replacing(parameter, value);
  }

  private static Term quantified(Call call, boolean any) {
    List<String> columns = columns(call, call.get(".cols"));
    Syntax function = call.get(".fns");
    check(call, columns, List.of(Argument.of(function)));
    List<Term> tests = new ArrayList<>();
    for (String column : columns) {
      tests.add(
          call.translator().logical(apply(function, Syntax.name(column, call.place()), call)));
    }
    call.namedRest();
    return Conditions.until(any, tests);
  }
}
