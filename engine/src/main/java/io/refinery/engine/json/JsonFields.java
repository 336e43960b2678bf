package io.refinery.engine.json;

import static io.refinery.engine.value.JsonScanner.OFFSETS;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.JsonDecoder;
import io.refinery.engine.value.JsonScanner;
import io.refinery.engine.value.PlainScalars;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.ScalarSink;
import io.refinery.engine.value.Text;
import org.jspecify.annotations.Nullable;

/** A JSON object that has been scanned but not decoded. */
final class JsonFields implements Fields {
  private final byte[] json;
  private final int[] members;
  private final Shape shape;
  private final boolean spaced;
  private final boolean escaped;
  private @Nullable RecordType type;

  JsonFields(byte[] json, int[] members, Shape shape, boolean spaced, boolean escaped) {
    this.json = json;
    this.members = members;
    this.shape = shape;
    this.spaced = spaced;
    this.escaped = escaped;
  }

  /** The fields of a record that spells and spaces its names as this one does, or else null. */
  @Nullable JsonFields readLike(byte[] record, JsonScanner scanner) {
    return scanner.scanLike(record, json, members)
        ? new JsonFields(
            record, scanner.members(), shape, spaced || scanner.sawSpace(), scanner.sawEscape())
        : null;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Object value(int field) {
    int start = start(field);
    return isContainer(start)
        ? raw(field).value()
        : JsonDecoder.decodeScalar(json, start, end(field));
  }

  @Override
  public RawJson raw(int field) {
    return new RawJson(json, start(field), end(field), spaced);
  }

  @Override
  public @Nullable String spelling(int field) {
    byte first = json[start(field)];
    return first == '-' || (first >= '0' && first <= '9')
        ? Text.ofAscii(json, start(field), end(field))
        : null;
  }

  @Override
  public boolean readInto(int field, ScalarSink sink) {
    int start = start(field);
    int end = end(field);
    if (json[start] != '"') {
      return PlainScalars.readJson(json, start, end, sink);
    }
    boolean plain = !escaped || !JsonDecoder.hasEscape(json, start + 1, end - 1);
    if (plain) {
      sink.text(json, start + 1, end - 1);
    }
    return plain;
  }

  @Override
  public byte[] bytes() {
    return json;
  }

  /** Whether a field has this name, and only so many bytes part its value from the one before. */
  boolean followsAs(int field, String name, int lead) {
    return !spaced && start(field) - end(field - 1) == lead && shape.name(field).equals(name);
  }

  /**
   * Copies the values of neighbouring fields as they came, with the names between them, less any
   * white space that would break a line.
   */
  void copy(int firstField, int lastField, ByteSink out) {
    int start = start(firstField);
    int end = end(lastField);
    if (spaced && isContainer(start)) {
      raw(firstField).copy(out);
    } else {
      out.put(json, start, end);
    }
  }

  private boolean isContainer(int start) {
    return json[start] == '{' || json[start] == '[';
  }

  private int start(int field) {
    return members[field * OFFSETS + 2];
  }

  private int end(int field) {
    return members[field * OFFSETS + 3];
  }

  @Override
  public @Nullable RecordType type() {
    return type;
  }

  void setType(RecordType type) {
    this.type = type;
  }
}
