package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.expression.Place;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parsed R. As in R itself, an operator is a call of the function with its name.
 *
 * @param name a name, the function that is called, a lambda's parameter, or a literal's spelling
 * @param height the levels of calls in it
 */
record Syntax(
    Form form,
    String name,
    @Nullable Object value,
    List<Argument> arguments,
    Place place,
    int height) {
  enum Form {
    LITERAL,
    NULL,
    NAME,
    CALL,
    LAMBDA
  }

  /** A call's argument. One that came through a pipe is marked, so that verbs can be told apart. */
  record Argument(@Nullable String name, Syntax value, Place place, boolean piped) {
    static Argument of(Syntax value) {
      return new Argument(null, value, value.place, false);
    }

    static Argument named(String name, Syntax value) {
      return new Argument(name, value, value.place, false);
    }

    /** The name of the column that it makes, which by default is its own code. */
    String label() {
      if (name != null || value.form == Form.NAME) {
        return name == null ? value.name : name;
      }
      String code = value.deparse();
      if (code.length() > LONGEST_LABEL || code.contains("{")) {
        throw place.refusal("this column needs a name", "write name = before it");
      }
      return code;
    }
  }

  // Past this, dplyr shortens the names that it makes up.
  private static final int LONGEST_LABEL = 60;
  private static final Set<String> TIGHT = Set.of("/", "^", ":", "%%", "%/%");

  static Syntax literal(@Nullable Object value, Place place) {
    String spelling = value instanceof String ? Json.write(value) : Coercion.pasted(value);
    return new Syntax(Form.LITERAL, spelling, value, List.of(), place, 0);
  }

  static Syntax name(String name, Place place) {
    return new Syntax(Form.NAME, name, null, List.of(), place, 0);
  }

  static Syntax call(String name, Place place, Syntax... operands) {
    return call(name, place, Stream.of(operands).map(Argument::of).toList());
  }

  static Syntax call(String name, Place place, List<Argument> arguments) {
    return node(Form.CALL, name, place, arguments);
  }

  static Syntax node(Form form, String name, Place place, List<Argument> arguments) {
    int height = 1 + arguments.stream().mapToInt(each -> each.value.height).max().orElse(0);
    if (height > Limits.OPERATOR_CHAIN) {
      throw place.refusal(
          "more than " + Limits.OPERATOR_CHAIN + " operators or verbs build on each other here",
          "split this into several");
    }
    return new Syntax(form, name, null, List.copyOf(arguments), place, height);
  }

  boolean calls(String function) {
    return form == Form.CALL && name.equals(function);
  }

  boolean calls(String function, int count) {
    return calls(function) && arguments.size() == count;
  }

  boolean isOperator() {
    return form == Form.CALL && (name.equals("if") || !Lexer.spell(name).equals(name));
  }

  Syntax operand(int index) {
    return arguments.get(index).value;
  }

  /** This with some names replaced, as when a lambda is applied. */
  Syntax replacing(Set<String> names, Syntax replacement) {
    if (form == Form.NAME) {
      return names.contains(name) ? replacement : this;
    } else if (form != Form.CALL || calls("~", 1)) {
      return this;
    }
    List<Argument> replaced = new ArrayList<>();
    for (Argument each : arguments) {
      replaced.add(
          new Argument(each.name, each.value.replacing(names, replacement), each.place, false));
    }
    return call(name, place, replaced);
  }

  Refusal refusal(String message, @Nullable String fix) {
    return place.refusal(message, fix);
  }

  /** The code as R prints it. A brace marks what R would print in ways of its own. */
  private String deparse() {
    if (form == Form.LAMBDA || calls("if") || arguments.stream().anyMatch(Argument::piped)) {
      return "{}";
    } else if (form != Form.CALL) {
      return form == Form.NAME ? Lexer.spell(name) : name;
    }
    List<String> parts =
        arguments.stream()
            .map(each -> (each.name == null ? "" : each.name + " = ") + each.value.deparse())
            .toList();
    if (!isOperator() || calls("(")) {
      return (calls("(") ? "" : name) + "(" + String.join(", ", parts) + ")";
    }
    return parts.size() == 1
        ? name + parts.get(0)
        : String.join(TIGHT.contains(name) ? name : " " + name + " ", parts);
  }
}
