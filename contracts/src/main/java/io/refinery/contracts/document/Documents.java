package io.refinery.contracts.document;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node.Mapping;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.document.Node.Scalar.Kind;
import io.refinery.contracts.document.Node.Sequence;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML 1.2 or JSON into {@link Node}s. */
public final class Documents {
  // Unlike YAML's own rules these leave 007 and +49 as text, as the rest of Refinery does.
  private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9][0-9]*)");
  private static final Pattern DECIMAL =
      Pattern.compile("-?((0|[1-9][0-9]*)(\\.[0-9]+)?|\\.[0-9]+)([eE][-+]?[0-9]{1,4})?");
  private static final Span START = new Span(0, 0);

  /** A node and how many it holds, so that aliases cannot multiply a document without bound. */
  private record Anchored(Node node, int size, int depth) {}

  private final String text;
  private final int[] offsetOfCodePoint;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int size;
  private int deepest;

  private Documents(String text) {
    this.text = text;
    offsetOfCodePoint = new int[text.codePointCount(0, text.length()) + 1];
    for (int i = 1; i < offsetOfCodePoint.length; i++) {
      offsetOfCodePoint[i] = text.offsetByCodePoints(offsetOfCodePoint[i - 1], 1);
    }
    // JSON may be indented with tabs, which YAML forbids; its strings never hold a bare one.
    String yaml = text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
    events = new Parse(settings).parseString(yaml).iterator();
  }

  /** A document's text, from UTF-8 or from the encoding that its byte order mark names. */
  public static String decode(byte[] bytes) {
    requireWithinLimit(bytes.length);
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw new Refusal(START, "this is not UTF-8 text", "save it with the encoding UTF-8");
    }
  }

  /** Parses one document, or throws a {@link Refusal} that points at the fault. */
  public static Node parse(String text) {
    requireWithinLimit(text.getBytes(StandardCharsets.UTF_8).length);
    return new Documents(text).root();
  }

  private static void requireWithinLimit(int bytes) {
    if (bytes > Limits.FLOW_BYTES) {
      throw new Refusal(
          START,
          "this is longer than the limit of " + Limits.FLOW_BYTES / 1024 + " KiB",
          "keep long lists of values in a dataset");
    }
  }

  private Node root() {
    try {
      events.next();
      if (events.next().getEventId() == Event.ID.StreamEnd) {
        throw new Refusal(START, "there is nothing in this document", null);
      }
      Node root = node(events.next(), 0);
      events.next();
      Event after = events.next();
      if (after.getEventId() != Event.ID.StreamEnd) {
        throw new Refusal(span(after), "a second document starts here", "keep one in each file");
      }
      return root;
    } catch (MarkedYamlEngineException e) {
      int at = offset(e.getProblemMark());
      throw new Refusal(
          new Span(at, at + 1),
          "this is not valid YAML: " + YamlFaults.inWords(e.getProblem()),
          hint(e));
    } catch (ReaderException e) {
      int at = offset(e.getPosition());
      String character = "U+%04X".formatted(e.getCodePoint());
      throw new Refusal(new Span(at, at + 1), "YAML cannot hold the character " + character, null);
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new Refusal(START, "this is not valid YAML: " + e.getMessage(), null);
    }
  }

  private String hint(MarkedYamlEngineException fault) {
    int at = offset(fault.getProblemMark());
    if (text.startsWith("\t", at)) {
      return "indent with spaces, not tabs";
    }
    return String.valueOf(fault.getProblem()).contains("escape")
        ? "put text that holds a backslash in single quotes"
        : "check the indentation and the brackets, and quote text that holds , : [ ] { } or #";
  }

  private Node node(Event event, int depth) {
    if (event instanceof AliasEvent alias) {
      Anchored anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw new Refusal(span(event), "no anchor has this name", "quote text that starts with *");
      }
      count(event, anchored.size, depth + anchored.depth);
      return anchored.node;
    }
    int sizeBefore = size;
    int deepestBefore = deepest;
    deepest = depth;
    count(event, 1, depth);
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar)
            : event instanceof MappingStartEvent ? mapping(event, depth) : sequence(event, depth);
    Anchored anchored = new Anchored(node, size - sizeBefore, deepest - depth);
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private void count(Event event, int nodes, int depth) {
    size += nodes;
    deepest = Math.max(deepest, depth);
    if (depth > Limits.NESTING) {
      throw new Refusal(span(event), "nested past the limit of " + Limits.NESTING, null);
    }
    if (size > Limits.FLOW_BYTES) {
      throw new Refusal(span(event), "aliases expand this document past its size limit", null);
    }
  }

  private Scalar scalar(ScalarEvent event) {
    Span span = span(event);
    if (event.getTag().isPresent() && !event.getTag().get().equals("tag:yaml.org,2002:str")) {
      // Otherwise `keep: ! done` would silently lose its "not".
      throw new Refusal(span, "YAML takes the ! for a tag", "put the whole value in quotes");
    }
    String value = event.getValue();
    Kind kind = event.isPlain() && event.getTag().isEmpty() ? kindOf(value) : Kind.TEXT;
    return new Scalar(value, kind, span, text.substring(span.start(), span.end()));
  }

  private static Kind kindOf(String plain) {
    return switch (plain) {
      case "", "~", "null", "Null", "NULL" -> Kind.NULL;
      case "true", "True", "TRUE", "false", "False", "FALSE" -> Kind.BOOLEAN;
      default -> {
        if (plain.length() > Limits.NUMBER_LENGTH || !DECIMAL.matcher(plain).matches()) {
          yield Kind.TEXT;
        }
        yield INTEGER.matcher(plain).matches() ? Kind.INTEGER : Kind.DECIMAL;
      }
    };
  }

  private Sequence sequence(Event start, int depth) {
    List<Node> items = new ArrayList<>();
    Event event = events.next();
    for (; event.getEventId() != Event.ID.SequenceEnd; event = events.next()) {
      items.add(node(event, depth + 1));
    }
    return new Sequence(List.copyOf(items), new Span(span(start).start(), span(event).end()));
  }

  private Mapping mapping(Event start, int depth) {
    List<Mapping.Entry> entries = new ArrayList<>();
    Set<String> keys = new HashSet<>();
    Event event = events.next();
    for (; event.getEventId() != Event.ID.MappingEnd; event = events.next()) {
      if (!(node(event, depth + 1) instanceof Scalar key)) {
        throw new Refusal(span(event), "a key must be plain text", null);
      }
      if (!keys.add(key.text())) {
        throw new Refusal(key.span(), "\"" + key.text() + "\" is given twice", "remove one");
      }
      entries.add(new Mapping.Entry(key, node(events.next(), depth + 1)));
    }
    return new Mapping(List.copyOf(entries), new Span(span(start).start(), span(event).end()));
  }

  private Span span(Event event) {
    return new Span(offset(event.getStartMark()), offset(event.getEndMark()));
  }

  private int offset(Optional<Mark> mark) {
    return offset(mark.map(Mark::getIndex).orElse(0));
  }

  private int offset(int codePoint) {
    return offsetOfCodePoint[Math.min(codePoint, offsetOfCodePoint.length - 1)];
  }
}
