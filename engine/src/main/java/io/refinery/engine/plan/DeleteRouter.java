package io.refinery.engine.plan;

import static java.util.stream.Collectors.groupingBy;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes deletes, tombstones and filtered rows to the {@link Deletes} of each line that they
 * concern.
 */
final class DeleteRouter {
  static final DeleteRouter NONE = new DeleteRouter(List.of());
  static final int NO_ROUTE = -1;

  private final List<Line> all;
  private final List<Line> observant;
  private final List<Line> ofFiltered;
  private final Map<Integer, List<Line>> bySource;
  private final Map<Integer, List<LineChoice>> exitsBySource = new HashMap<>();

  DeleteRouter(List<Line> all) {
    this.all = all;
    observant = all.stream().filter(line -> line.deletes().isObservant()).toList();
    ofFiltered = all.stream().filter(line -> line.deletes().followFilters()).toList();
    bySource = all.stream().collect(groupingBy(Line::source));
    bySource.forEach((source, lines) -> exitsBySource.put(source, LineChoice.byTargets(lines)));
  }

  /** Learns from a source row what the key of a later tombstone stands for. */
  void observe(Row row) {
    for (int place = 0; place < observant.size(); place++) {
      Line line = observant.get(place);
      if (line.source() == row.origin().source()) {
        line.deletes().observe(row);
      }
    }
  }

  boolean followFilters() {
    return !ofFiltered.isEmpty();
  }

  /** The lines by which a source's rows reach a stage. */
  List<Line> from(int source, Stage stage) {
    return from(source).stream().filter(line -> line.passes(stage)).toList();
  }

  List<Integer> targetsKeyedOtherwise(Origin origin) {
    return from(origin.source()).stream()
        .flatMap(line -> line.deletes().keyedOtherwise(origin.decodedKey()).stream())
        .distinct()
        .toList();
  }

  Compaction compactionOf(int target) {
    List<Line> lines =
        all.stream().filter(line -> line.deletes().targets().contains(target)).toList();
    List<Compaction> each =
        lines.stream().map(line -> line.deletes().compactionOf(target)).toList();
    // Two sources, or two copies of a record, may give different rows the same key.
    boolean oneRow =
        lines.stream().map(line -> List.of(line.source(), line.forks())).distinct().count() == 1;
    return new Compaction(
        oneRow && each.stream().allMatch(Compaction::isHarmless),
        each.stream().map(Compaction::sharedAt).filter(Objects::nonNull).findFirst().orElse(null));
  }

  /** Does all that an event calls for but refine its row. Returns whether that is left to do. */
  boolean admit(Row row, ChangeEvent change, RowListener listener) {
    String fault = change.fault();
    if (fault != null) {
      listener.rejected(row, new Reject(Reject.SOURCE, null, fault));
    } else if (change.kind() == ChangeEvent.Kind.TRUNCATE) {
      truncate(row, listener);
    } else if (change.kind() == ChangeEvent.Kind.SIGNAL) {
      listener.filtered(row);
    } else if (change.kind() == ChangeEvent.Kind.DELETE) {
      delete(row, change, listener, (deletes, to) -> deletes.delete(row, change, to));
    } else {
      return admitRow(row, change, listener);
    }
    return false;
  }

  void tombstone(Origin origin, RowListener listener) {
    Row row = Row.of(Shape.EMPTY, List.of(), origin);
    delete(row, null, listener, (deletes, to) -> deletes.tombstone(origin, to));
  }

  /** A stage dropped the row, or sent it down one route and so kept it from the others. */
  void dropped(Row row, Stage stage, int route, RowListener listener) {
    if (followFilters()) {
      Predicate<Line> below = line -> line.stages().getOrDefault(stage.index(), route) != route;
      stopPassing(
          open(row, below, listener),
          listener,
          (deletes, to) -> deletes.dropped(row, stage.index() + 1, to));
    }
  }

  /** The row came to these edges, and only these of their targets want it. */
  void routed(Row row, List<FlowEdge> exit, List<Delivery> deliveries, RowListener listener) {
    if (followFilters()) {
      stopPassing(
          open(row, each -> each.exit().equals(exit), listener),
          listener,
          (deletes, to) -> deletes.routed(row, deliveries, to));
    }
  }

