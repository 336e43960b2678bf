package io.refinery.engine.expression;

import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an operator or a function takes in one place. The one rule serves twice: before any row is
 * read where the type is known, and on each value.
 *
 * @param name what a signature calls it
 * @param wanted what a message calls it
 * @param convertTo the type to suggest for a term that does not fit
 * @param reading gives the value as it is needed, a failure, or null if it is of another type
 */
record Accepts(
    String name,
    String wanted,
    Type convertTo,
    Predicate<Type> fits,
    Scope.CellFunction<Object> reading) {
  static final Accepts ANY = new Accepts("any", "a value", Type.ANY, type -> true, value -> value);
  static final Accepts CONDITION = only(Type.BOOLEAN, Boolean.class, "true or false");
  static final Accepts NUMBER =
      new Accepts(
          "number",
          "a number",
          Type.DECIMAL,
          Type::isNumber,
          value -> value instanceof Number ? value : null);
  static final Accepts INTEGER =
      new Accepts("integer", "an integer", Type.INTEGER, Type::isNumber, Accepts::whole);
  static final Accepts TEXT =
      new Accepts(
          "text",
          "text",
          Type.STRING,
          type -> type != Type.LIST && type != Type.OBJECT,
          value -> value instanceof List || value instanceof Map ? null : Values.text(value));

  /** The rule for a function's parameter of this class. */
  static Accepts of(Class<?> type) {
    if (type == Object.class || type == Term.class) {
      return ANY;
    } else if (type == String.class) {
      return TEXT;
    } else if (type == Number.class) {
      return NUMBER;
    } else if (type == long.class || type == Long.class) {
      return INTEGER;
    } else if (type == boolean.class || type == Boolean.class) {
      return CONDITION;
    } else if (type == List.class) {
      return only(Type.LIST, type, "a list");
    } else if (type == Map.class) {
      return only(Type.OBJECT, type, "an object");
    } else if (type == Temporal.class) {
      Set<Type> types = Set.of(Type.DATE, Type.TIME, Type.TIMESTAMP, Type.STRING);
      return new Accepts("date", "a date or time", Type.DATE, types::contains, Accepts::temporal);
    }
    return setting(type);
  }

  /** The term, held to this rule. What can be seen to break it now is refused now. */
  Term admit(Term term) {
    if (term.type() != Type.ANY && !fits.test(term.type())) {
      throw Mismatch.refusal(term, wanted, convertTo);
    } else if (term.isConstant() && !(term.constantValue() instanceof Failure)) {
      Term admitted = checked(term);
      if (admitted.constantValue() instanceof Failure failure) {
        throw term.place().refusal(failure.reason(), null);
      }
      return admitted;
    }
    return checked(term);
  }

  private Term checked(Term term) {
    if (convertTo == Type.STRING && term.column() != null) {
      Term spelt = term.asText();
      return Term.of(
              Type.STRING,
              row -> {
                Object value = term.evaluate(row);
                if (value == null || value instanceof String) {
                  return value;
                }
                return fits.test(Values.typeOf(value))
                    ? spelt.evaluate(row)
                    : Mismatch.failure(term, value, wanted);
              })
          .at(term.place());
    }
    TextOrder dates =
        convertTo == Type.DATE ? Findings.dates(term.column(), term.place().span()) : null;
    boolean settled = convertTo == Type.BOOLEAN || convertTo == Type.STRING;
    // What text turns into, a date or a pattern, is not text any more.
    Type read = term.type() == Type.STRING && convertTo != Type.ANY ? Type.ANY : term.type();
    return term.map(
        settled ? convertTo : read,
        value -> {
          Object taken = dates == null ? value : dates.date(value);
          if (taken == null || taken instanceof Failure) {
            return taken;
          }
          Object given = reading.apply(taken);
          return given == null ? Mismatch.failure(term, value, wanted) : given;
        });
  }

  private static Accepts only(Type type, Class<?> held, String wanted) {
    return new Accepts(
        type.toString(),
        wanted,
        type,
        type::equals,
        value -> held.isInstance(value) ? value : null);
  }

  private static @Nullable Object whole(Object value) {
    return value instanceof Number ? Conversion.to(Type.INTEGER).apply(value) : null;
  }

  private static @Nullable Object temporal(Object value) {
    Temporal time = Dates.read(value);
    return time == null && value instanceof String
        ? Failure.of(value, "is not a date or time in ISO form; parse_date reads other forms")
        : time;
  }

  /** A pattern, zone, unit or the like, which is read from text as a step's parameter is. */
  private static Accepts setting(Class<?> type) {
    Written written = type.getAnnotation(Written.class);
    String name = written == null ? "text" : written.as();
    RecentSettings recent = new RecentSettings(type);
    return new Accepts(
        name,
        "text",
        Type.ANY,
        Type.STRING::equals,
        value -> value instanceof String text ? recent.read(text) : null);
  }
}
