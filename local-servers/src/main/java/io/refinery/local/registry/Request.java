package io.refinery.local.registry;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One call of the REST API.
 *
 * @param path its segments, decoded
 */
record Request(String method, List<String> path, Map<String, String> query, JsonNode body) {
  /** Whether the call fits a route such as {@code GET subjects/_/versions}. */
  boolean is(String route) {
    String[] parts = route.split("[ /]", -1);
    return parts[0].equals(method)
        && parts.length == path.size() + 1
        && IntStream.range(0, path.size())
            .allMatch(i -> parts[i + 1].equals("_") || parts[i + 1].equals(path.get(i)));
  }

  String segment(int index) {
    return path.get(index);
  }

  boolean flag(String name) {
    return Boolean.parseBoolean(query.get(name));
  }

  boolean deletedToo() {
    return flag("deleted");
  }
}
