package io.refinery.engine.dplyr;

import com.google.re2j.Pattern;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The language in which select() and its kin pick columns. */
final class Selection {
  private static final String MATCH = "(match, ignore.case = TRUE)";

  /** A function that picks columns. */
  record Picker(Signature signature, String help, BiFunction<Selection, Call, List<String>> body) {
    Picker(String signature, String help, BiFunction<Selection, Call, List<String>> body) {
      this(Signature.of(signature), help, body);
    }
  }

  static final List<Picker> PICKERS =
      List.of(
          new Picker("everything()", "All columns.", (self, call) -> self.all(call.place())),
          new Picker(
              "starts_with" + MATCH,
              "Columns whose names start so.",
              (self, call) -> self.named(call, String::startsWith)),
          new Picker(
              "ends_with" + MATCH,
              "Columns whose names end so.",
              (self, call) -> self.named(call, String::endsWith)),
          new Picker(
              "contains" + MATCH,
              "Columns whose names contain this text.",
              (self, call) -> self.named(call, String::contains)),
          new Picker(
              "matches" + MATCH, "Columns whose names match a pattern.", Selection::matching),
          new Picker(
              "num_range(prefix, range)", "Columns such as x1, x2 and x3.", Selection::numbered),
          new Picker("last_col(offset = 0)", "The last column, or one before it.", Selection::last),
          new Picker(
              "all_of(x)",
              "These columns, which must exist.",
              (self, call) -> self.names(call.get("x"))),
          new Picker(
              "any_of(x)",
              "Those of these columns that exist.",
              (self, call) -> self.existing(self.texts(call.get("x")), call)),
          new Picker(
              "one_of(...)",
              "An older form of any_of.",
              (self, call) ->
                  self.existing(
                      call.rest().stream().flatMap(each -> self.texts(each).stream()).toList(),
                      call)),
          new Picker(
              "where(fn)",
              "Columns of a type: is.numeric, is.character, is.integer, is.double or is.logical.",
              Selection::typed));

  private static final Map<String, Predicate<Type>> TYPE_TESTS =
      Map.of(
          "is.numeric", Type::isNumber,
          "is.character", type -> type == Type.STRING,
          "is.integer", type -> type == Type.INTEGER,
          "is.double", type -> type == Type.DOUBLE || type == Type.DECIMAL,
          "is.logical", type -> type == Type.BOOLEAN);

  private final Translator translator;
  private final Table table;
  private final List<String> hidden;
  private final Map<String, String> newNames = new HashMap<>();

  /** Some columns may be out of sight, as the grouping columns are for across(). */
  Selection(Translator translator, List<String> hidden) {
    this.translator = translator;
    this.hidden = hidden;
    table = translator.table();
  }

  /** The columns that these pick, in order. A minus takes away, from all of them if it is first. */
  List<String> names(List<Argument> arguments) {
    Set<String> picked = new LinkedHashSet<>();
    for (int i = 0; i < arguments.size(); i++) {
      Argument each = arguments.get(i);
      if (each.value().calls("-", 1) && each.name() == null) {
        List<String> unwanted = names(each.value().operand(0));
        picked.addAll(i == 0 ? all(each.place()) : List.of());
        unwanted.forEach(picked::remove);
      } else {
        List<String> names = names(each.value());
        if (each.name() != null
            && (names.size() != 1 || newNames.put(names.get(0), each.name()) != null)) {
          throw each.place()
              .refusal(
                  "a new name goes with exactly one column, once", "copy a column with mutate()");
        }
        picked.addAll(names);
      }
    }
    return List.copyOf(picked);
  }

  /** What the selections so far call a column. */
  String newName(String column) {
    return newNames.getOrDefault(column, column);
  }

  List<String> names(Syntax syntax) {
    table.spend(syntax.place());
    if (syntax.form() == Form.NAME || syntax.value() instanceof String) {
      String name = syntax.value() instanceof String text ? text : syntax.name();
      String found =
          translator.summaries().containsKey(name)
              ? name
              : table.column(name, syntax.place()).name();
      if (hidden.contains(found)) {
        throw syntax.refusal(
            "\"" + found + "\" is a grouping column", "leave it out, or ungroup() first");
      }
      return List.of(found);
    } else if (syntax.value() instanceof Number position) {
      return at(position.doubleValue(), syntax.place());
    } else if (syntax.form() != Form.CALL) {
      throw syntax.refusal(
          "this does not select columns", "name them, or use starts_with() and its kin");
    }
    return switch (syntax.name()) {
      case "c", "vars", "(" -> names(syntax.arguments());
      case ":" -> range(syntax);
      case "|" ->
          Stream.concat(names(syntax.operand(0)).stream(), names(syntax.operand(1)).stream())
              .distinct()
              .toList();
      case "&" ->
          names(syntax.operand(0)).stream()
              .filter(Set.copyOf(names(syntax.operand(1)))::contains)
              .toList();
      case "!", "-" -> {
        Set<String> unwanted = Set.copyOf(names(syntax.operand(syntax.arguments().size() - 1)));
        List<String> from =
            syntax.arguments().size() == 1 ? all(syntax.place()) : names(syntax.operand(0));
        yield from.stream().filter(name -> !unwanted.contains(name)).toList();
      }
      default -> pick(syntax);
    };
  }

