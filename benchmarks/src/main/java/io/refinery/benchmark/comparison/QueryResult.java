package io.refinery.benchmark.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a query has committed: a multiset of rows, or with a key the last row of each. */
final class QueryResult {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int EXAMPLES = 3;

  private final List<String> key;
  private final Map<String, Integer> rows = new HashMap<>();
  private final Map<List<String>, String> byKey = new HashMap<>();
  private long records;
  private long lastAppend;

  QueryResult(Broker broker, String topic, List<String> key)
      throws InterruptedException, ExecutionException {
    this.key = key;
    broker.read(topic, this::add);
    byKey.values().forEach(row -> rows.merge(row, 1, Integer::sum));
    byKey.clear();
  }

  /** Updates included. */
  long records() {
    return records;
  }

  long lastAppend() {
    return lastAppend;
  }

  boolean isSameAs(QueryResult other) {
    return rows.equals(other.rows);
  }

  /** A few of the rows that this has more often than the other. */
  String surplusOver(QueryResult other) {
    List<String> surplus =
        rows.keySet().stream()
            .filter(row -> rows.getOrDefault(row, 0) > other.rows.getOrDefault(row, 0))
            .sorted()
            .toList();
    return surplus.size()
        + " rows"
        + surplus.stream().limit(EXAMPLES).map(row -> "\n  " + row).collect(Collectors.joining());
  }

  private void add(ConsumerRecord<byte[], byte[]> record) {
    records++;
    lastAppend = Math.max(lastAppend, record.timestamp());
    if (record.value() == null) {
      byKey.remove(keyOf(fields(record.key())));
      return;
    }
    Map<String, String> fields = fields(record.value());
    if (key.isEmpty()) {
      rows.merge(fields.toString(), 1, Integer::sum);
    } else {
      byKey.put(keyOf(fields), fields.toString());
    }
  }

  private List<String> keyOf(Map<String, String> fields) {
    return key.stream().map(column -> fields.getOrDefault(column, "null")).toList();
  }

  /** By name, and spelt alike: the engines differ in trailing zeros, and in naming UTC. */
  private static Map<String, String> fields(byte[] record) {
    Map<String, String> fields = new TreeMap<>();
    try (JsonParser parser = JSON.createParser(record)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        if (token.isStructStart()) {
          throw new IllegalStateException("a row is not flat: " + new String(record, UTF_8));
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
          fields.put(name, parser.getDecimalValue().stripTrailingZeros().toPlainString());
        } else if (token != JsonToken.VALUE_STRING) {
          fields.put(name, parser.getText());
        } else if (name.startsWith("window_")) {
          fields.put(name, LocalDateTime.parse(parser.getText().replace("Z", "")).toString());
        } else {
          fields.put(name, '"' + parser.getText() + '"');
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return fields;
  }
}