  /** Lines that lead to one target and hide the same delete a key there once. */
  private static void stopPassing(
      List<Line> lines, RowListener listener, BiConsumer<Deletes, RowListener> finding) {
    Set<List<Object>> seen = new HashSet<>();
    RowListener once =
        lines.size() == 1
            ? listener
            : new ForwardingListener(listener) {
              @Override
              public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
                List<Deletion> fresh =
                    deletions.stream()
                        .filter(each -> seen.add(List.of(each, hidden.names())))
                        .toList();
                if (!fresh.isEmpty()) {
                  listener.deleted(row, fresh, hidden);
                }
              }
            };
    lines.forEach(line -> finding.accept(line.deletes(), line.reportingTo(once, line.hidden())));
  }

  /** What must not be deleted for a sibling of this row, which waits at a stage. */
  List<Deletion> sparedAt(Row row, Stage stage) {
    return ofFiltered.stream()
        .filter(line -> line.passes(stage))
        .flatMap(line -> line.deletes().spared(row, stage.index(), target -> true).stream())
        .toList();
  }

  /** The same, for a row that goes to these targets. */
  List<Deletion> sparedIn(Row row, List<Delivery> deliveries) {
    IntPredicate reached = target -> deliveries.stream().anyMatch(to -> to.target() == target);
    return ofFiltered.stream()
        .flatMap(line -> line.deletes().spared(row, Integer.MAX_VALUE, reached).stream())
        .toList();
  }

  /** The keys under which the targets would hold a row that leaves this stage. */
  Set<Deletion> keysAfter(Row row, Stage stage) {
    Set<Deletion> keys = new LinkedHashSet<>();
    all.stream()
        .filter(line -> line.passes(stage))
        .forEach(line -> keys.addAll(line.deletes().keysOf(row, stage.index() + 1)));
    return keys;
  }

  private boolean admitRow(Row row, ChangeEvent change, RowListener listener) {
    for (LineChoice exit : exitsOf(row)) {
      exit.formerKeys(row, change, listener);
    }
    if (!change.unavailable().isEmpty()) {
      for (Line line : from(row.origin().source())) {
        Reject reject = line.deletes().neededStandIn(row, change);
        if (reject != null) {
          listener.rejected(row, reject);
          return false;
        }
      }
    }
    return true;
  }

  private void delete(
      Row row,
      @Nullable ChangeEvent change,
      RowListener listener,
      BiConsumer<Deletes, RowListener> finding) {
    boolean ended = false;
    for (LineChoice exit : exitsOf(row)) {
      ended |= exit.delete(row, change, listener, finding);
    }
    if (!ended) {
      listener.filtered(row);
    }
  }

  private void truncate(Row row, RowListener listener) {
    int source = row.origin().source();
    Set<Integer> targets = new TreeSet<>();
    from(source).stream()
        .filter(line -> !line.stopsDeletes())
        .forEach(line -> targets.addAll(line.deletes().targets()));
    boolean shared =
        all.stream()
            .anyMatch(
                line ->
                    line.source() != source
                        && !Collections.disjoint(line.deletes().targets(), targets));
    if (shared) {
      listener.rejected(
          row,
          new Reject(
              Reject.SOURCE,
              null,
              "the table was emptied, but a target also holds another source's rows, which must stay; remove this source's rows there by hand"));
    } else if (targets.isEmpty()) {
      listener.filtered(row);
    } else {
      listener.truncated(row, List.copyOf(targets));
    }
  }

  private List<Line> from(int source) {
    return bySource.getOrDefault(source, List.of());
  }

  private List<LineChoice> exitsOf(Row row) {
    return exitsBySource.getOrDefault(row.origin().source(), List.of());
  }

  /** Of these lines, those that the row may be on and that a replay does not leave out. */
  private List<Line> open(Row row, Predicate<Line> wanted, RowListener listener) {
    List<Line> lines = ofFiltered.stream().filter(wanted).toList();
    if (lines.size() > 1) {
      List<String> taken = Forks.takenBy(row);
      lines = narrowed(lines, line -> line.source() == row.origin().source());
      lines = narrowed(lines, line -> line.fits(taken));
    }
    return LineChoice.repeated(lines, row, listener);
  }

  /** A row that a step made of many is of no one line, and so may be of any. */
  private static List<Line> narrowed(List<Line> lines, Predicate<Line> test) {
    return lines.stream().anyMatch(test) ? lines.stream().filter(test).toList() : lines;
  }
}
