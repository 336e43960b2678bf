package io.refinery.contracts.document;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a YAML or JSON document that knows where it stands. */
public sealed interface Node {
  Span span();

  /** The content as null, Boolean, Long, BigDecimal, String, or lists and maps of those. */
  @Nullable Object value();

  /** The node that these keys lead to, or the last one found on the way. */
  default Node nearest(String... keys) {
    Node node = this;
    for (String key : keys) {
      Node next = node instanceof Mapping mapping ? mapping.get(key) : null;
      if (next == null) {
        break;
      }
      node = next;
    }
    return node;
  }

  /**
   * A single value.
   *
   * @param text the value, without quotes or escapes
   * @param written the value as it stands in the document
   */
  record Scalar(String text, Kind kind, Span span, String written) implements Node {
    public enum Kind {
      NULL,
      BOOLEAN,
      INTEGER,
      DECIMAL,
      TEXT
    }

    /** Text that stands alone, such as a command-line option. */
    public static Scalar of(String text) {
      return new Scalar(text, Kind.TEXT, new Span(0, text.length()), text);
    }

    @Override
    public @Nullable Object value() {
      return switch (kind) {
        case NULL -> null;
        case BOOLEAN -> Boolean.parseBoolean(text);
        case INTEGER ->
            new BigInteger(text).bitLength() < Long.SIZE
                ? (Object) Long.parseLong(text)
                : new BigDecimal(text);
        case DECIMAL -> new BigDecimal(text);
        case TEXT -> text;
      };
    }

    /** Where a part of {@link #text} stands in the document, past quotes and folded lines. */
    public Span spanOf(int from, int to) {
      int start = locate(from);
      return new Span(start, to > from ? locate(to - 1) + 1 : start);
    }

    private int locate(int offset) {
      int at = firstContent();
      for (int i = 0; i < text.length(); i++) {
        // Folding rewrites white space, so only other characters are sure to be found.
        boolean space = Character.isWhitespace(text.charAt(i));
        int found = space ? at : written.indexOf(text.charAt(i), at);
        if (found < 0 || i == offset) {
          return span.start() + (found < 0 ? at : found);
        }
        at = space ? at : found + 1;
      }
      return span.start() + at;
    }

    private int firstContent() {
      if (written.equals(text) || written.isEmpty()) {
        return 0;
      }
      return switch (written.charAt(0)) {
        case '"', '\'' -> 1;
        case '|', '>' -> written.indexOf('\n') + 1;
        default -> 0;
      };
    }
  }

  record Sequence(List<Node> items, Span span) implements Node {
    @Override
    public List<Object> value() {
      List<Object> values = new ArrayList<>();
      items.forEach(item -> values.add(item.value()));
      return Collections.unmodifiableList(values);
    }
  }

  record Mapping(List<Entry> entries, Span span) implements Node {
    public record Entry(Scalar key, Node value) {}

    public @Nullable Node get(String key) {
      for (Entry entry : entries) {
        if (entry.key.text.equals(key)) {
          return entry.value;
        }
      }
      return null;
    }

    @Override
    public Map<String, Object> value() {
      Map<String, Object> values = new LinkedHashMap<>();
      entries.forEach(entry -> values.put(entry.key.text, entry.value.value()));
      return Collections.unmodifiableMap(values);
    }
  }
}
