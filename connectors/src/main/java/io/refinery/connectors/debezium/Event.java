package io.refinery.connectors.debezium;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.LogPosition;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's events.
 *
 * @param row the image whose fields the event gives as its own
 * @param mayFillIn whether its database logs just the key of a former row, unless told otherwise
 */
record Event(
    Fields event,
    Map<?, ?> envelope,
    ChangeEvent.Kind kind,
    @Nullable String fault,
    RowImage row,
    @Nullable RowImage former,
    boolean mayFillIn)
    implements ChangeEvent {
  private static final RowImage NO_ROW =
      new RowImage(Shape.EMPTY, Map.of(), Map.of(), ConnectType.NONE);

  static Event signal(Fields event) {
    return new Event(event, Map.of(), ChangeEvent.Kind.SIGNAL, null, NO_ROW, null, false);
  }

  static Event refused(Fields event, String fault) {
    return new Event(event, Map.of(), ChangeEvent.Kind.SIGNAL, fault, NO_ROW, null, false);
  }

  static Event truncate(Fields event, Map<?, ?> envelope) {
    return new Event(event, envelope, ChangeEvent.Kind.TRUNCATE, null, NO_ROW, null, false);
  }

  static Event delete(
      Fields event, Map<?, ?> envelope, @Nullable RowImage former, boolean mayFillIn) {
    return new Event(
        event,
        envelope,
        ChangeEvent.Kind.DELETE,
        null,
        former == null ? NO_ROW : former,
        former,
        mayFillIn);
  }

  @Override
  public boolean isUpdate() {
    return "u".equals(envelope.get("op"));
  }

  @Override
  public LogPosition position() {
    return SourceBlock.positionIn(source());
  }

  @Override
  public Map<?, ?> source() {
    return envelope.get("source") instanceof Map<?, ?> source ? source : Map.of();
  }

  @Override
  public @Nullable String operation() {
    return switch (String.valueOf(envelope.get("op"))) {
      case "r" -> "snapshot";
      case "c" -> "insert";
      case "u" -> "update";
      case "d" -> "delete";
      default -> null;
    };
  }

  @Override
  public Shape shape() {
    return row.shape();
  }

  @Override
  public @Nullable Object value(int field) {
    return row.value(field);
  }

  @Override
  public @Nullable String spelling(int field) {
    return row.spelling(field);
  }

  @Override
  public Map<String, String> unavailable() {
    return row.unavailable();
  }

  @Override
  public @Nullable Row before(Origin origin) {
    if (former == null) {
      return null;
    }
    Row before = new Row(delete(event, envelope, former, mayFillIn), origin);
    IntPredicate logged = logged(former, origin);
    IntPredicate known =
        field ->
            logged.test(field) && !former.unavailable().containsKey(former.shape().name(field));
    if (!IntStream.range(0, former.shape().size()).allMatch(known)) {
      before.reshape(former.shape().keep(known));
    }
    return before;
  }

  /**
   * The key's columns are always logged. Of the others, only what cannot be a filler counts, unless
   * the whole row was logged. Without a key, a row of nothing but fillers has a key of zero.
   */
  private IntPredicate logged(RowImage image, Origin origin) {
    if (!mayFillIn) {
      return field -> true;
    }
    IntPredicate isTrue = field -> !image.mayBeFiller(field);
    IntPredicate isSomething =
        field -> image.value(field) != null && !"".equals(image.value(field));
    IntStream trueValues = IntStream.range(0, image.shape().size()).filter(isTrue);
    if (!(origin.key() instanceof Map<?, ?> key)) {
      return trueValues.findAny().isEmpty() ? isSomething : isTrue;
    }
    IntPredicate ofKey = field -> key.containsKey(image.shape().name(field));
    if (trueValues.allMatch(ofKey)) {
      return ofKey;
    } else if (kind == ChangeEvent.Kind.ROW) {
      // An update has its former row only where the whole of it is logged.
      return field -> true;
    }
    // A value that seems true may be its column's default, which only a schema would tell.
    return ofKey.or(
        field -> image.hasSchema() ? !"".equals(image.value(field)) : isTrue.test(field));
  }
}
