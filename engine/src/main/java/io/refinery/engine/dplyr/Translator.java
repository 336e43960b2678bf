package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions of R into terms. A part that needs other rows, such as {@code mean(x)}, becomes
 * a pass before the verb, which leaves its result in a temporary cell for the term to read.
 */
final class Translator {
  private static final Map<String, Object> BASE_VALUES =
      Map.of("T", true, "F", false, "pi", Math.PI);
  private static final Map<String, Type> TYPED_MISSING =
      Map.of("NA_integer_", Type.INTEGER, "NA_real_", Type.DOUBLE, "NA_character_", Type.STRING);

  private final Table table;
  private final List<Figures.Measured> measured = new ArrayList<>();
  private final List<Figures.Derived> derived = new ArrayList<>();
  private final Map<String, Term> summaries = new LinkedHashMap<>();
  private int measuredSpread;
  private int derivedSpread;
  // These only count, so that a part can tell what was read while its arguments were compiled.
  private int rowReads;
  private int groupReads;

  /** A term, and whether R would hold a value of it for each row rather than one for the group. */
  record Sized(Term term, boolean perRow) {}

  Translator(Table table) {
    this.table = table;
  }

  Table table() {
    return table;
  }

  Term term(Syntax syntax) {
    table.spend(syntax.place());
    Term term =
        switch (syntax.form()) {
          case LITERAL -> literal(syntax);
          case NAME -> name(syntax);
          case CALL -> syntax.isOperator() ? Operators.compile(syntax, this) : call(syntax);
          case NULL -> throw syntax.refusal("NULL is not a value", "a missing value is NA");
          case LAMBDA ->
              throw syntax.refusal("a function is not a value", "it goes inside across()");
        };
    if (term.constantValue() instanceof Failure failure) {
      throw syntax.refusal(failure.reason(), null);
    }
    return term.at(syntax.place());
  }

  Sized sized(Supplier<Term> compiling) {
    int before = rowReads;
    Term term = compiling.get();
    return new Sized(term, rowReads > before);
  }

  Term number(Syntax syntax) {
    return number(term(syntax));
  }

  static Term number(Term term) {
    require(term, "a number", "convert it with as.numeric()");
    return term.map(Coercion.numeric(term.type()), Coercion::number);
  }

  Term logical(Syntax syntax) {
    Term term = term(syntax);
    require(term, "TRUE or FALSE", "compare it with something");
    return term.map(Type.BOOLEAN, Coercion::logical);
  }

  Term text(Syntax syntax) {
    return term(syntax).map(Type.STRING, Coercion::pasted);
  }

  /** The values of {@code c(…)}, of a range such as {@code 1:3}, or of one fixed term. */
  List<@Nullable Object> constants(Syntax syntax) {
    List<@Nullable Object> values = new ArrayList<>();
    if (syntax.calls("c") || syntax.calls("(")) {
      syntax.arguments().forEach(each -> values.addAll(constants(each.value())));
    } else if (syntax.calls(":")) {
      if (!(term(syntax.operand(0)).constantValue() instanceof Number from
          && term(syntax.operand(1)).constantValue() instanceof Number to
          && from.doubleValue() == Math.rint(from.doubleValue())
          && Double.isFinite(from.doubleValue() - to.doubleValue()))) {
        throw syntax.refusal("a range goes between two fixed whole numbers", "or use between()");
      }
      double distance = to.doubleValue() - from.doubleValue();
      for (long i = 0; i <= Math.abs(distance); i++) {
        table.spend(syntax.place());
        values.add(from.longValue() + (distance < 0 ? -i : i));
      }
    } else {
      Term term = term(syntax);
      if (!term.isConstant()) {
        throw syntax.refusal(
            "only fixed values can stand here", "to look in other data, use semi_join()");
      }
      values.add(term.constantValue());
    }
    return values;
  }

