package io.refinery.runner.flowtest;

import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Origin;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a row that a test writes out says of its record, under names such as {@code $key}. */
record TestRecord(int source, long row, Map<String, @Nullable Object> written) implements Origin {
  static final String KEY = "$key";
  static final String TIME = "$time";
  static final String HEADERS = "$headers";
  static final String TOPIC = "$topic";
  static final String DELETED = "$deleted";
  static final List<String> NAMES = List.of(KEY, TIME, HEADERS, TOPIC, DELETED);

  /** Throws a {@link Refusal} for a time or headers that no record could have. */
  static void check(Node.Mapping row) {
    Node time = row.get(TIME);
    if (time != null && !(Conversion.to(Type.TIMESTAMP).apply(time.value()) instanceof Instant)) {
      throw new Refusal(
          time.span(), "a record's time is needed here", "write it like 2026-01-31T09:30:00Z");
    }
    Node headers = row.get(HEADERS);
    if (headers != null && !(headers instanceof Node.Mapping)) {
      throw new Refusal(
          headers.span(), "names with values are needed here", "write it like {trace: a1}");
    }
  }

  /** The row's own columns. */
  Map<String, @Nullable Object> columns() {
    Map<String, @Nullable Object> columns = new LinkedHashMap<>(written);
    columns.keySet().removeAll(NAMES);
    return columns;
  }

  boolean isTombstone() {
    return Objects.equals(written.get(DELETED), true);
  }

  @Override
  public @Nullable Object key() {
    return written.get(KEY);
  }

  @Override
  public @Nullable Instant time() {
    return Conversion.to(Type.TIMESTAMP).apply(written.get(TIME)) instanceof Instant time
        ? time
        : null;
  }

  @Override
  public Origin.@Nullable Position position() {
    return written.get(TOPIC) instanceof String topic
        ? new Origin.Position(topic, 0, row - 1)
        : null;
  }

  @Override
  public @Nullable String header(String name) {
    Object value = headers().get(name);
    return value == null ? null : Values.text(value);
  }

  @Override
  public List<HeaderText> headerTexts() {
    return headers().keySet().stream()
        .map(String::valueOf)
        .map(name -> new HeaderText(name, requireNonNullElse(header(name), "")))
        .toList();
  }

  private Map<?, ?> headers() {
    return written.get(HEADERS) instanceof Map<?, ?> headers ? headers : Map.of();
  }
}
