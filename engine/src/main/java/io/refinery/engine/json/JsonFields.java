package io.refinery.engine.json;

import static io.refinery.engine.value.JsonScanner.OFFSETS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.JsonDecoder;
import io.refinery.engine.value.JsonScanner;
import org.jspecify.annotations.Nullable;

/** A JSON object that has been scanned but not decoded. */
final class JsonFields implements Fields {
  private final byte[] json;
  private final int[] members;
  private final Shape shape;
  private final boolean spaced;

  JsonFields(byte[] json, int[] members, Shape shape, boolean spaced) {
    this.json = json;
    this.members = members;
    this.shape = shape;
    this.spaced = spaced;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Object value(int field) {
    return JsonDecoder.decode(json, start(field));
  }

  @Override
  public @Nullable String spelling(int field) {
    byte first = json[start(field)];
    return first == '-' || (first >= '0' && first <= '9')
        ? new String(json, start(field), end(field) - start(field), ISO_8859_1)
        : null;
  }

  @Override
  public boolean copyText(int field, ByteSink out) {
    int start = start(field);
    int end = end(field) - 1;
    boolean plain = json[start] == '"';
    for (int at = start + 1; plain && at < end; at++) {
      plain = json[at] != '\\';
    }
    if (plain) {
      out.put(json, start + 1, end);
    }
    return plain;
  }

  @Override
  public byte[] bytes() {
    return json;
  }

  /** Copies a value as it came, less any white space that would break a line. */
  void copy(int field, ByteSink out) {
    int start = start(field);
    int end = end(field);
    if (!spaced || (json[start] != '{' && json[start] != '[')) {
      out.put(json, start, end);
      return;
    }
    boolean inString = false;
    boolean escaped = false;
    for (int at = start; at < end; at++) {
      byte b = json[at];
      if (inString || !JsonScanner.isSpace(b)) {
        out.put(b);
      }
      inString ^= b == '"' && !escaped;
      escaped = b == '\\' && !escaped;
    }
  }

  private int start(int field) {
    return members[field * OFFSETS + 2];
  }

  private int end(int field) {
    return members[field * OFFSETS + 3];
  }
}