  /** The argument of a function that takes the rows themselves, as {@code n()} does. */
  Term rows() {
    rowReads++;
    return Term.of(Type.BOOLEAN, row -> true);
  }

  /** One value for each group. */
  Term summary(Call call, Supplier<Measure> compiling) {
    int rowsBefore = rowReads;
    int groupsBefore = groupReads;
    Measure measure = compiling.get();
    if (rowReads == rowsBefore) {
      return measure.ofOneValue();
    }
    table.requireEnd(
        call,
        "on a topic, use the aggregate step with a window, or with into for the values so far");
    if (groupReads > groupsBefore) {
      spread(call.place());
    }
    rowReads = rowsBefore;
    groupReads++;
    Slot slot = table.temporary();
    measured.add(new Figures.Measured(slot, measure));
    return Term.of(measure.type(), slot::get);
  }

  /** A value for each row that depends on the rows around it. */
  Term window(Call call, Supplier<Sweep.Rule> compiling) {
    table.requireEnd(call, "run it on a file; on a topic, use the lag and running steps");
    int rowsBefore = rowReads;
    int groupsBefore = groupReads;
    Sweep.Rule rule = compiling.get();
    if (rowReads == rowsBefore) {
      throw call.refusal(call.name() + "() is given one value, not a column", null);
    } else if (groupReads > groupsBefore) {
      spread(call.place());
    }
    Slot slot = table.temporary();
    table.pass(
        new Sweep(table.groupOrder(call.place()), rule, slot, table.scope().recovers()),
        call.place());
    return Term.of(rule.type(), slot::get);
  }

  /** Lets later arguments of summarise read this one. */
  void define(String name, Term term) {
    Slot slot = table.temporary();
    derived.add(new Figures.Derived(slot, term));
    summaries.put(name, Term.of(term.type(), slot::get));
  }

  Map<String, Term> summaries() {
    return summaries;
  }

  Figures figures() {
    return new Figures(List.copyOf(measured), List.copyOf(derived), table.scope().recovers());
  }

  /** Gives each row the figures of its group that it does not have yet. */
  void spread(Place place) {
    if (measuredSpread < measured.size() || derivedSpread < derived.size()) {
      Figures figures =
          new Figures(
              List.copyOf(measured.subList(measuredSpread, measured.size())),
              List.copyOf(derived.subList(derivedSpread, derived.size())),
              table.scope().recovers());
      measuredSpread = measured.size();
      derivedSpread = derived.size();
      table.pass(GroupPasses.recycling(table.groupOrder(place), figures), place);
    }
  }

  private static Term literal(Syntax syntax) {
    Type type = TYPED_MISSING.get(syntax.name());
    return type == null
        ? Term.constant(syntax.value())
        : Term.derived(type, List.of(), row -> null);
  }

  private Term name(Syntax syntax) {
    String name = syntax.name();
    Term summary = summaries.get(name);
    if (summary != null) {
      groupReads++;
      return summary;
    }
    Object value = BASE_VALUES.get(name);
    if (value != null && !table.rowSchema().names().contains(name)) {
      return Term.constant(value);
    }
    rowReads++;
    return Term.reading(table.column(name, syntax.place()));
  }

  private Term call(Syntax syntax) {
    Builtin function = Subset.FUNCTIONS.get(syntax.name());
    if (function == null) {
      throw Subset.unknown(syntax, "function", Subset.FUNCTIONS.keySet());
    }
    Call call = new Call(syntax, function.signature(), this);
    Term term = function.body().apply(call);
    call.finish();
    return term;
  }

  private static void require(Term term, String wanted, String fix) {
    Type type = term.type();
    if (!type.isNumber() && type != Type.BOOLEAN && type != Type.ANY) {
      throw term.place().refusal(describe(term) + ", but " + wanted + " is needed", fix);
    }
  }

  static String describe(Term term) {
    String stray = term.column() == null ? null : term.column().stray();
    return term.describe()
        + (stray == null ? "" : ", because of values such as " + Values.quote(stray));
  }
}
