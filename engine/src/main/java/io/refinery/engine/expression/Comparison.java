package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.batch.BooleanVector;
import io.refinery.engine.batch.NumberVector;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the values of two terms. Text meets a number, a boolean or a date by being read as one.
 * Where it cannot be, the comparison fails rather than being false.
 */
public final class Comparison {
  private static final Integer UNEQUAL = 1;
  private static final Object UNDATED = new Object();

  /** A term, and what its text reads as, if it is a literal: then that is worked out once. */
  private record Side(Term term, boolean isLiteral, @Nullable Object literalReading) {
    static Side of(Term term) {
      return term.constantValue() instanceof String text
          ? new Side(term, true, read(text))
          : new Side(term, false, null);
    }

    @Nullable Object reading(String text) {
      return isLiteral ? literalReading : read(text);
    }

    @Nullable Temporal time(String text) {
      if (isLiteral) {
        return literalReading instanceof Temporal time ? time : null;
      }
      return Dates.read(text);
    }

    /** How the term's column writes its dates. */
    TextOrder dates() {
      return Finding.orderOfDates(term.column() == null ? null : term.column().finding());
    }

    boolean isPlainLiteral() {
      return isLiteral && !(literalReading instanceof Temporal);
    }
  }

  private final Side left;
  private final Side right;
  private final boolean orders;
  private final TextOrder texts;

  private Comparison(Term left, Term right, boolean orders) {
    this.left = Side.of(left);
    this.right = Side.of(right);
    this.orders = orders;
    texts = textOrder(this.left, this.right);
    check(this.left, right);
    check(this.right, left);
  }

  /** Tells equal values from unequal ones, or throws a refusal if the types never compare. */
  public static Comparison equality(Term left, Term right) {
    return new Comparison(left, right, false);
  }

  /** As {@link #equality}, and also tells which is the greater. */
  public static Comparison ordering(Term left, Term right) {
    return new Comparison(left, right, true);
  }

