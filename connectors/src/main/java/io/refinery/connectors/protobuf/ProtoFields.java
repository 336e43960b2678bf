package io.refinery.connectors.protobuf;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * A Protobuf record's values, and where each lies in its bytes so that it can be copied as it is.
 */
final class ProtoFields implements Fields {
  /** In place of a start, for a field whose parts lie apart. */
  static final int SCATTERED = -1;

  private final ProtoMessage message;
  private final byte[] bytes;
  private final int[] bounds;
  private final boolean hasUnknown;

  ProtoFields(ProtoMessage message, byte[] bytes, int[] bounds, boolean hasUnknown) {
    this.message = message;
    this.bytes = bytes;
    this.bounds = bounds;
    this.hasUnknown = hasUnknown;
  }

  ProtoMessage message() {
    return message;
  }

  /** Whether it has unknown fields, at any depth. */
  boolean hasUnknown() {
    return hasUnknown;
  }

  /** Copies a field with its tags, if it is in one piece. */
  boolean copy(int field, ByteSink out) {
    if (bounds[2 * field] != SCATTERED) {
      out.put(bytes, bounds[2 * field], bounds[2 * field + 1]);
    }
    return bounds[2 * field] != SCATTERED;
  }

  @Override
  public ProtoType type() {
    return message.type;
  }

  @Override
  public Shape shape() {
    return message.type.shape();
  }

  @Override
  public @Nullable Object value(int field) {
    return message.values[field];
  }

  @Override
  public byte[] bytes() {
    return bytes;
  }
}
