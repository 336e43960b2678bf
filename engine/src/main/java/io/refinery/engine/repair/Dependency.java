package io.refinery.engine.repair;

import java.util.ArrayList;
import java.util.List;

/** That one column's value nearly always decides another's, as a zip code does a city. */
final class Dependency {
  private static final double LEAST_AGREEMENT = 0.75;
  private static final double STRONG = 0.9;

  /** A value that so many rows have is no slip. */
  private static final int REAL = 4;

  private static final int LEAST_ROWS = 8;

  /** Values that seldom repeat agree with themselves, and show nothing. */
  private static final double LEAST_REPEATED = 0.3;

  private final TableColumn from;
  private final TableColumn to;
  // For each value of the deciding column: the commonest beside it, how often, and among how many.
  private final int[] commonest;
  private final int[] votes;
  private final int[] sizes;
  private int repeated;
  private int agreeing;
  private int agreeingWithoutIt;

  private Dependency(TableColumn from, TableColumn to, List<int[]> groups) {
    this.from = from;
    this.to = to;
    commonest = new int[from.distinct()];
    votes = new int[commonest.length];
    sizes = new int[commonest.length];
    int[] inGroup = new int[to.distinct()];
    int[] overall = new int[to.distinct()];
    for (int[] rows : groups) {
      int group = from.codeAt(rows[0]);
      for (int row : rows) {
        int code = to.codeAt(row);
        if (code != TableColumn.NULL) {
          sizes[group]++;
          if (++inGroup[code] > votes[group]) {
            votes[group] = inGroup[code];
            commonest[group] = code;
          }
        }
      }
      for (int row : rows) {
        int code = to.codeAt(row);
        if (code != TableColumn.NULL) {
          inGroup[code] = 0;
          agreeingWithoutIt =
              sizes[group] < 2 ? agreeingWithoutIt : Math.max(agreeingWithoutIt, ++overall[code]);
        }
      }
      repeated += sizes[group] > 1 ? sizes[group] : 0;
      agreeing += votes[group] > 1 ? votes[group] : 0;
    }
  }

  static List<Dependency> among(List<TableColumn> columns) {
    List<Dependency> found = new ArrayList<>();
    for (TableColumn from : columns) {
      List<int[]> groups =
          from.codes().filter(code -> from.count(code) > 1).mapToObj(from::rowsOf).toList();
      for (TableColumn to : groups.size() < 2 ? List.<TableColumn>of() : columns) {
        Dependency each = to.equals(from) ? null : new Dependency(from, to, groups);
        if (each != null
            && each.repeated
                >= Math.max(LEAST_ROWS, LEAST_REPEATED * Math.min(from.present(), to.present()))
            && each.agreement() >= LEAST_AGREEMENT) {
          found.add(each);
        }
      }
    }
    return found;
  }

  TableColumn from() {
    return from;
  }

  TableColumn to() {
    return to;
  }

  /** Of the rows whose deciding value repeats, the share that have what most of its rows have. */
  double agreement() {
    return (double) agreeing / repeated;
  }

  /** Whether most rows bear on it, or only those few whose deciding value repeats. */
  boolean isBroad() {
    return repeated >= 2 * LEAST_REPEATED * to.present();
  }

  /** Any column seems to decide one that is nearly always the same. */
  boolean isTelling() {
    return (repeated - agreeing) * 3L < repeated - agreeingWithoutIt;
  }

  /** The value that most rows of this group have, of which there must be two. Else null's code. */
  int decidedBy(int group) {
    return group != TableColumn.NULL && votes[group] > 1 && votes[group] * 2 > sizes[group]
        ? commonest[group]
        : TableColumn.NULL;
  }

  /**
   * Whether a row cannot have this deciding value, as it holds another real value than that
   * decides. That is likelier than a second fault in the same row.
   */
  boolean rulesOut(int group, int row) {
    int expected = decidedBy(group);
    return agreement() >= STRONG
        && expected != TableColumn.NULL
        && expected != to.codeAt(row)
        && to.count(to.codeAt(row)) >= REAL;
  }

  int decidedAt(int row) {
    return decidedBy(from.codeAt(row));
  }

  int votesAt(int row) {
    return votes[from.codeAt(row)];
  }

  /** How many rows of this row's group have a value. */
  int sizeAt(int row) {
    return sizes[from.codeAt(row)];
  }
}