  /** An Integer as a comparator gives it, a failure, or null where a null has no order. */
  public @Nullable Object compare(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Long x && b instanceof Long y) {
      return Long.compare(x, y);
    } else if (a instanceof String x && b instanceof String y) {
      return texts(x, y);
    } else if (a instanceof Failure || b instanceof Failure) {
      return a instanceof Failure ? a : b;
    } else if (a == null || b == null) {
      return orders ? null : (Object) Boolean.compare(a == null, b == null);
    }
    Object dated = asDates(a, b);
    if (dated != UNDATED) {
      return dated;
    }
    Object x = a instanceof String text ? left.reading(text) : a;
    Object y = b instanceof String text ? right.reading(text) : b;
    if (x != null && y != null && compares(Values.typeOf(x), Values.typeOf(y))) {
      return Order.compare(x, y);
    }
    return !orders && (isPlainlyNot(left, a, b) || isPlainlyNot(right, b, a))
        ? UNEQUAL
        : failure(a, b);
  }

  /** Whether a relation holds, for batches of numbers, nulls, and texts beside a plain literal. */
  @Nullable BatchEvaluator onBatches(Relation relation) {
    boolean equal = relation == Relation.EQUAL;
    boolean withNull = !orders && (left.term.isNull() || right.term.isNull());
    boolean byLetters = !orders && (left.isPlainLiteral() || right.isPlainLiteral());
    return BatchEvaluator.combining(
        left.term.onBatches(),
        right.term.onBatches(),
        (batch, a, b) -> {
          if (withNull) {
            return BooleanVector.alikeInNull(a, b, batch.size(), equal);
          } else if (a instanceof NumberVector x && b instanceof NumberVector y) {
            return x.compare(batch, y, relation::holds, orders);
          }
          return byLetters && a instanceof TextVector x && b instanceof TextVector y
              ? x.equalTo(y, equal)
              : null;
        });
  }

  /** Whether {@link #compare} found its values equal. */
  public static boolean isEqual(@Nullable Object order) {
    return order instanceof Integer known && known == 0;
  }

  /** JSON has no dates but text, and one instant has many spellings. */
  private @Nullable Object texts(String a, String b) {
    if (a.equals(b)) {
      return 0;
    } else if (!left.isPlainLiteral() && !right.isPlainLiteral()) {
      Temporal x = left.time(a);
      Temporal y = right.time(b);
      if (x != null && y != null && compares(Values.typeOf(x), Values.typeOf(y))) {
        return Order.compare(x, y);
      }
      Object dated = asDates(x == null ? a : x, y == null ? b : y);
      if (dated != UNDATED) {
        return dated;
      } else if (orders && left.isLiteral != right.isLiteral) {
        return new Failure(
            Values.quote(left.isLiteral ? b : a)
                + " is not written like "
                + Values.quote(left.isLiteral ? a : b)
                + ", so they have no order; convert it first");
      }
    }
    return orders ? inOrder(a, b) : UNEQUAL;
  }

  /** Compares a date with one that a column spells otherwise than ISO does, if that is the case. */
  private @Nullable Object asDates(Object a, Object b) {
    boolean bothText = a instanceof String && b instanceof String;
    if (bothText ? !left.dates().isOfDates() || !right.dates().isOfDates() : !meetsDate(a, b)) {
      return UNDATED;
    }
    Object x = left.isLiteral ? a : left.dates().date(a);
    Object y = right.isLiteral ? b : right.dates().date(b);
    return x instanceof String || y instanceof String ? UNDATED : compare(x, y);
  }

  private static boolean meetsDate(Object a, Object b) {
    return (a instanceof String && b instanceof Temporal)
        || (a instanceof Temporal && b instanceof String);
  }

  /** Quotes around digits ask for the order of text, and so does a column of words and codes. */
  private Object inOrder(String a, String b) {
    Object x = texts.read(a);
    Object y = x instanceof String ? b : texts.read(b);
    if (x == null || y == null || y instanceof String) {
      return Order.compare(a, b);
    } else if (x instanceof Failure || y instanceof Failure) {
      return x instanceof Failure ? x : y;
    }
    return Values.typeOf(x) == Values.typeOf(y) ? Order.compare(x, y) : Order.compare(a, b);
  }

  private static TextOrder textOrder(Side left, Side right) {
    boolean digitsInQuotes =
        Stream.of(left, right)
            .anyMatch(
                side ->
                    side.term.constantValue() instanceof String text
                        && NumberText.PLAIN.parse(text) != null);
    TextOrder order = digitsInQuotes ? TextOrder.DECLARED : TextOrder.EVIDENT;
    for (Side side : List.of(left, right)) {
      Column column = side.term.column();
      if (column != null
          && column.finding() instanceof Finding.Ordered known
          && !known.order().isOfDates()) {
        order =
            known.order().compareTo(order) < 0 || order == TextOrder.EVIDENT
                ? known.order()
                : order;
      }
    }
    return order;
  }

  /** Looking for 'N/A' among numbers is no mistake, and no number could be meant by it. */
  private static boolean isPlainlyNot(Side side, Object literal, Object other) {
    return side.isLiteral
        && Values.typeOf(Conversion.to(Values.typeOf(other)).apply(literal)) == Type.ANY;
  }

  private Failure failure(Object a, Object b) {
    Column column = left.term.column() == null ? right.term.column() : left.term.column();
    return new Failure(
        (column == null ? "" : column.name() + ": ")
            + described(a)
            + " cannot be compared with "
            + described(b));
  }

  private static String described(Object value) {
    return Values.quote(value) + " (" + Values.describe(Values.typeOf(value)) + ")";
  }

  private boolean compares(Type a, Type b) {
    return Order.alike(a, b) && !(orders && (a == Type.LIST || a == Type.OBJECT));
  }

  private void check(Side side, Term other) {
    Term term = side.term;
    Type type = term.type();
    if (type == Type.ANY || other.type() == Type.ANY || compares(type, other.type())) {
      return;
    } else if (type == Type.STRING) {
      boolean temporal = Order.alike(other.type(), Type.DATE) || other.type() == Type.TIME;
      // Text inside an object is read as a number row by row, as it is on a topic.
      boolean mayBeRead = temporal || term.nested() != null;
      if (side.isLiteral ? compares(Values.typeOf(side.literalReading), other.type()) : mayBeRead) {
        return;
      }
    } else if (other.type() == Type.STRING) {
      return;
    }
    String fix = Mismatch.fix(term, other.type().isNumber() ? Type.DECIMAL : other.type());
    boolean quotable = type == Type.STRING && other.isConstant();
    throw term.place()
        .refusal(
            term.describe()
                + Mismatch.because(term)
                + ", and "
                + other.describe()
                + ": they cannot be compared",
            quotable
                ? Mismatch.fix(term, other.type().isNumber() ? Type.DECIMAL : other.type())
                    + ", or compare it with text in quotes"
                : fix);
  }

  private static @Nullable Object read(String text) {
    if (NumberText.isBareNumber(text)) {
      return NumberText.PLAIN.parse(text);
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.valueOf(text);
    }
    return Dates.read(text);
  }
}
