package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, before any name in it has a meaning. */
record Syntax(Form form, @Nullable Object value, List<Syntax> parts, Place place, int depth) {
  /** Each says what the value and the parts are. */
  enum Form {
    /** The value itself. */
    LITERAL,
    /** The value is the column's name. */
    COLUMN,
    /** {@code $col}. */
    CURRENT_COLUMN,
    /** The value is the function's name, and the parts are its arguments. */
    CALL,
    /** An object or list, then the key or index. */
    MEMBER,
    /** A list, followed by {@code [*]}. */
    EVERY_ITEM,
    /** A path with {@code [*]} in brackets, after which a path goes on in the list as a whole. */
    BRACKETS,
    /** The parts are the items. */
    LIST,
    /** Pairs of a name, as a literal, and its value. */
    OBJECT,
    /** The value is the item's name, and the part is what is worked out for it. */
    LAMBDA,
    NEGATIVE,
    /** The value is the operator, as an {@link Arithmetic}. */
    ARITHMETIC,
    /** The value is the operator, as a {@link Relation}. */
    COMPARISON,
    NOT,
    /** Any number of conditions. */
    AND,
    OR,
    /** The subject, then the choices. */
    IN,
    BETWEEN,
    LIKE,
    /** Pairs of a condition and its result, then the result otherwise. */
    CASE,
    /** As {@link #CASE}, with a subject first and values in place of conditions. */
    CASE_OF
  }

  static Syntax of(Form form, @Nullable Object value, List<Syntax> parts, Place place) {
    int depth = 1 + parts.stream().mapToInt(Syntax::depth).max().orElse(0);
    if (depth > Limits.OPERATOR_CHAIN) {
      throw place.refusal(
          "more than " + Limits.OPERATOR_CHAIN + " operators build on each other here",
          "spread the work over several steps");
    }
    return new Syntax(form, value, parts, place, depth);
  }

  static Syntax literal(@Nullable Object value, Place place) {
    return of(Form.LITERAL, value, List.of(), place);
  }

  static Syntax number(String text, Place place) {
    BigDecimal number = NumberText.PLAIN.parse(text);
    if (number == null) {
      throw place.refusal(
          Values.quote(text) + " is not a number, or is too large a one",
          "a column whose name starts with a digit takes backticks");
    }
    boolean whole = text.matches("-?[0-9]+") && number.toBigInteger().bitLength() < Long.SIZE;
    return literal(whole ? (Object) number.longValue() : number, place);
  }

  /** The same for spellings that differ only in spaces, brackets and the case of names. */
  List<Object> meaning() {
    String own = form == Form.LITERAL ? Json.write(value) : Text.fold(name());
    return List.of(form.name(), own, parts.stream().map(Syntax::meaning).toList());
  }

  String name() {
    return String.valueOf(value);
  }
}
