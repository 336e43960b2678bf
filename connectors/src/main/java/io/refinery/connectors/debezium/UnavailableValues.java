package io.refinery.connectors.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that Debezium sends where PostgreSQL's log does not hold the real one. */
final class UnavailableValues {
  private static final String TEXT = "__debezium_unavailable_value";
  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final Set<Object> UNAVAILABLE =
      Set.of(
          TEXT,
          new Bytes(BYTES),
          Base64.getEncoder().encodeToString(BYTES),
          Json.write(Map.of(TEXT, TEXT)),
          Map.of(TEXT, TEXT),
          List.of(TEXT),
          List.of(new Bytes(BYTES)),
          List.of(Base64.getEncoder().encodeToString(BYTES)),
          List.of(UUID.nameUUIDFromBytes(BYTES).toString()),
          TEXT.chars().mapToObj(c -> (long) c).toList());

  private static final Pattern FILLERS =
      Pattern.compile("|\\{}|\\[]|[0.-]+|AA==|(1970-01-01T)?00:00:00[0.]*Z");

  static final String WHY =
      "the event leaves out this unchanged large value (TOAST); give the table REPLICA IDENTITY"
          + " FULL, use Debezium's reselect post processor, or drop the column";

  private UnavailableValues() {}

  /** Whether this stands for a large value that an update did not change. */
  static boolean isUnavailable(@Nullable Object value) {
    return value != null && UNAVAILABLE.contains(value);
  }

  /** Whether this is what a before image has in a column that the database did not log. */
  static boolean mayBeFiller(@Nullable Object value, @Nullable Object stored, ConnectType type) {
    if (value == null || stored == null || Values.text(stored).equals(type.fallback())) {
      return true;
    }
    return switch (Values.typeOf(value)) {
      case INTEGER, DECIMAL, DOUBLE -> ((Number) value).doubleValue() == 0;
      case BOOLEAN -> !(Boolean) value;
      case DATE -> value.equals(LocalDate.EPOCH);
      case TIME -> value.equals(LocalTime.MIDNIGHT);
      case TIMESTAMP -> value.equals(Instant.EPOCH);
      // Besides nothing: empty JSON, a nil UUID, and zero or the epoch where no schema said so.
      default -> FILLERS.matcher(Values.text(value)).matches();
    };
  }
}
