package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A call's arguments, matched to its parameters as R does: by name, then by position. */
final class Call {
  private final Syntax syntax;
  private final Signature signature;
  private final Translator translator;
  private final Map<String, Syntax> given = new HashMap<>();
  private final List<Argument> rest = new ArrayList<>();
  private boolean restTaken;

  Call(Syntax syntax, Signature signature, Translator translator) {
    this.syntax = syntax;
    this.signature = signature;
    this.translator = translator;
    List<String> parameters = signature.parameters();
    List<Argument> others = new ArrayList<>();
    for (Argument each : syntax.arguments()) {
      if (each.name() == null || !parameters.contains(each.name())) {
        others.add(each);
      } else if (given.put(each.name(), each.value()) != null) {
        throw each.place().refusal(each.name() + " is given twice", "remove one");
      }
    }
    Iterator<String> open =
        parameters.stream()
            .takeWhile(name -> !name.equals(Signature.REST))
            .filter(name -> !given.containsKey(name))
            .toList()
            .iterator();
    for (Argument each : others) {
      if (each.name() == null && open.hasNext()) {
        given.put(open.next(), each.value());
      } else if (parameters.contains(Signature.REST)) {
        rest.add(each);
      } else {
        throw unsupported(each);
      }
    }
  }

  String name() {
    return syntax.name();
  }

  Place place() {
    return syntax.place();
  }

  Translator translator() {
    return translator;
  }

  Table table() {
    return translator.table();
  }

  boolean has(String parameter) {
    Syntax value = given.get(parameter);
    return value != null && value.form() != Form.NULL;
  }

  Syntax get(String parameter) {
    Syntax value = given.get(parameter);
    if (value != null) {
      return value;
    }
    Syntax fallback = signature.defaultOf(parameter);
    if (fallback == null) {
      throw refusal(name() + "() needs " + parameter, usage());
    }
    // A default stands nowhere in the user's code, so whatever is wrong with it is the call's
    // fault.
    return new Syntax(
        fallback.form(),
        fallback.name(),
        fallback.value(),
        fallback.arguments(),
        place(),
        fallback.height());
  }

  /** What stands for {@code ...}, with any names. A name with a leading dot would be an option. */
  List<Argument> namedRest() {
    restTaken = true;
    for (Argument each : rest) {
      if (each.name() != null && each.name().startsWith(".")) {
        throw unsupported(each);
      }
    }
    return rest;
  }

  /** What stands for {@code ...}, where names have no meaning. */
  List<Syntax> rest() {
    for (Argument each : namedRest()) {
      if (each.name() != null) {
        throw unsupported(each);
      }
    }
    return rest.stream().map(Argument::value).toList();
  }

  List<Syntax> restOfAtLeastOne() {
    if (rest().isEmpty()) {
      throw refusal(name() + "() needs an argument", usage());
    }
    return rest();
  }

  /** Refuses arguments that nothing asked for. */
  void finish() {
    if (!restTaken && !rest.isEmpty()) {
      throw unsupported(rest.get(0));
    }
  }

  Term term(String parameter) {
    return translator.term(get(parameter));
  }

  Term number(String parameter) {
    return translator.number(get(parameter));
  }

  Term text(String parameter) {
    return translator.text(get(parameter));
  }

  Term logical(String parameter) {
    return translator.logical(get(parameter));
  }

  boolean flag(String parameter) {
    return fixed(parameter, Boolean.class, "TRUE or FALSE");
  }

  String word(String parameter) {
    return fixed(parameter, String.class, "fixed text in quotes");
  }

  String choice(String parameter, String... choices) {
    String word = word(parameter);
    if (!List.of(choices).contains(word)) {
      throw get(parameter)
          .refusal(
              parameter + " = " + Values.quote(word) + " is not supported",
              Spelling.suggest(word, List.of(choices)));
    }
    return word;
  }

  double real(String parameter, double least, double most) {
    double real = fixed(parameter, Number.class, "a fixed number").doubleValue();
    if (!(real >= least && real <= most)) {
      throw get(parameter)
          .refusal(
              parameter
                  + " is from "
                  + Coercion.pasted(least)
                  + " to "
                  + Coercion.pasted(most)
                  + " here",
              null);
    }
    return real;
  }

  long whole(String parameter, long least, long most) {
    double real = real(parameter, (double) least, (double) most);
    if (real != Math.rint(real)) {
      throw get(parameter).refusal(parameter + " is a whole number", null);
    }
    return (long) real;
  }

  Refusal refusal(String message, @Nullable String fix) {
    return syntax.refusal(message, fix);
  }

  private <T> T fixed(String parameter, Class<T> type, String wanted) {
    Object value = term(parameter).constantValue();
    if (!type.isInstance(value)) {
      throw get(parameter).refusal(parameter + " must be " + wanted, null);
    }
    return type.cast(value);
  }

  private Refusal unsupported(Argument argument) {
    if (argument.name() == null) {
      return argument.place().refusal(name() + "() is given too many arguments", usage());
    }
    String fix =
        argument.name().equals(".by")
            ? "put group_by() before it"
            : name().equals("filter") && !argument.name().startsWith(".")
                ? "to compare, write =="
                : usage();
    return argument
        .place()
        .refusal("the argument " + argument.name() + " of " + name() + "() is not supported", fix);
  }

  private String usage() {
    return "write " + signature.text();
  }
}
