package io.refinery.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.contracts.Limits;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.JsonScanner;
import org.jspecify.annotations.Nullable;

/** Walks to a member of an object of any size, and out of it again, without keeping any of it. */
final class ListFinder {
  private static final int LONGEST_NAME = 4096;

  private final ByteWindow in;
  private int depth;

  ListFinder(ByteWindow in) {
    this.in = in;
  }

  /** Whether the first value of the text is a GeoJSON collection. */
  static boolean startsWithFeatures(ByteWindow in) {
    ListFinder finder = new ListFinder(in);
    return finder.follow(".type") && "FeatureCollection".equals(finder.text());
  }

  /** Goes from the start of an object to the bracket of the list at this path, if it has one. */
  boolean find(String path) {
    return follow("." + path) && next() == '[';
  }

  /** Goes from the end of that list to the end of the object. False if the text ends before. */
  boolean leave() {
    skipTo(0, false);
    return depth == 0;
  }

  /** The next byte that is not white space. */
  int next() {
    while (in.at(0) >= 0 && JsonScanner.isSpace((byte) in.at(0))) {
      in.advance(1);
    }
    return in.at(0);
  }

  /** Goes to the value at the rest of a path. A member's own name may have dots. */
  private boolean follow(String rest) {
    if (rest.isEmpty()) {
      return true;
    }
    boolean isList = rest.startsWith("[");
    if (depth == Limits.NESTING || next() != (isList ? '[' : '{')) {
      return false;
    }
    in.advance(1);
    int own = ++depth;
    for (long index = 0; depth == own && next() >= 0; index++) {
      String part = "[" + index + "]";
      if (!isList) {
        String key = text();
        if (key == null || next() != ':') {
          return false;
        }
        in.advance(1);
        part = "." + key;
      }
      if (rest.startsWith(part)
          && (rest.equals(part) || ColumnPath.leadsInto(rest, part))
          && follow(rest.substring(part.length()))) {
        return true;
      }
      skipTo(own, true);
    }
    return false;
  }

  /** Takes the string that stands next, or gives null if none does. */
  private @Nullable String text() {
    if (next() != '"') {
      return null;
    }
    int end = 1;
    while (in.at(end) >= 0 && in.at(end) != '"' && end < LONGEST_NAME) {
      end += in.at(end) == '\\' && in.at(end + 1) >= 0 ? 2 : 1;
    }
    if (in.at(end) != '"') {
      return null;
    }
    Object text = Json.parse(new String(in.copy(end + 1), UTF_8));
    in.advance(end + 1);
    return text instanceof String string ? string : null;
  }

  /** Skips to past a comma at this depth, or to where this depth is reached or left. */
  private void skipTo(int level, boolean comma) {
    boolean inString = false;
    for (int b = in.at(0); b >= 0 && depth >= level + (comma ? 0 : 1); b = in.at(0)) {
      in.advance(inString && b == '\\' && in.at(1) >= 0 ? 2 : 1);
      inString ^= b == '"';
      if (!inString && comma && b == ',' && depth == level) {
        return;
      } else if (!inString) {
        depth += b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
      }
    }
  }
}
