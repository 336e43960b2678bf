package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.batch.BooleanVector;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListWork;
import io.refinery.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked expression, or a part of one. Threads may share it.
 *
 * @param type what its values are expected to be; code that runs on rows still looks at each
 * @param isConstant whether it is the same for every row
 * @param column the column that it reads, if that is all it does
 * @param nested what is known of its values, where they are or come from objects or lists
 * @param onBatches the same for a batch of rows, if it has such a form
 */
public record Term(
    Type type,
    Evaluator evaluator,
    boolean isConstant,
    @Nullable Column column,
    @Nullable Column nested,
    Place place,
    @Nullable BatchEvaluator onBatches) {

  private static final Row NO_ROW = Row.of(Shape.EMPTY, List.of(), new Origin.Numbered(0));

  /** Gives a value, null or a {@link Failure}. It is called only where both sides have a value. */
  @FunctionalInterface
  public interface Combination {
    @Nullable Object apply(Object left, Object right);
  }

  public static Term of(Type type, Evaluator evaluator) {
    return new Term(type, evaluator, false, null, null, Place.NOWHERE, null);
  }

  public static Term constant(@Nullable Object value) {
    return constant(Values.typeOf(value), value);
  }

  private static Term constant(Type type, @Nullable Object value) {
    return new Term(
        type, row -> value, true, null, null, Place.NOWHERE, batch -> Vector.of(value, batch));
  }

  public static Term reading(Column column) {
    Slot slot = new Slot(column.name());
    return new Term(
        column.type(), slot::get, false, column, null, Place.NOWHERE, batch -> batch.values(slot));
  }

  /**
   * A term that depends on nothing but these others. If they are constant, it is worked out now.
   */
  public static Term derived(Type type, List<Term> inputs, Evaluator evaluator) {
    if (!inputs.stream().allMatch(Term::isConstant)) {
      return of(type, evaluator);
    }
    Object value = evaluator.evaluate(NO_ROW);
    if (value instanceof String text && text.length() > Limits.FLOW_BYTES) {
      // A short flow must not keep megabytes for as long as it runs.
      return of(Type.STRING, evaluator);
    }
    Type known = type == Type.ANY ? Values.typeOf(value) : type;
    return constant(known, value);
  }

  /** A term made of the values of two others. Failures pass it by, and then so does null. */
  public static Term combining(Type type, Term left, Term right, Combination combination) {
    Evaluator first = left.evaluator;
    Evaluator second = right.evaluator;
    return derived(
        type,
        List.of(left, right),
        row -> {
          Object a = first.evaluate(row);
          if (a instanceof Failure) {
            return a;
          }
          Object b = second.evaluate(row);
          if (b == null || b instanceof Failure) {
            return b;
          }
          return a == null ? null : combination.apply(a, b);
        });
  }

  /** A value, null or a {@link Failure}. */
  public @Nullable Object evaluate(Row row) {
    return evaluator.evaluate(row);
  }

  /** The value of a constant term, and null for any other. */
  public @Nullable Object constantValue() {
    return isConstant ? evaluate(NO_ROW) : null;
  }

  public boolean isNull() {
    return isConstant && constantValue() == null;
  }

  /** This term with a function applied to each value. Null and failures pass it by. */
  public Term map(Type result, Scope.CellFunction<Object> function) {
    Evaluator mapped =
        row -> {
          Object value = evaluator.evaluate(row);
          return value == null || value instanceof Failure ? value : function.apply(value);
        };
    return derived(result, List.of(this), mapped).at(place);
  }

  /** This term's values as text. An untouched cell comes as its input spelt it. */
  public Term asText() {
    return column == null
        ? map(Type.STRING, Values::text)
        : of(Type.STRING, new Slot(column.name())::text).at(place);
  }

  /** This term, held to giving true, false or null. */
  public Term asCondition() {
    BatchEvaluator given = onBatches;
    return Accepts.CONDITION
        .admit(this)
        .withBatches(
            given == null
                ? null
                : batch -> given.evaluate(batch) instanceof BooleanVector truths ? truths : null);
  }

  /** This term, held to giving numbers or null. */
  public Term asNumber() {
    return Accepts.NUMBER.admit(this);
  }

  /** Says what the term is, as in {@code qty is an integer}. */
  public String describe() {
    String text = place.text().replaceAll("\\s+", " ");
    String shown = Characters.substring(text, 1, 60);
    return (shown.equals(text) ? text : shown + "…") + " is " + Values.describe(type);
  }

  public Term at(Place newPlace) {
    return new Term(type, evaluator, isConstant, column, nested, newPlace, onBatches);
  }

  /** This term with its form for batches, which must give the same values. */
  Term withBatches(@Nullable BatchEvaluator batches) {
    return isConstant ? this : new Term(type, evaluator, false, column, nested, place, batches);
  }

  /** This term, held to giving lists or null. */
  public Term asList() {
    return Accepts.of(List.class).admit(this);
  }

  /** What its objects or lists are known to hold. */
  public Contents contents() {
    Column known = column == null ? nested : column;
    return known == null ? Contents.UNKNOWN : known.contentsOrUnknown();
  }

  /** This term, known to give objects or lists with these contents. */
  public Term holding(Contents contents) {
    return describedBy(new Column("", type).holding(contents));
  }

  /** A column or field of this name that holds the term's values. */
  public Column as(String name) {
    Contents contents = contents();
    return new Column(name, type).holding(contents.equals(Contents.UNKNOWN) ? null : contents);
  }

  /** This term, known to give the values of a field or an item. */
  Term describedBy(Column known) {
    return new Term(
        known.type() == Type.ANY ? type : known.type(),
        evaluator,
        isConstant,
        null,
        known,
        place,
        null);
  }

  /** This term where it is worked out for each of many items, so that what it reads counts. */
  Term counted() {
    Evaluator counting =
        row -> {
          Object value = evaluator.evaluate(row);
          return ListWork.current().allowsReading(value) ? value : ListWork.TOO_MUCH;
        };
    return isConstant ? this : new Term(type, counting, false, column, nested, place, null);
  }
}
