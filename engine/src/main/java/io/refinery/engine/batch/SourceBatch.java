package io.refinery.engine.batch;

import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;

/** Records of text that follow each other and have the same fields, for one thread to use once. */
public interface SourceBatch {
  int size();

  Shape shape();

  /** Whether vectors have the record's fields. Any other can only be {@linkplain #read read}. */
  boolean isPlain(int row);

  /** The bytes in which the fields stand. Steps add the texts that they make at the end. */
  ByteSink text();

  /** A field as it is spelt in each plain record. */
  TextVector spellings(int field);

  /** How a field's spelling becomes its value. */
  TypedColumn column(int field);

  Reading read(int row);

  /** The text of a record that is unreadable. */
  String show(int row);
}
