package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a target's {@code headers} and {@code timestamp} make of one row.
 *
 * @param headers by name, with null for one that the record is not to have
 * @param timestamp null where the record keeps its source's
 */
public record OutputMetadata(Map<String, @Nullable Object> headers, @Nullable Instant timestamp) {
  public static final OutputMetadata NONE = new OutputMetadata(Map.of(), null);

  /**
   * The target's expressions for them.
   *
   * @param ofDeletes the same, with null in place of each that reads a column
   */
  record Terms(Map<String, Term> headers, @Nullable Term timestamp, @Nullable Terms ofDeletes) {
    static final Terms NONE = new Terms(Map.of(), null, null);
    private static final Term NO_VALUE = Term.of(Type.ANY, row -> null);

    static Terms of(Target target, Scope scope) {
      Node.Scalar given = target.timestamp();
      if (given == null && target.headers().isEmpty()) {
        return NONE;
      }
      Map<String, Term> headers = new LinkedHashMap<>();
      Map<String, Term> ofDeletes = new LinkedHashMap<>();
      target
          .headers()
          .forEach(
              (name, text) -> {
                scope.footprints().begin();
                Term header = Expression.read(text).compile(scope);
                headers.put(name, header);
                ofDeletes.put(name, hasReadColumns(scope) ? NO_VALUE : header);
              });
      scope.footprints().begin();
      Term timestamp = given == null ? null : Expression.read(given).compile(scope);
      if (given != null
          && timestamp != null
          && !Set.of(Type.ANY, Type.TIMESTAMP, Type.DATE, Type.STRING).contains(timestamp.type())) {
        throw new Refusal(
            given.span(),
            timestamp.describe() + ", not a timestamp",
            "convert it first, for a count with a format such as epoch_millis");
      }
      return new Terms(
          headers, timestamp, new Terms(ofDeletes, hasReadColumns(scope) ? null : timestamp, null));
    }

    private static boolean hasReadColumns(Scope scope) {
      return !scope.footprints().whole().reads().isEmpty();
    }

    /** As {@link #evaluate}, for a delete, which has no row. */
    Object evaluateWithoutRow(Origin origin) {
      return ofDeletes == null
          ? OutputMetadata.NONE
          : ofDeletes.evaluate(Row.of(Shape.EMPTY, List.of(), origin));
    }

    /** The row's {@link OutputMetadata}, or a {@link Failure} that starts with the key at fault. */
    Object evaluate(Row row) {
      if (headers.isEmpty() && timestamp == null) {
        return OutputMetadata.NONE;
      }
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (Map.Entry<String, Term> header : headers.entrySet()) {
        Object value = header.getValue().evaluate(row);
        if (value instanceof Failure failure) {
          return new Failure("header " + Values.quote(header.getKey()) + ": " + failure.reason());
        }
        values.put(header.getKey(), value);
      }
      Object time = timestamp == null ? null : timeOf(timestamp.evaluate(row));
      return time instanceof Failure failure
          ? new Failure("timestamp: " + failure.reason())
          : new OutputMetadata(values, (Instant) time);
    }

    private static @Nullable Object timeOf(@Nullable Object value) {
      if (value instanceof Number) {
        return Failure.of(value, "is a number, not a timestamp; convert it first");
      }
      Object time =
          value == null || value instanceof Failure
              ? value
              : Conversion.to(Type.TIMESTAMP).apply(value);
      return time instanceof Instant instant
              && (instant.isBefore(Instant.EPOCH)
                  || instant.atZone(ZoneOffset.UTC).getYear() > 9999)
          ? Failure.of(value, "is not from 1970 to 9999, as a record's timestamp must be")
          : time;
    }
  }
}
