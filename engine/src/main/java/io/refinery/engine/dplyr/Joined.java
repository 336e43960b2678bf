package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.engine.dataset.DatasetRows;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows with a dataset's columns added. A name that both sides have gets a suffix on each. */
final class Joined {
  private final RowSchema own;
  private final Matches matches;
  private final List<String> suffixes;
  private final boolean keepsUnmatched;
  private final DatasetRows rows;
  private final RowSchema theirs;
  private final int[] positions;
  private final PerShape<Shape> shapes = new PerShape<>(this::widen);

  Joined(RowSchema own, Matches matches, List<String> suffixes, boolean keepsUnmatched) {
    this.own = own;
    this.matches = matches;
    this.suffixes = suffixes;
    this.keepsUnmatched = keepsUnmatched;
    RowSchema all = matches.dataset().rowSchema();
    rows = matches.dataset().rows();
    theirs = all.without(column -> matches.datasetKeys().contains(column.name()));
    positions = theirs.names().stream().mapToInt(all.shape()::find).toArray();
  }

  RowSchema rowSchema() {
    Shape names = widen(own.shape());
    List<Column> columns = new ArrayList<>();
    Stream.concat(own.columns().stream(), theirs.columns().stream())
        .forEach(column -> columns.add(column.withName(names.name(columns.size()))));
    return new RowSchema(columns, own.extent());
  }

  List<Column> added() {
    return rowSchema().columns().stream().skip(own.columns().size()).toList();
  }

  /** Makes a row for each match, and tells of those matches. */
  Outcome apply(Row row, IntConsumer matched) {
    int[] found = matches.of(row, Limits.JOIN_MATCHES + 1);
    if (found.length == 0 && !keepsUnmatched) {
      return Outcome.DROP;
    } else if (found.length > Limits.JOIN_MATCHES) {
      return new Outcome.Rejected(
          null, "it matches more than " + Limits.JOIN_MATCHES + " rows of the dataset");
    }
    row.reshape(shapes.of(row.shape()));
    for (int match : found) {
      matched.accept(match);
    }
    if (found.length > 1) {
      return new Outcome.Rows(
          IntStream.of(found).mapToObj(match -> fill(row.copy(), rows.values(match))).toList());
    }
    fill(row, found.length == 0 ? null : rows.values(found[0]));
    return Outcome.KEEP;
  }

  /** A right or full join, where the dataset's rows that nothing matched come last. */
  WholeAction withUnmatchedOfDataset() {
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final BitSet matched = new BitSet();

          @Override
          public void add(Row row) {
            onward.pass(row, apply(row, matched::set));
          }

          @Override
          public void finish() {
            IntStream.range(0, rows.count())
                .filter(number -> !matched.get(number))
                .forEach(number -> onward.pass(alone(number), Outcome.KEEP));
          }
        };
  }

  private Row alone(int number) {
    List<@Nullable Object> values = rows.values(number);
    Shape shape = shapes.of(own.shape());
    Row row = Row.of(shape, Collections.nCopies(shape.size(), null), new Origin.Made(number + 1L));
    for (int key = 0; key < matches.ownKeys().size(); key++) {
      row.set(
          own.shape().find(matches.ownKeys().get(key)),
          rows.reader(matches.datasetKeys().get(key)).apply(values));
    }
    return fill(row, values);
  }

  private Row fill(Row row, @Nullable List<@Nullable Object> values) {
    int first = row.shape().size() - positions.length;
    for (int i = 0; i < positions.length; i++) {
      row.set(first + i, values == null ? null : values.get(positions[i]));
    }
    return row;
  }

  private Shape widen(Shape shape) {
    Set<String> taken = new HashSet<>();
    Stream.of(own.names(), shape.names(), theirs.names())
        .flatMap(List::stream)
        .map(Text::fold)
        .forEach(taken::add);
    List<String> left = new ArrayList<>();
    for (String name : shape.names()) {
      boolean clashes =
          theirs.find(name) != null && matches.ownKeys().stream().noneMatch(name::equalsIgnoreCase);
      left.add(clashes ? suffixed(name, suffixes.get(0), taken) : name);
    }
    List<String> right = new ArrayList<>();
    for (String name : theirs.names()) {
      boolean clashes = own.find(name) != null || shape.find(name) != Shape.ABSENT;
      boolean isKey = matches.ownKeys().stream().anyMatch(name::equalsIgnoreCase);
      // A key keeps its name, so its namesake needs a suffix even where none was asked for.
      String suffix = isKey && suffixes.get(1).isEmpty() ? ".y" : suffixes.get(1);
      right.add(clashes ? suffixed(name, suffix, taken) : name);
    }
    return shape.named(left).with(right);
  }

  private static String suffixed(String name, String suffix, Set<String> taken) {
    String longer = name + suffix;
    while (!suffix.isEmpty() && !taken.add(Text.fold(longer))) {
      longer += suffix;
    }
    return longer;
  }
}
