package io.refinery.engine.row;

import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.ScalarSink;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record as it came, already found readable. Its fields are decoded only when asked for. */
public non-sealed interface Fields extends Reading {
  /** The fields' names. Records with the same names must give the same instance. */
  Shape shape();

  @Nullable Object value(int field);

  /**
   * How the input spelt a field, where that says more than its value: {@code 1e5}, {@code TRUE}, or
   * {@code NA} for a null.
   */
  default @Nullable String spelling(int field) {
    return null;
  }

  /**
   * Gives a sink a field's value without making an object of it, where the record has it in a plain
   * spelling. Otherwise it gives the sink nothing, and answers false.
   */
  default boolean readInto(int field, ScalarSink sink) {
    return false;
  }

  /** Whether the record's rows are the items of a list in it. */
  default boolean isList() {
    return false;
  }

  /** The rows that the record gives a flow. */
  default List<Row> rows(Origin origin) {
    return List.of(new Row(this, origin));
  }

  /** The field as JSON, where that is what the record is. */
  default @Nullable RawJson raw(int field) {
    return null;
  }

  /** The other names that the record's schema gives its fields, at any depth, by field. */
  default Map<String, List<String>> aliases() {
    return Map.of();
  }

  /** Whether the format has only text, so that each value is merely a reading of its spelling. */
  default boolean isText() {
    return false;
  }

  /** Bytes from which the source's {@link FieldsReader} gives these fields again. */
  byte[] bytes();

  /** The record as its format read it, where these fields only rearrange that. */
  default Fields original() {
    return this;
  }

  /** The kind of event that it is, where a schema or an envelope says. */
  default @Nullable RecordType type() {
    return null;
  }
}
