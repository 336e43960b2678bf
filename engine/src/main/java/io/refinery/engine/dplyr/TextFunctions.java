package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.FunctionCatalogue;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** R's functions of text. They count code points, and take any value as R would spell it. */
final class TextFunctions {
  private static final String BLANKS = " \t\r\n";

  private TextFunctions() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "paste(..., sep = \" \", collapse = NULL)",
            "Joins values as text, NA too. With collapse, it joins a group's rows.",
            call -> paste(call, call.word("sep"))),
        new Builtin(
            "paste0(..., collapse = NULL)",
            "As paste, with nothing in between.",
            call -> paste(call, "")),
        new Builtin(
            "substr(x, start, stop)",
            "The characters from start to stop, counted from 1.",
            call -> part(call, "x", "start", "stop")),
        new Builtin(
            "substring(text, first, last = 1000000)",
            "As substr, by default to the end.",
            call -> part(call, "text", "first", "last")),
        new Builtin(
            "nchar(x)",
            "The number of characters.",
            call -> call.text("x").map(Type.INTEGER, x -> ((String) x).codePoints().count())),
        new Builtin(
            "toupper(x)", "The text in upper case.", call -> recased(call, Character::toUpperCase)),
        new Builtin(
            "tolower(x)", "The text in lower case.", call -> recased(call, Character::toLowerCase)),
        new Builtin(
            "trimws(x, which = \"both\")",
            "The text without spaces, tabs and line ends around it.",
            TextFunctions::trim),
        new Builtin(
            "startsWith(x, prefix)",
            "Whether the text starts with another.",
            call -> FunctionCatalogue.call("starts_with", call.text("x"), call.text("prefix"))),
        new Builtin(
            "endsWith(x, suffix)",
            "Whether the text ends with another.",
            call -> FunctionCatalogue.call("ends_with", call.text("x"), call.text("suffix"))));
  }

  /** The values as one text, or a failure. */
  static Object join(Iterator<?> values, String separator) {
    StringBuilder out = new StringBuilder();
    for (boolean first = true; values.hasNext(); first = false) {
      Object value = values.next();
      if (value instanceof Failure) {
        return value;
      } else if (out.append(first ? "" : separator).append(Coercion.pasted(value)).length()
          > Limits.TEXT_LENGTH) {
        return Characters.TOO_LONG;
      }
    }
    return out.toString();
  }

  private static Term paste(Call call, String separator) {
    if (!call.has("collapse")) {
      return pasteInRow(call, separator);
    }
    String between = call.word("collapse");
    return call.translator()
        .summary(
            call,
            () ->
                new Measure(
                    pasteInRow(call, separator),
                    Type.STRING,
                    Measure.Missing.COUNTS,
                    Measure.Keeping.BY_ROW,
                    Folds.counting((count, kept) -> join(kept, between))));
  }

  private static Term pasteInRow(Call call, String separator) {
    List<Term> terms = call.restOfAtLeastOne().stream().map(call.translator()::term).toList();
    return Term.derived(
        Type.STRING,
        terms,
        row -> {
          List<@Nullable Object> values = new ArrayList<>(terms.size());
          terms.forEach(term -> values.add(term.evaluate(row)));
          return join(values.iterator(), separator);
        });
  }

  private static Term part(Call call, String x, String start, String stop) {
    return NumberFunctions.ofAll(
        Type.STRING,
        List.of(call.text(x), call.number(start), call.number(stop)),
        values -> {
          if (Coercion.isMissing(values[1]) || Coercion.isMissing(values[2])) {
            return null;
          }
          String text = (String) values[0];
          int from = Math.max(1, (int) Coercion.real(values[1])) - 1;
          int to = Math.min(text.codePointCount(0, text.length()), (int) Coercion.real(values[2]));
          return from >= to
              ? ""
              : text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
        });
  }

  /** Letter by letter, so that ß stays. */
  private static Term recased(Call call, IntUnaryOperator change) {
    return call.text("x")
        .map(
            Type.STRING,
            x -> {
              int[] points = ((String) x).codePoints().map(change).toArray();
              return new String(points, 0, points.length);
            });
  }

  private static Term trim(Call call) {
    String which = call.choice("which", "both", "left", "right");
    boolean left = !which.equals("right");
    boolean right = !which.equals("left");
    return call.text("x")
        .map(
            Type.STRING,
            x -> {
              String text = (String) x;
              int from = 0;
              int to = text.length();
              while (left && from < to && BLANKS.indexOf(text.charAt(from)) >= 0) {
                from++;
              }
              while (right && from < to && BLANKS.indexOf(text.charAt(to - 1)) >= 0) {
                to--;
              }
              return text.substring(from, to);
            });
  }
}
