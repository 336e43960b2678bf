package io.refinery.engine.plan;

import io.refinery.engine.plan.KeyTracer.Absence;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out under which keys a target holds the rows that a flow makes of one source row. */
final class KeyFinder {
  private static final int MOST_SHAPES_REMEMBERED = 64;

  /** The keys that were found, and why some were not. */
  record Found(Set<Deletion> deletions, @Nullable Unknown unknown) {
    static Found not(Unknown unknown) {
      return new Found(Set.of(), unknown);
    }
  }

  private final KeyTracer tracer;
  private final TargetKey key;
  private final @Nullable Stage summary;
  private final @Nullable Unknown needs;
  private final Set<Deletion> whateverTheRecord;
  private final Map<List<String>, Shape> shapes = new ConcurrentHashMap<>();

  /** The inputs are all the source's columns that the flow knows of. */
  KeyFinder(KeyTracer tracer, TargetKey key, List<String> inputs) {
    this.tracer = tracer;
    this.key = key;
    summary = tracer.last(Footprint.Trait.SUMMARIZES);
    List<Unknown.Lacking> nothing = inputs.stream().map(Unknown.Lacking::of).toList();
    Found ofNothing = ofSource(Row.of(Shape.of(inputs), nothing, new Origin.Numbered(1)));
    needs = ofNothing.unknown;
    whateverTheRecord = ofNothing.deletions;
  }

  TargetKey key() {
    return key;
  }

  /** The source's column that the key is made from, if there is just one. */
  @Nullable String onlyColumn() {
    return needs instanceof Unknown.Lacking lacking && lacking.columns().size() == 1
        ? lacking.columns().iterator().next()
        : null;
  }

  /** Whether the key is made from a source's column that a record's key does not have. */
  boolean needsMoreThan(@Nullable Object recordKey) {
    return needs instanceof Unknown.Lacking lacking
        && !(recordKey instanceof Map<?, ?> columns
            && columns.keySet().containsAll(lacking.columns()));
  }

  /** Whether these keys owe nothing to the record that they were found for. */
  boolean isConstant(Found found) {
    return found.unknown == null && found.deletions.equals(whateverTheRecord);
  }

  /** Why no delete could ever find its row, if none could. */
  @Nullable String obstacle() {
    return needs instanceof Unknown.OutOfReach beyond ? beyond.reason() : null;
  }

  /** For a source row, of which some columns may be missing. It is left as it is. */
  Found ofSource(Row row) {
    return summary == null
        ? find(row, 0, Absence.UNKNOWN)
        : Found.not(
            new Unknown.OutOfReach("step \"" + summary.id() + "\", whose rows are made of many"));
  }

  /** For a whole row that has come as far as this stage. What goes into a summary has no key. */
  Found onwards(Row row, int stage) {
    return summary != null && stage <= summary.index()
        ? new Found(Set.of(), null)
        : find(row, stage, Absence.NULL);
  }

  /** For a record's key: an object of columns, or the value of the one column that is needed. */
  Found ofRecordKey(Origin origin) {
    return ofKey(origin.key(), origin);
  }

  Found ofKey(@Nullable Object given, Origin origin) {
    return ofKey(given, origin, UnaryOperator.identity());
  }

  /** The same, where a key of one value is only a part of its column. */
  Found ofKey(@Nullable Object given, Origin origin, UnaryOperator<Object> asColumn) {
    if (given instanceof Map<?, ?> columns) {
      List<String> names = columns.keySet().stream().map(String::valueOf).toList();
      return ofColumns(names, new ArrayList<>(columns.values()), origin);
    } else if (given == null) {
      return unfit("its record has no key");
    } else if (given instanceof String text && looksEncoded(text)) {
      return unfit("its key is not plain text; give the source key_format: json or avro");
    }
    if (!(needs instanceof Unknown.Lacking lacking)) {
      return ofColumns(List.of(), List.of(), origin);
    }
    if (lacking.columns().size() > 1) {
      return unfit(
          "its key is one value, and the key there needs " + String.join(", ", lacking.columns()));
    }
    return ofValue(List.copyOf(lacking.columns()), given, origin, asColumn);
  }

  /** A key in text does not say whether its column held 42 or "42", so both are tried. */
  private Found ofValue(
      List<String> column, Object value, Origin origin, UnaryOperator<Object> asColumn) {
    Found asGiven = ofColumns(column, List.of(asColumn.apply(value)), origin);
    if (!(value instanceof String text
        && Json.parse(text) instanceof Number number
        && Values.text(number).equals(text))) {
      return asGiven;
    }
    Found asNumber = ofColumns(column, List.of(asColumn.apply(number)), origin);
    if (asNumber.unknown != null || asGiven.unknown != null) {
      return asNumber.unknown == null ? asNumber : asGiven;
    }
    return canonical(asGiven).equals(canonical(asNumber))
        ? asGiven
        : unfit(
            "its key, %s, leads to one row as text and another as a number; declare the type of %s under the source's columns"
                .formatted(text, Values.quote(column.get(0))));
  }

  private Found ofColumns(List<String> names, List<?> values, Origin origin) {
    if (shapes.size() > MOST_SHAPES_REMEMBERED) {
      shapes.clear();
    }
    return ofSource(Row.of(shapes.computeIfAbsent(names, Shape::of), values, origin));
  }

  private Found find(Row row, int stage, Absence absence) {
    Set<Deletion> deletions = new LinkedHashSet<>();
    Unknown unknown = null;
    List<Row> rows = key.isTheRecords() ? List.of(row) : tracer.follow(row.copy(), stage, absence);
    for (Row made : rows) {
      Object found = key.deletionOf(made, absence);
      if (found instanceof Deletion deletion) {
        deletions.add(deletion);
      } else {
        unknown = Unknown.both(unknown, (Unknown) found);
      }
    }
    return new Found(deletions, unknown);
  }

  private static List<String> canonical(Found found) {
    return found.deletions.stream()
        .flatMap(
            each ->
                each.key() instanceof Map<?, ?> columns
                    ? columns.values().stream().map(Object.class::cast)
                    : Stream.ofNullable(each.key()))
        .map(Keys::canonical)
        .toList();
  }

  private static boolean looksEncoded(String key) {
    return key.startsWith("\0") || (key.startsWith("{") && Json.parse(key) instanceof Map);
  }

  private static Found unfit(String reason) {
    return Found.not(new Unknown.Unfit(new Reject(Reject.SOURCE, null, reason)));
  }
}
