package io.refinery.engine.row;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a row came from. A runner may attach whatever it needs to trace the row back. */
public interface Origin {
  /** The record's number, from 1: in its file, or in its partition. */
  long row();

  /** Where a record stands on its topic. */
  record Position(String topic, long partition, long offset) {}

  default @Nullable Position position() {
    return null;
  }

  /** The place of the record's source among those of its flow, from 0. */
  default int source() {
    return 0;
  }

  default @Nullable Object key() {
    return null;
  }

  default @Nullable Instant time() {
    return null;
  }

  default @Nullable String header(String name) {
    return null;
  }

  /** The key as a reader of its bytes could make it out, whichever format the flow gives it. */
  default @Nullable Object decodedKey() {
    return key();
  }

  /** One without a value has empty text. */
  record HeaderText(String name, String text) {}

  default List<HeaderText> headerTexts() {
    return List.of();
  }

  /** What the privacy steps so far have concealed of the key and the headers. */
  default Redaction redaction() {
    return Redaction.NONE;
  }

  /** Whether the row is of one source record, rather than made of many. */
  default boolean isRecord() {
    return true;
  }

  /** What earlier steps have worked out for this row, by name. Rows made of it inherit these. */
  default Map<String, @Nullable Object> constants() {
    return Map.of();
  }

  /** This origin with more constants. */
  default Origin with(Map<String, @Nullable Object> more) {
    if (more.isEmpty()) {
      return this;
    }
    Map<String, @Nullable Object> all = new LinkedHashMap<>(constants());
    all.putAll(more);
    return new Informed(this, all);
  }

  /** A row that has nothing but its number in its source. */
  record Numbered(int source, long row) implements Origin {
    public Numbered(long row) {
      this(0, row);
    }
  }

  /** A row that a step made of many records, numbered among that step's results. */
  record Made(long row) implements Origin {
    @Override
    public boolean isRecord() {
      return false;
    }
  }

  /** See {@link #with}. */
  record Informed(Origin base, Map<String, @Nullable Object> constants) implements Origin {
    @Override
    public long row() {
      return base.row();
    }

    @Override
    public int source() {
      return base.source();
    }

    @Override
    public @Nullable Object key() {
      return base.key();
    }

    @Override
    public @Nullable Position position() {
      return base.position();
    }

    @Override
    public @Nullable Instant time() {
      return base.time();
    }

    @Override
    public @Nullable String header(String name) {
      return base.header(name);
    }

    @Override
    public @Nullable Object decodedKey() {
      return base.decodedKey();
    }

    @Override
    public List<HeaderText> headerTexts() {
      return base.headerTexts();
    }

    @Override
    public Redaction redaction() {
      return base.redaction();
    }

    @Override
    public boolean isRecord() {
      return base.isRecord();
    }
  }
}
