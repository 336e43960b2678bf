package io.refinery.engine.privacy;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a hidden value from getting out under a name that a producer has just brought in. A field
 * is new unless the flow names it, or it stood beside the hidden column, with a value of its own,
 * in one of the first records that had that column. One that looks like the column must have been
 * usual there.
 */
final class NewFields {
  private final String column;
  private final HiddenColumnMatcher matcher;
  private final Concealment concealment;
  private final Predicate<String> isAccountedFor;
  private final FieldCooccurrence neighbours;
  private final PerShape<int[]> inspected;
  private final AtomicReference<@Nullable HiddenValues> lastWithoutForm = new AtomicReference<>();

  /**
   * Watches over one hidden column.
   *
   * @param isAccountedFor whether the flow itself says what becomes of the value at a path
   * @param isFlowsOwn whether a column, with all that it holds, is the flow's own doing
   */
  NewFields(
      String column,
      HiddenColumnMatcher matcher,
      Concealment concealment,
      Predicate<String> isAccountedFor,
      Predicate<String> isFlowsOwn,
      Observations observations) {
    this.column = column;
    this.matcher = matcher;
    this.concealment = concealment;
    this.isAccountedFor = isAccountedFor;
    neighbours = new FieldCooccurrence(column, observations);
    inspected =
        new PerShape<>(
            shape ->
                IntStream.range(0, shape.size())
                    .filter(position -> !isFlowsOwn.test(shape.name(position)))
                    .toArray());
  }

  /** Whether the row has only well-known columns, and so nothing to teach or to be searched. */
  boolean areNoneIn(Row row) {
    Shape shape = row.shape();
    for (int position : inspected.of(shape)) {
      if (!neighbours.isUsual(shape.name(position))) {
        return false;
      }
    }
    return neighbours.areSettled();
  }

  /** For a row that has the column: conceals any new field that repeats its value. */
  void concealCopies(Row row, HiddenValues hidden, boolean mayLearn) {
    boolean learns = mayLearn && !neighbours.areSettled();
    if (learns) {
      hidden.teach(matcher);
    }
    concealNames(row, hidden);
    // Beside a placeholder such as "deprecated", a value of the column's form is the column moved.
    boolean isPlaceholder = learns && isPlaceholder(hidden);
    // The prose of the first record is in fields that the flow has always had.
    boolean seeksInProse = neighbours.records() > 0;
    Set<String> withOwnValue = new HashSet<>();
    eachField(
        row,
        path -> !learns && neighbours.isUsual(path),
        (path, value, text) -> {
          boolean isNew =
              !neighbours.wasSeen(path)
                  || (!neighbours.isUsual(path) && looksLikeColumn(path, text, true));
          String concealed = isNew ? withoutCopies(text, hidden, seeksInProse) : null;
          if (concealed != null) {
            return isAccountedFor.test(path) ? null : concealed;
          } else if (learns
              && !text.isBlank()
              && !hidden.include(text)
              && !(isPlaceholder && matcher.ofValue(text))) {
            withOwnValue.add(path);
          }
          return null;
        });
    if (learns) {
      neighbours.addRecord(withOwnValue);
    }
  }

  /** A placeholder repeats itself, as the plain values of a column of names or logins do not. */
  private boolean isPlaceholder(HiddenValues hidden) {
    if (hidden.haveFormOf(matcher)) {
      return false;
    }
    HiddenValues last = lastWithoutForm.getAndSet(hidden);
    return last == null || last.areSameAs(hidden);
  }

  /** An object may be keyed by the value, as a map of roles is by address. */
  private void concealNames(Row row, HiddenValues hidden) {
    UnaryOperator<String> newName =
        name -> hidden.areNamedBy(name) ? HiddenValues.conceal(name, concealment) : name;
    Shape shape = row.shape();
    for (int position : inspected.of(shape)) {
      Object changed = Leaves.rename(row.get(position), newName);
      if (changed != null && !isAccountedFor.test(shape.name(position))) {
        row.set(position, changed);
      }
    }
  }

  /** Null if the text repeats none of the values. One that holds JSON is taken value by value. */
  private @Nullable String withoutCopies(String text, HiddenValues hidden, boolean seeksInProse) {
    Object encoded = Leaves.encodedIn(text);
    Object changed =
        Leaves.rewrite(
            "", encoded, (path, value, inner) -> withoutCopies(inner, hidden, seeksInProse));
    String rest = changed == null ? text : Json.write(changed);
    if (hidden.areCopiedIn(rest) || (seeksInProse && encoded == null && hidden.areWordsIn(rest))) {
      return hidden.concealIn(rest, concealment);
    }
    return changed == null ? null : rest;
  }

  /**
   * For a row that lacks the column, or holds null there.
   *
   * @param isNull whether it has the column. Until a value has shown what else the records have, a
   *     null beside another field's value is no sign of a new name.
   */
  Outcome admit(Row row, boolean isNull) {
    boolean byValue = !isNull || neighbours.records() > 0;
    List<String> suspects = new ArrayList<>(0);
    eachField(
        row,
        neighbours::isUsual,
        (path, value, text) -> {
          if (suspects.isEmpty()
              && !text.isBlank()
              && !isAccountedFor.test(path)
              && looksLikeColumn(path, text, byValue)) {
            suspects.add(path);
          }
          return null;
        });
    return suspects.isEmpty() ? Outcome.KEEP : rejected(row.shape(), suspects.get(0));
  }

  private boolean looksLikeColumn(String path, String text, boolean byValue) {
    Leaves.Visitor marksLike =
        (innerPath, value, inner) ->
            !inner.isBlank() && looksLikeColumn(innerPath, inner, byValue) ? inner : null;
    return hasLikeName(path)
        || (byValue && matcher.ofValue(text))
        || Leaves.rewrite(path, Leaves.encodedIn(text), marksLike) != null;
  }

  private boolean hasLikeName(String path) {
    for (String name : path.split("\\.", -1)) {
      if (matcher.ofName(name)) {
        return true;
      }
    }
    return false;
  }

  private Outcome rejected(Shape shape, String path) {
    return new Outcome.Rejected(
        shape.find(path) == Shape.ABSENT ? null : path,
        "the record lacks the hidden column %s, and its new field %s looks like it; hide or drop that field too, or declare it under the source's columns"
            .formatted(Values.quote(column), Values.quote(path)));
  }

  private void eachField(Row row, Predicate<String> isSkipped, Leaves.Visitor visitor) {
    Leaves.Visitor ofOthers =
        (path, value, text) -> isSkipped.test(path) ? null : visitor.replace(path, value, text);
    Shape shape = row.shape();
    for (int position : inspected.of(shape)) {
      String name = shape.name(position);
      if (!isSkipped.test(name)) {
        Object changed = Leaves.rewrite(name, row.get(position), ofOthers);
        if (changed != null) {
          row.set(position, changed);
        }
      }
    }
  }
}
