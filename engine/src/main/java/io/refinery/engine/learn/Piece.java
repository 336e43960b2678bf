package io.refinery.engine.learn;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its cost, and a quick way to work it out that needs no compiling. Null stands
 * for an error too.
 */
final class Piece<T> {
  static final int CACHED_ROWS = 64;
  private static final double FAR_FETCHED = 2.4;
  private static final Object NOTHING = new Object();

  private final Supplier<String> expression;
  private final Function<InputRow, @Nullable T> evaluation;
  private final double cost;
  private final int column;
  private @Nullable Piece<?> argument;
  private @Nullable Object @Nullable [] cache;

  Piece(
      int column,
      double cost,
      Supplier<String> expression,
      Function<InputRow, @Nullable T> evaluation) {
    this.column = column;
    this.cost = cost;
    this.expression = expression;
    this.evaluation = evaluation;
  }

  /** A function of this piece. The form is its expression, with this piece's given to it. */
  <R> Piece<R> then(double more, UnaryOperator<String> form, Function<T, @Nullable R> function) {
    Piece<R> derived =
        new Piece<>(
            column,
            cost + more,
            () -> form.apply(expression()),
            row -> {
              T value = of(row);
              return value == null ? null : function.apply(value);
            });
    derived.argument = this;
    return derived;
  }

  /** A call with this piece as its first argument. The others are text or numbers. */
  <R> Piece<R> call(
      double more, Function<T, @Nullable R> function, String name, Object... arguments) {
    return then(more, first -> written(name, first, arguments), function);
  }

  <U, R> Piece<R> with(
      Piece<U> other,
      double more,
      BinaryOperator<String> form,
      BiFunction<T, U, @Nullable R> function) {
    return new Piece<>(
        column,
        cost + other.cost + more,
        () -> form.apply(expression(), other.expression()),
        row -> {
          T own = of(row);
          U theirs = other.of(row);
          return own == null || theirs == null ? null : function.apply(own, theirs);
        });
  }

  static String written(String function, String first, Object... arguments) {
    StringJoiner call = new StringJoiner(", ", function + "(", ")").add(first);
    for (Object argument : arguments) {
      call.add(argument instanceof String text ? quoted(text) : argument.toString());
    }
    return call.toString();
  }

  @SuppressWarnings("unchecked") // Only the evaluation's results are cached.
  @Nullable T of(InputRow row) {
    if (row.cacheIndex == InputRow.UNCACHED) {
      return evaluation.apply(row);
    }
    if (cache == null) {
      cache = new Object[CACHED_ROWS];
    }
    Object known = cache[row.cacheIndex];
    if (known == null) {
      known = Objects.requireNonNullElse(evaluation.apply(row), NOTHING);
      cache[row.cacheIndex] = known;
    }
    return known == NOTHING ? null : (T) known;
  }

  List<@Nullable T> of(List<InputRow> rows) {
    List<@Nullable T> values = new ArrayList<>(rows.size());
    for (InputRow row : rows) {
      values.add(of(row));
    }
    return values;
  }

  /** The cheapest of those that give the same for all these rows, cheapest first. */
  static <T> List<Piece<T>> distinct(List<Piece<T>> pieces, List<InputRow> rows) {
    List<Piece<T>> sorted = new ArrayList<>(pieces);
    sorted.sort(Comparator.comparingDouble(Piece::cost));
    Set<List<@Nullable T>> seen = new HashSet<>();
    sorted.removeIf(piece -> !seen.add(piece.of(rows)));
    return sorted;
  }

  /** This piece, the one that it is a function of, and so on. */
  List<Piece<?>> lineage() {
    List<Piece<?>> lineage = new ArrayList<>();
    for (Piece<?> piece = this; piece != null; piece = piece.argument) {
      lineage.add(piece);
    }
    return lineage;
  }

  /**
   * Whether some function in it was fitted to the example, as an offset is, or counts its letters.
   */
  boolean isFarFetched() {
    return argument != null && (cost - argument.cost > FAR_FETCHED || argument.isFarFetched());
  }

  String expression() {
    return expression.get();
  }

  double cost() {
    return cost;
  }

  /** The first column that it reads. */
  int column() {
    return column;
  }
}
