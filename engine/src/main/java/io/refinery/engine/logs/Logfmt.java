package io.refinery.engine.logs;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lines such as {@code level=warn msg="slow query" retried}. A name alone is true. */
final class Logfmt implements LineParser {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public Object parse(String line, @Nullable Instant written) {
    Map<String, List<Object>> found = new LinkedHashMap<>();
    boolean hasPair = false;
    for (LineCursor in = new LineCursor(line); !in.skipSpaces().isAtEnd(); ) {
      String name = in.word("=\"");
      Object value = true;
      if (name.isEmpty()) {
        return LogLayout.LOGFMT.mismatch(line, "a value has no name");
      } else if (in.take('=')) {
        hasPair = true;
        value = in.isAt('"') ? in.quoted() : in.word();
      }
      if (value == null || !(in.isAtEnd() || in.isAtSpace())) {
        return LogLayout.LOGFMT.mismatch(
            line, "the quotes at " + Values.quote(name) + " do not pair up");
      }
      found.computeIfAbsent(name, first -> new ArrayList<>(1)).add(value);
      if (found.size() > Limits.COLUMNS) {
        return new Failure("the line has more names than the limit of " + Limits.COLUMNS);
      }
    }
    List<@Nullable Object> values = new ArrayList<>(found.size());
    found.values().forEach(all -> values.add(all.size() == 1 ? all.get(0) : List.copyOf(all)));
    return hasPair
        ? new Parsed(List.copyOf(found.keySet()), values)
        : LogLayout.LOGFMT.mismatch(line, "it has nothing like name=value");
  }
}
