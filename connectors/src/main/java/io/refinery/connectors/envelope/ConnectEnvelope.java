package io.refinery.connectors.envelope;

import io.refinery.connectors.debezium.ConnectType;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unwraps the {@code schema} and {@code payload} of Connect's JSON. One serves one thread. */
public final class ConnectEnvelope {
  private final ShapeCache shapes = new ShapeCache();

  public Reading unwrap(Reading reading) {
    if (!(reading instanceof Fields record)) {
      return reading;
    }
    Map<String, @Nullable Object> whole = new Row(record, new Origin.Numbered(1)).toObject();
    if (!isEnvelope(whole)) {
      return new Reading.Unreadable(
          "not Connect's envelope of a schema and a payload; if it is a plain record, remove the source's envelope");
    }
    Object payload = valueIn(whole);
    if (payload == null || payload instanceof Failure) {
      return new Reading.Unreadable(
          payload instanceof Failure failure ? failure.reason() : "its payload is null");
    }
    String name =
        whole.get("schema") instanceof Map<?, ?> schema
                && schema.get("name") instanceof String given
            ? given
            : null;
    return Payload.of(record, payload, "payload", name, shapes);
  }

  /** What an envelope's payload means by its schema, or a {@link Failure}. */
  public static @Nullable Object valueIn(Map<?, ?> whole) {
    return ConnectType.ofJson(whole.get("schema")).read(whole.get("payload"));
  }

  public static boolean isEnvelope(Map<?, ?> whole) {
    return whole.size() == 2 && whole.containsKey("schema") && whole.containsKey("payload");
  }
}
