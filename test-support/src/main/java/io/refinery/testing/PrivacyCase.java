package io.refinery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A flow that hides one field, and records that try to get its values past it, from a seed. */
public final class PrivacyCase {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int USUAL_RECORDS = 3;
  private static final int RECORDS = 30;

  /** What a producer does to a record. */
  public enum Change {
    NONE,
    RECASED,
    TWIN,
    RENAMED_ALIKE,
    RENAMED_UNLIKE,
    NESTED,
    COPIED,
    IN_TEXT,
    IN_HEADER,
    DELETED
  }

  private enum Place {
    TOP,
    OBJECT,
    LIST
  }

  private enum Key {
    ID,
    VALUE,
    CAPITALS,
    PREFIXED,
    ESCAPED,
    JSON,
    MIXED
  }

  /**
   * One record. A tombstone has no value.
   *
   * @param secret the digits that make its hidden value its own
   */
  public record Sent(
      int id,
      Change change,
      String secret,
      String key,
      @Nullable String value,
      Map<String, String> headers) {}

  public final List<Sent> records = new ArrayList<>();

  private final Random random;
  private final String field;
  private final Place place;
  private final Key key;
  private final List<String> above = new ArrayList<>();
  private final List<String> below = new ArrayList<>();
  private final boolean inBlock;
  private final String hiding;
  private String column;

  public PrivacyCase(long seed, boolean hasSecret) {
    random = new Random(seed * 7_919);
    field = pick("email", "contact", "ssn", "card_number");
    place = pick(Place.values());
    key = pick(Key.values());
    column =
        switch (place) {
          case TOP -> field;
          case OBJECT -> "user." + field;
          case LIST -> "items[*]." + field;
        };
    addStepsAbove();
    hiding =
        hasSecret && random.nextBoolean()
            ? "op: pseudonymize, secret: test"
            : "op: mask" + pick("", ", width: 3", ", keep_end: 2");
    inBlock = random.nextInt(4) == 0;
    addStepsBelow();
    for (int id = 0; id < RECORDS; id++) {
      add(id, id < USUAL_RECORDS ? Change.NONE : pick(Change.values()));
    }
  }

  /** The flow, which writes the topics OUT and OUT.keyed. */
  public String flow(String name, String in, String out) {
    return flow(name, in, out, "{%s, column: '%s'}".formatted(hiding, column));
  }

  /** The same with a step that blanks the one column, and knows nothing of privacy. */
  public String flowThatOnlyBlanks() {
    String top = column.replaceFirst("[.\\[].*", "");
    return flow("flow", "in", "out", "{op: formula, column: %s, expression: '0'}".formatted(top));
  }

  private String flow(String name, String in, String out, String step) {
    List<String> steps = new ArrayList<>(above);
    steps.add(inBlock ? "{op: hide}" : step);
    steps.addAll(below);
    return """
        name: %s
        blocks: [{name: hide, description: Hides., technology: steps, code: [%s]}]
        source: {topic: %s}
        steps: [%s]
        targets: [{topic: %s}, {topic: %5$s.keyed, key: record_key()}]
        """
        .formatted(name, step, in, String.join(", ", steps), out);
  }

  /** The changes whose hidden values stand in the text, in any case or punctuation. */
  public Set<Change> leakedIn(String text) {
    String plain = text.replaceAll("[-\\s]", "");
    Set<Change> leaked = EnumSet.noneOf(Change.class);
    records.stream()
        .filter(sent -> plain.contains(sent.secret))
        .forEach(sent -> leaked.add(sent.change));
    return leaked;
  }

  /** The lines of the text that hold a hidden value. */
  public List<String> leakingLines(String text) {
    return text.lines().filter(line -> !leakedIn(line).isEmpty()).toList();
  }

  /** Whether the flow has no reason to reject it. */
  public static boolean mustPass(Sent sent) {
    return !Set.of(Change.RENAMED_ALIKE, Change.RENAMED_UNLIKE, Change.NESTED)
        .contains(sent.change);
  }

  private void addStepsAbove() {
    int choice = random.nextInt(4);
    if (place == Place.TOP && choice == 0) {
      above.add("{op: change_case, column: %s, to: upper}".formatted(field));
    } else if (place == Place.TOP && choice == 1) {
      above.add("{op: rename, column: %s, to: who}".formatted(field));
      column = "who";
    } else if (place == Place.OBJECT && choice == 0) {
      above.add("{op: rename, column: user, to: person}");
      column = "person." + field;
    } else if (place == Place.LIST && choice == 0) {
      above.add("{op: explode, column: items}");
      column = "items." + field;
    }
    if (random.nextInt(4) == 0) {
      above.add("{op: deduplicate, id: before, column: id, within: 1h}");
    }
  }

  private void addStepsBelow() {
    if (random.nextInt(3) == 0) {
      below.add("{op: deduplicate, id: after, column: id, within: 1h}");
    }
    if (random.nextInt(3) == 0) {
      below.add("{op: formula, column: was, expression: \"coalesce(header('from'), '')\"}");
    }
  }

  private void add(int id, Change change) {
    if (change == Change.DELETED) {
      Sent row = records.get(random.nextInt(USUAL_RECORDS));
      records.add(new Sent(row.id, change, row.secret, row.key, null, Map.of()));
      return;
    }
    String secret = String.valueOf(100_000_000 + random.nextInt(900_000_000));
    String value =
        switch (field) {
          case "ssn" -> secret.replaceFirst("(...)(..)", "$1-$2-");
          case "card_number" -> "C" + secret + "X";
          default -> "p" + secret + "@example.org";
        };
    Map<String, Object> holder = new LinkedHashMap<>();
    Map<String, Object> record = new LinkedHashMap<>(Map.of("id", (long) id));
    Map<String, String> headers = new LinkedHashMap<>(Map.of("trace", "t" + id));
    switch (change) {
      case RECASED -> holder.put(field.toUpperCase(Locale.ROOT), value);
      case RENAMED_ALIKE -> holder.put(pick(field + "_value", "primary_" + field), value);
      case RENAMED_UNLIKE -> holder.put("f" + random.nextInt(100), value);
      case NESTED -> record.put("profile", Map.of("details", List.of(Map.of(field, value))));
      default -> holder.put(field, value);
    }
    switch (change) {
      case TWIN -> holder.put(field.toUpperCase(Locale.ROOT).replace('_', '-'), value);
      case COPIED -> record.put("login" + random.nextInt(3), value);
      case IN_TEXT -> record.put("note", "reach me at " + value + ", please");
      case IN_HEADER -> headers.put(pick("from", "x-" + field), pick(value, "<" + value + ">"));
      default -> {}
    }
    switch (place) {
      case TOP -> record.putAll(holder);
      case OBJECT -> record.put("user", holder);
      case LIST -> record.put("items", List.of(holder));
    }
    records.add(
        new Sent(
            id, change, secret, keyOf(id, value), JSON.valueToTree(record).toString(), headers));
  }

  private String keyOf(int id, String value) {
    return switch (key) {
      case ID -> "k" + id;
      case VALUE -> value;
      case MIXED -> id % 3 == 1 ? value : "k" + id;
      case CAPITALS -> value.toUpperCase(Locale.ROOT);
      case PREFIXED -> "shop:" + value;
      case ESCAPED -> URLEncoder.encode(value, UTF_8);
      case JSON -> "{\"shop\":7,\"of\":\"" + value + "\"}";
    };
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