  private List<String> pick(Syntax syntax) {
    for (Picker picker : PICKERS) {
      if (syntax.calls(picker.signature.name())) {
        return picker.body.apply(this, new Call(syntax, picker.signature, translator));
      }
    }
    throw Subset.unknown(
        syntax,
        "selection",
        PICKERS.stream().map(each -> each.signature.name()).collect(Collectors.toSet()));
  }

  private List<String> all(Place place) {
    return Stream.concat(
            table.listColumns(place).stream().map(Column::name),
            translator.summaries().keySet().stream())
        .distinct()
        .filter(name -> !hidden.contains(name))
        .toList();
  }

  private List<String> at(double position, Place place) {
    List<String> all = all(place);
    if (position != Math.rint(position)
        || position < 1
        || (position > all.size() && table.hasNoOtherColumns())) {
      throw place.refusal(
          "there is no column " + Coercion.pasted(position) + " among these " + all.size(), null);
    }
    return position > all.size() ? List.of() : List.of(all.get((int) position - 1));
  }

  private List<String> last(Call call) {
    long position = all(call.place()).size() - call.whole("offset", 0, Limits.COLUMNS);
    return position < 1 && !table.hasNoOtherColumns()
        ? List.of()
        : at((double) position, call.place());
  }

  private List<String> range(Syntax syntax) {
    List<String> all = all(syntax.place());
    List<Integer> ends = new ArrayList<>();
    for (Argument end : syntax.arguments()) {
      if (end.value().calls("-", 1)) {
        throw syntax.refusal("a range cannot have a minus inside", "write -(a:b)");
      }
      List<String> names = names(end.value());
      int position = names.size() == 1 ? all.indexOf(names.get(0)) : -1;
      if (position < 0 && table.hasNoOtherColumns()) {
        throw end.place()
            .refusal("the range's end " + end.place().text() + " is not one of the columns", null);
      }
      ends.add(position);
    }
    if (ends.contains(-1)) {
      return List.of();
    }
    List<String> range =
        new ArrayList<>(all.subList(Collections.min(ends), Collections.max(ends) + 1));
    if (ends.get(0) > ends.get(1)) {
      Collections.reverse(range);
    }
    return range;
  }

  private List<String> texts(Syntax syntax) {
    return translator.constants(syntax).stream().map(Coercion::pasted).toList();
  }

  private List<String> named(Call call, BiPredicate<String, String> test) {
    UnaryOperator<String> form = call.flag("ignore.case") ? Text::lower : UnaryOperator.identity();
    return eachMatch(call, match -> name -> test.test(form.apply(name), form.apply(match)));
  }

  private List<String> matching(Call call) {
    boolean ignoreCase = call.flag("ignore.case");
    return eachMatch(
        call,
        match -> {
          Pattern pattern = Patterns.extended(match, ignoreCase, call.get("match"));
          return name -> pattern.matcher(name).find();
        });
  }

  private List<String> eachMatch(Call call, Function<String, Predicate<String>> test) {
    List<String> all = all(call.place());
    return texts(call.get("match")).stream()
        .flatMap(match -> all.stream().filter(test.apply(match)))
        .distinct()
        .toList();
  }

  private List<String> numbered(Call call) {
    String prefix = call.word("prefix");
    return existing(
        texts(call.get("range")).stream().map(number -> prefix + number).toList(), call);
  }

  private List<String> existing(List<String> names, Call call) {
    return names.stream().filter(Set.copyOf(all(call.place()))::contains).distinct().toList();
  }

  private List<String> typed(Call call) {
    Syntax given = call.get("fn");
    Predicate<Type> test = given.form() == Form.NAME ? TYPE_TESTS.get(given.name()) : null;
    if (test == null) {
      throw given.refusal(
          "this test of a column is not supported",
          "choose from: " + String.join(", ", new TreeSet<>(TYPE_TESTS.keySet())));
    }
    List<String> all = all(call.place());
    boolean known =
        table.rowSchema().isClosed() && all.stream().noneMatch(name -> typeOf(name) == Type.ANY);
    if (!known && !table.isOnlyChecked()) {
      throw given.refusal(
          "this picks columns by type, and here types are known only row by row",
          "name the columns, or declare their types under the source and select() them first");
    }
    return all.stream().filter(name -> test.test(typeOf(name))).toList();
  }

  private Type typeOf(String name) {
    Term summary = translator.summaries().get(name);
    return summary == null
        ? Objects.requireNonNull(table.rowSchema().find(name)).type()
        : summary.type();
  }
}
