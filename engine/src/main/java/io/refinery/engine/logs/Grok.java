package io.refinery.engine.logs;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Regex;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A regular expression in which {@code %{NAME:column}} stands for a named pattern. */
public final class Grok implements LineParser {
  private static final Pattern REFERENCE =
      Pattern.compile("%\\{(\\w+)(?::([^:}]+))?(?::(\\w+))?\\}");
  private static final String GROUP = "grok__";
  private static final Map<String, String> LIBRARY = library();

  private final Map<String, String> own;
  private final Span at;
  private final List<Column> named = new ArrayList<>();
  private final Pattern pattern;
  private final List<Capture> captures;
  private final List<String> names;

  /** A column may have a group in each of several alternatives. */
  private record Capture(
      Column column, Function<String, @Nullable Object> conversion, List<Integer> groups) {}

  /** Takes a pattern and those of the user's own that it may name, or throws a {@link Refusal}. */
  public Grok(String text, Map<String, String> own, Span at) {
    this.own = own;
    this.at = at;
    StringBuilder expanded = new StringBuilder();
    expand(text, 0, expanded);
    pattern = Regex.of(expanded.toString(), at).pattern();
    Map<String, Capture> byName = new LinkedHashMap<>();
    pattern.namedGroups().entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(
            group -> {
              Column column = columnOf(group.getKey());
              byName
                  .computeIfAbsent(
                      column.name(),
                      name -> new Capture(column, conversionTo(column.type()), new ArrayList<>()))
                  .groups
                  .add(group.getValue());
            });
    if (byName.isEmpty()) {
      throw new Refusal(at, "the pattern names no column", "name each part, as in %{IP:client}");
    }
    captures = List.copyOf(byName.values());
    names = List.copyOf(byName.keySet());
  }

  /** The names of the built-in patterns. */
  public static Set<String> builtIn() {
    return LIBRARY.keySet();
  }

  @Override
  public List<Column> columns() {
    return captures.stream().map(Capture::column).toList();
  }

  @Override
  public Object parse(String line, @Nullable Instant written) {
    Matcher match = pattern.matcher(line);
    if (!match.find()) {
      return Failure.of(line, "does not match the pattern");
    }
    List<@Nullable Object> values = new ArrayList<>(captures.size());
    for (Capture capture : captures) {
      String text = null;
      for (int group : capture.groups) {
        text = text == null ? match.group(group) : text;
      }
      Object value = text == null ? null : capture.conversion.apply(text);
      if (value instanceof Failure) {
        return value;
      }
      values.add(value);
    }
    return new Parsed(names, values);
  }

  /** A timestamp may be in either form that the patterns of times with a year and a zone match. */
  private static Function<String, @Nullable Object> conversionTo(Type type) {
    Conversion conversion = Conversion.to(type);
    if (type != Type.TIMESTAMP) {
      return conversion::apply;
    }
    return text -> {
      Object time =
          text.indexOf('/') > 0 ? AccessLog.time(text) : conversion.apply(text.replace(',', '.'));
      return time instanceof Instant ? time : conversion.apply(text);
    };
  }

  private Column columnOf(String group) {
    int index =
        group.matches(GROUP + "[0-9]{1,5}")
            ? Integer.parseInt(group.substring(GROUP.length()))
            : named.size();
    return index < named.size() ? named.get(index) : new Column(group, Type.STRING);
  }

  private void expand(String text, int depth, StringBuilder out) {
    int copied = 0;
    for (Matcher reference = REFERENCE.matcher(text); reference.find(); copied = reference.end()) {
      String name = reference.group(1);
      String definition = own.getOrDefault(name, LIBRARY.get(name));
      if (definition == null) {
        List<String> known = Stream.concat(own.keySet().stream(), builtIn().stream()).toList();
        throw new Refusal(at, "there is no pattern called " + name, Spelling.suggest(name, known));
      } else if (depth == Limits.NESTING || out.length() > Limits.PATTERN_LENGTH) {
        throw new Refusal(
            at,
            "the pattern " + name + " names itself, or makes the whole too large",
            "keep it within " + Limits.PATTERN_LENGTH + " characters, with all names written out");
      }
      out.append(text, copied, reference.start());
      if (reference.group(2) == null) {
        out.append("(?:");
      } else {
        out.append("(?P<" + GROUP).append(named.size()).append('>');
        named.add(new Column(reference.group(2), type(reference.group(3))));
      }
      expand(definition, depth + 1, out);
      out.append(')');
    }
    out.append(text, copied, text.length());
  }

  private Type type(@Nullable String name) {
    return switch (name == null ? "string" : name) {
      case "string" -> Type.STRING;
      case "int", "long", "integer" -> Type.INTEGER;
      case "float", "double" -> Type.DOUBLE;
      case "decimal" -> Type.DECIMAL;
      case "boolean" -> Type.BOOLEAN;
      case "timestamp" -> Type.TIMESTAMP;
      default ->
          throw new Refusal(
              at,
              "a part cannot be read as " + name,
              "write int, float, decimal, boolean or timestamp");
    };
  }

  private static Map<String, String> library() {
    try (InputStream in =
        Objects.requireNonNull(Grok.class.getResourceAsStream("grok-patterns.txt"))) {
      Map<String, String> patterns = new LinkedHashMap<>();
      new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .map(line -> line.split(" +", 2))
          .forEach(sides -> patterns.put(sides[0], sides[1]));
      return Collections.unmodifiableMap(patterns);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
