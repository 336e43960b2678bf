package io.refinery.engine.inference;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimePattern;
import io.refinery.engine.value.Values;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the values of one column look like. It takes the same memory for any number of them. */
public final class Tally {
  private static final int LONGEST_EXAMPLE = 200;

  private static final class Seen {
    final String example;
    long count;

    Seen(String first) {
      example = first.substring(0, Math.min(first.length(), LONGEST_EXAMPLE));
    }
  }

  private final String name;
  private final Set<String> nulls;

  /** A power of two. */
  private final int readPerDoubling;

  private final Map<Form, Seen> seen = new EnumMap<>(Form.class);
  private final Map<Type, Long> stored = new EnumMap<>(Type.class);
  private final TextCensus census = new TextCensus();
  private final Fractions fractions = new Fractions();
  private long texts;
  private @Nullable DateOrders dates;

  Tally(String name, Set<String> nulls) {
    this(name, nulls, 8);
  }

  private Tally(String name, Set<String> nulls, int readPerDoubling) {
    this.readPerDoubling = readPerDoubling;
    this.name = name;
    this.nulls = nulls;
  }

  /** Counts a text. Nulls need no counting. */
  public void add(String text) {
    if (!nulls.isEmpty() && nulls.contains(text)) {
      return;
    }
    texts++;
    Form form = Form.of(text);
    long before = count(form, text);
    if (form == Form.TEXT && isReadClosely(before)) {
      census.add(text, stride(before));
    } else if (form == Form.POINT_DECIMAL || form == Form.POINT_OR_GROUP) {
      addFraction(Text.strip(text).replace('−', '-'));
    } else if (form == Form.OTHER_DATE) {
      dates = dates == null ? new DateOrders() : dates;
      dates.add(text);
    }
  }

  /** Counts UTF-8 text whose form is plain to see. If not, it is for {@link #add}. */
  public boolean addIfObvious(byte[] text, int from, int to) {
    Form form = nulls.isEmpty() ? ObviousForm.of(text, from, to) : null;
    Seen known = form == null ? null : seen.get(form);
    if (known == null) {
      return false;
    } else if (form == Form.TEXT && isReadClosely(known.count)) {
      census.add(new String(text, from, to - from, UTF_8), stride(known.count));
    } else if (form == Form.POINT_DECIMAL || form == Form.POINT_OR_GROUP) {
      fractions.add(text, from, to);
    }
    known.count++;
    texts++;
    return true;
  }

  private boolean isReadClosely(long before) {
    return (before & (stride(before) - 1)) == 0;
  }

  /** Of the texts that have no other form, a few are read closely each time that they double. */
  private long stride(long before) {
    return Math.max(
        1, Long.highestOneBit(before) >>> Integer.numberOfTrailingZeros(readPerDoubling));
  }

  private void addFraction(String number) {
    if (number.indexOf('e') < 0 && number.indexOf('E') < 0) {
      fractions.add(number.getBytes(US_ASCII), 0, number.length());
    }
  }

  /** An empty tally for the same column, which another thread may fill. */
  public Tally fresh() {
    return new Tally(name, nulls, readPerDoubling);
  }

  /**
   * The same for one of many later parts of an input, which together need fewer close looks each.
   */
  public Tally freshForLaterPart() {
    return new Tally(name, nulls, 1);
  }

  /** Takes over the counts of values that came after these. */
  public void addAll(Tally later) {
    texts += later.texts;
    census.addAll(later.census);
    fractions.addAll(later.fractions);
    later.stored.forEach((type, count) -> stored.merge(type, count, Long::sum));
    later.seen.forEach(
        (form, theirs) ->
            seen.computeIfAbsent(form, first -> new Seen(theirs.example)).count += theirs.count);
    if (dates == null) {
      dates = later.dates;
    } else if (later.dates != null) {
      dates.narrowTo(later.dates);
    }
  }

  /** Counts a value that came with a type other than string. */
  public void addTyped(Type type) {
    stored.merge(type, 1L, Long::sum);
    count(
        switch (type) {
          case INTEGER -> Form.INTEGER;
          case DECIMAL, DOUBLE -> Form.POINT_DECIMAL;
          case BOOLEAN -> Form.BOOLEAN;
          case DATE -> Form.DATE;
          case TIME -> Form.TIME;
          case TIMESTAMP -> Form.TIMESTAMP;
          default -> Form.TEXT;
        },
        Values.describe(type));
  }

  /** Gives the number of those that came before. */
  private long count(Form form, String example) {
    Seen known = seen.get(form);
    if (known == null) {
      known = new Seen(example);
      seen.put(form, known);
    }
    return known.count++;
  }

  Fractions fractions() {
    return fractions;
  }

  /** What the texts spell. The first of each form stands for the rest. */
  TextCensus census() {
    TextCensus all = new TextCensus();
    seen.forEach(
        (form, each) -> {
          if (form != Form.TEXT && stored.isEmpty()) {
            all.add(each.example, each.count);
          }
        });
    all.addAll(census);
    return all;
  }

  boolean hasFarOffDates() {
    return dates != null && dates.areFarOff();
  }

  /** How many forms of value it has met. Its type seldom changes unless this does. */
  public int forms() {
    return seen.size();
  }

  String name() {
    return name;
  }

  boolean has(Form form) {
    return seen.containsKey(form);
  }

  long count(Predicate<Form> which) {
    return seen(which).mapToLong(each -> each.count).sum();
  }

  /** How many values are neither null nor a marker for it. */
  long values() {
    return count(form -> form != Form.MARKER);
  }

  @Nullable String example(Predicate<Form> which) {
    return seen(which).findFirst().map(each -> each.example).orElse(null);
  }

  private Stream<Seen> seen(Predicate<Form> which) {
    return seen.entrySet().stream()
        .filter(each -> which.test(each.getKey()))
        .map(Map.Entry::getValue);
  }

  boolean hasText() {
    return texts > 0;
  }

  /** The type of the values as they are stored. */
  Type storedType() {
    Stream<Type> text = hasText() ? Stream.of(Type.STRING) : Stream.empty();
    return Stream.concat(text, stored.keySet().stream()).reduce(Type::or).orElse(Type.ANY);
  }

  List<TimePattern> dateFormats() {
    return dates == null ? List.of() : dates.fitting();
  }

  @Nullable TimePattern dateFormat() {
    return dates == null ? null : dates.settled();
  }
}
