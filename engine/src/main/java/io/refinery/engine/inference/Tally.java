package io.refinery.engine.inference;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.TimePattern;
import io.refinery.engine.value.Values;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the values of one column look like. It takes the same memory for any number of them. */
public final class Tally {
  private static final Form[] FORMS = Form.values();
  private static final int LONGEST_EXAMPLE = 200;

  private final String name;
  private final Set<String> nulls;
  private final long[] counts = new long[FORMS.length];
  private final @Nullable String[] examples = new String[FORMS.length];
  private final Map<Type, Long> stored = new EnumMap<>(Type.class);
  private long texts;
  private @Nullable DateOrders dates;

  Tally(String name, Set<String> nulls) {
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
    count(form, text);
    if (form == Form.OTHER_DATE) {
      dates = dates == null ? new DateOrders() : dates;
      dates.add(text);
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

  private void count(Form form, String example) {
    if (counts[form.ordinal()]++ == 0) {
      examples[form.ordinal()] = example.substring(0, Math.min(example.length(), LONGEST_EXAMPLE));
    }
  }

  String name() {
    return name;
  }

  boolean has(Form form) {
    return counts[form.ordinal()] > 0;
  }

  long count(Predicate<Form> which) {
    return Arrays.stream(FORMS).filter(which).mapToLong(form -> counts[form.ordinal()]).sum();
  }

  /** How many values are neither null nor a marker for it. */
  long values() {
    return count(form -> form != Form.MARKER);
  }

  @Nullable String example(Predicate<Form> which) {
    return Arrays.stream(FORMS)
        .filter(form -> has(form) && which.test(form))
        .findFirst()
        .map(form -> examples[form.ordinal()])
        .orElse(null);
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
