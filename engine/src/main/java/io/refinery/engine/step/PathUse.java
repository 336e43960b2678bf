package io.refinery.engine.step;

import io.refinery.engine.row.ColumnPath;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The names that a step, or its work on one column, reads and writes. */
final class PathUse {
  final Set<String> reads = new LinkedHashSet<>();
  final Set<String> writes = new LinkedHashSet<>();

  /** Those of the written names that no row may have yet. */
  final Set<String> added = new HashSet<>();

  /** Whether the step only moves, renames or drops what it names. */
  boolean arranges;

  /** The columns of whose members an expression reads some. */
  final Set<String> lookedInto = new LinkedHashSet<>();

  void addAll(PathUse other) {
    reads.addAll(other.reads);
    writes.addAll(other.writes);
    added.addAll(other.added);
    lookedInto.addAll(other.lookedInto);
  }

  /** Those of the names that can be paths. Only a row can say whether they are. */
  List<ColumnPath> paths() {
    return Stream.concat(reads.stream(), writes.stream())
        .distinct()
        .flatMap(name -> Stream.ofNullable(ColumnPath.parse(name)))
        .toList();
  }

  boolean readsWhole(String holder) {
    return reads.stream().anyMatch(holder::equalsIgnoreCase);
  }

  /** Whether the step does something to a holder as a whole, which a change inside would undo. */
  boolean takesWhole(String holder, boolean isGone) {
    return writes.stream().anyMatch(holder::equalsIgnoreCase)
        || ((arranges || isGone) && readsWhole(holder));
  }

  boolean readsInside(String holder) {
    return reads.stream().anyMatch(name -> ColumnPath.leadsInto(name, holder))
        || lookedInto.stream().anyMatch(holder::equalsIgnoreCase);
  }
}
