package io.refinery.engine.step;

import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object or list that some of a step's paths go through. */
final class Holder {
  /**
   * How a holder stands in the rows of one shape.
   *
   * @param isInside whether it belongs to an object or list that has been opened, so that the name
   *     is a path for certain
   * @param isNeeded whether some path through it is not the name of a column
   */
  record Site(int position, boolean isInside, boolean isNeeded) {
    @Nullable Object value(Row row) {
      return position == Shape.ABSENT ? null : row.get(position);
    }
  }

  private final String name;
  private final int depth;
  private final List<ColumnPath> paths;
  private final boolean isReadInside;
  private final boolean isTakenIfGone;
  private final boolean isTakenIfThere;
  private final PerShape<Site> sites = new PerShape<>(this::site);

  /** For paths that are the same down to the part at this depth. */
  Holder(List<ColumnPath> paths, int depth, PathUse use) {
    this.paths = paths;
    this.depth = depth;
    name = paths.get(0).holder(depth);
    isReadInside = use.readsInside(name);
    isTakenIfGone = use.takesWhole(name, true);
    isTakenIfThere = use.takesWhole(name, false);
  }

  static String clash(String name) {
    return "this step changes both %s and something inside it".formatted(Values.quote(name));
  }

  String name() {
    return name;
  }

  int depth() {
    return depth;
  }

  List<ColumnPath> paths() {
    return paths;
  }

  /** The parts that are looked for in it. */
  Stream<ColumnPath.Part> parts() {
    return paths.stream().map(path -> path.parts().get(depth)).distinct();
  }

  /** Whether the step reads something inside it, which shows that null stands for one. */
  boolean isReadInside() {
    return isReadInside;
  }

  /** See {@link PathUse#takesWhole}. */
  boolean isTakenWhole(boolean isGone) {
    return isGone ? isTakenIfGone : isTakenIfThere;
  }

  Site in(Row row) {
    return sites.of(row.shape());
  }

  Outcome rejected(String reason) {
    return new Outcome.Rejected(name, reason);
  }

  private Site site(Shape shape) {
    int position = shape.find(name);
    boolean isInside = depth > 0 && shape.isOpen(paths.get(0).holder(depth - 1));
    boolean areColumns =
        paths.stream().allMatch(path -> shape.find(path.toString()) != Shape.ABSENT);
    return new Site(position, isInside, !areColumns);
  }
}
